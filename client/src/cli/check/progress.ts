import { Presets, SingleBar } from 'cli-progress';

const SHOW_AFTER_MS = 500;

/** Does the work for each item in turn. If that takes a while, a terminal gets a bar. */
export async function withProgress<T, R>(
  title: string,
  items: readonly T[],
  work: (item: T) => R | Promise<R>,
): Promise<R[]> {
  const format = `${title} {bar} {value}/{total} files`;
  const bar = new SingleBar(
    { format, clearOnComplete: true, synchronousUpdate: true, linewrap: true },
    Presets.shades_classic,
  );
  const showAt = performance.now() + SHOW_AFTER_MS;
  const results: R[] = [];
  try {
    for (const item of items) {
      results.push(await work(item));
      if (bar.isActive) bar.update(results.length);
      else if (process.stderr.isTTY && performance.now() > showAt) bar.start(items.length, results.length);
    }
  } finally {
    bar.stop();
  }
  return results;
}
