import assert from 'node:assert/strict';
import path from 'node:path';
import { landingpad } from '../../support/cli';
import { compileE32, engineFolder, sourcesIn } from '../../support/e32';
import { compile, lineOf, programSource, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

export const plainSource = programSource('allocations.cpp');

/** Gives the JSON, with the exit status and each failure as `[kind, file, line]`. */
export function sweep(command: string[], ...options: string[]) {
  const args = ['sweep', '--format', 'json', '-o', scratchFolder(), ...options, '--', ...command];
  const { status, stdout, stderr } = landingpad(args, { env: recorderEnv });
  assert.notEqual(status, 2, stderr);
  const result = JSON.parse(stdout);
  return { ...result, status, places: result.failures.map(({ kind, file, line }) => [kind, file, line]) };
}

export const place = (kind: string, file: string, text: string) => [kind, file, lineOf(file, text)];

export function describeSweeps(compiler: string[]) {
  describe(`a sweep of a program from ${compiler.join(' ')}`, () => {
    const plain = (...args: string[]) => [compile(plainSource, compiler), ...args];

    it('finds exactly the bugs of the example engine', () => {
      const { status, places } = sweep([compileE32(sourcesIn(engineFolder), compiler)]);
      const leak = (name: string, text: string) => place('leak', path.join(engineFolder, name), text);
      assert.deepEqual(places, [
        leak('importer.cpp', 'tidyArtist.CreateL'),
        leak('library.cpp', 'CTrack::NewL'),
        leak('playlist.cpp', 'new (ELeave) CPlaylist'),
        leak('library.cpp', 'CPlaylist::NewL'),
        leak('playlist.cpp', '->CaptionL()'),
      ]);
      assert.equal(status, 1);
    });

    it('reports a leak through std::bad_alloc once, at the first allocation that shows it', () => {
      const { runs, failures, places } = sweep(plain('leak'));
      assert.deepEqual([runs, failures[0].allocation, places], [7, 2, [place('leak', plainSource, '// first of two')]]);
    });

    it('places what a factory made in the loop that held it', () => {
      assert.deepEqual(sweep(plain('loop')).places, [place('leak', plainSource, '// made in a loop')]);
    });

    for (const end of ['_exit', 'quick_exit']) {
      it(`finds a leak before ${end}`, () => {
        assert.deepEqual(sweep(plain(end)).places, [place('leak', plainSource, '// first of two')]);
      });
    }

    it('finds the leaks of forked workers, even of what their parent allocated', () => {
      assert.deepEqual(sweep(plain('workers')).places, [
        place('leak', plainSource, '// made before the fork'),
        place('leak', plainSource, '// first of two'),
      ]);
    });

    it('fails a std::bad_alloc at a destructor, though others before it go uncaught', () => {
      const { status, places, uncaught } = sweep(plain('destructor'));
      assert.deepEqual(
        [status, places, uncaught.allocation],
        [1, [place('uncaught', plainSource, '// in a destructor')], 1],
      );
    });

    it('reports a fault', () => {
      assert.deepEqual(sweep(plain('fault')).places, [place('fault', plainSource, '// null pointer')]);
    });

    for (const scenario of ['careful', 'exit-in-handler']) {
      it(`finds nothing in a program that answers with a non-zero exit (${scenario})`, () => {
        const { status, runs, failures, uncaught } = sweep(plain(scenario, '3'));
        assert.deepEqual([status, failures, uncaught], [0, [], null]);
        assert.ok(runs > 5);
      });
    }
  });
}
