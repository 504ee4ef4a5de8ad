import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { assertUndisturbed, throughFront, throughNode } from './transparency';

describe('a program cannot tell that it is recorded', () => {
  for (const surroundings of [
    'pipes',
    'terminal',
    'descriptors, non-blocking',
    'bytes',
    'ignored, limits',
    'terminal, descriptors, bytes, ignored, limits',
    'terminal, signals to the process',
    'terminal, redirected, signals to the group',
  ]) {
    it(`with ${surroundings}`, () => assertUndisturbed({ surroundings }));
  }

  it('with descriptors and bytes, when Node starts the command', () => {
    assertUndisturbed({ surroundings: 'descriptors, bytes', command: throughNode });
  });

  it('by a pipe that stays open after it has closed its end, and nothing is left behind', () => {
    const [cwd, TMPDIR] = [scratchFolder(), scratchFolder()];
    const program = 'exec >&-; until [ -e seen ]; do sleep 0.05; done';
    const pipeline = '"$@" record -o run.unwind sh -c "$0" 2> /dev/null | { cat; touch seen; }';
    const env = { ...recorderEnv, TMPDIR };
    execFileSync('sh', ['-c', pipeline, program, ...throughFront], { cwd, env, timeout: 60_000 });
    assert.deepEqual([readdirSync(cwd), readdirSync(TMPDIR)], [['run.unwind', 'seen'], []]);
  });
});
