import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { checkIn } from '../support/check';
import { landingpad } from '../support/cli';
import { compileE32, engineFolder, sourcesIn } from '../support/e32';
import { scratchFolder } from '../support/scratch';

describe('the example engine', () => {
  it('goes round the loop: check warns, sweep agrees, --fix mends, and sweep is clean', () => {
    const cwd = scratchFolder();
    cpSync(engineFolder, cwd, { recursive: true });
    const sweep = (options) => {
      const program = compileE32(sourcesIn(cwd), ['g++', '-g', ...options]);
      return JSON.parse(landingpad(['sweep', '--format', 'json', '-o', scratchFolder(), '--', program]).stdout)
        .failures;
    };
    const placesOf = (list) => [...new Set(list.map(({ file, line }) => `${path.basename(file)}:${line}`))].sort();

    const warned = placesOf(checkIn(cwd).report.findings);
    assert.equal(warned.length, 5);
    assert.deepEqual(placesOf(sweep([])), warned);
    assert.deepEqual(checkIn(cwd, '--fix').places, []);
    assert.deepEqual(sweep(['-Wall', '-Werror']), []);
  });
});
