import { Presets, SingleBar } from 'cli-progress';
import type { Terminal } from '../../../../server/src';
import { tell } from '../tell';

const SHOW_AFTER_MS = 500;

export const terminal: Terminal = { warn: tell, withProgress };

/** If the work takes a while, a terminal gets a bar. */
function withProgress<R>(title: string, files: readonly string[], work: (file: string) => R): R[] {
  const format = `${title} {bar} {value}/{total} files`;
  const bar = new SingleBar(
    { format, clearOnComplete: true, synchronousUpdate: true, linewrap: true },
    Presets.shades_classic,
  );
  const showAt = performance.now() + SHOW_AFTER_MS;
  const results: R[] = [];
  try {
    for (const file of files) {
      results.push(work(file));
      if (bar.isActive) bar.update(results.length);
      else if (process.stderr.isTTY && performance.now() > showAt) bar.start(files.length, results.length);
    }
  } finally {
    bar.stop();
  }
  return results;
}
