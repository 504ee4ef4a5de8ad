/** The judge of "recording changes nothing" is the same command without the recorder. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { cliPath } from '../../support/cli';
import { compile, programSource, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

/** The two ways in which an installed command starts. */
export const throughFront = ['sh', cliPath];
export const throughNode = [process.execPath, cliPath];

interface Trial {
  /** The words that test/debug-adapter/programs/surroundings.c knows. */
  surroundings: string;
  compiler?: string[];
  command?: string[];
  env?: object;
}

export function assertUndisturbed({ surroundings, compiler = ['g++', '-g'], command = throughFront, env }: Trial) {
  const driver = compile(programSource('surroundings.c'), ['cc', '-w']);
  // Binding a function at its first call takes more than the smallest signal stack has.
  const witness = compile(programSource('witness.cpp'), [...compiler, '-std=c++17', '-Wl,-z,now']);
  const program = [witness, surroundings.includes('signals') ? 'signals' : 'two words'];
  const run = (...start: string[]) =>
    execFileSync(driver, [surroundings, ...start, ...program], {
      env: { ...recorderEnv, ...env },
      encoding: 'latin1',
      timeout: 60_000,
    });
  const plain = run();
  const recorded = run(...command, 'record', '-o', path.join(scratchFolder(), 'run.unwind'), '--');
  assert.match(plain, surroundings.includes('signals') ? /signal 2 came 2 times/ : /a fork ended with 0\nstatus 163/);
  assert.match(recorded, /^landingpad: recorded \d+ unwinds/m);
  assert.equal(recorded.replace(/^landingpad: .*\n/gm, ''), plain);
}
