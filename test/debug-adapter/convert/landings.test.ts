import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { landingpad } from '../../support/cli';
import { compile, lineOf, programSource, record } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { envWithOnly } from '../launch/behaviours';
import {
  compileLandings,
  destructorsOf,
  isIncomplete,
  itFindsLandings,
  itFollowsThreadExits,
  itReadsUnclearSource,
  landings,
} from './landing-behaviours';

const shownText = (trace: string) => landingpad(['show', trace]).stdout;

describe('the landings of a program from g++ -O2', () => {
  itFindsLandings(() => ['g++', '-O2']);
  itFollowsThreadExits(() => ['g++', '-O2']);

  it('leaves the outcome open when a handler for unexpected exceptions throws another', () => {
    const { shown, status } = record([compileLandings(['g++', '-O2']), 'unexpected-handler']);
    const [broken, replacement] = shown.unwinds;
    assert.deepEqual([status, broken.outcome, broken.handler, replacement.type], [0, 'unknown', null, 'int']);
  });
});

for (const level of ['-O0', '-O2'])
  describe(`an unclear source from g++ ${level}`, () => itReadsUnclearSource(['g++', level]));

describe('a landing that is not certain', () => {
  it('finds a clause that an alias hides by its position', () => {
    const [{ handler }] = record([compileLandings(['g++']), 'aliased-clause']).shown.unwinds;
    assert.deepEqual([handler.clause, handler.line], ['std::runtime_error', lineOf(landings, '// an alias')]);
  });

  it("marks a clause's line and an inlined border as inferred when the source is gone", () => {
    const folder = scratchFolder({ 'landings.cpp': readFileSync(landings, 'utf8') });
    const binary = compileLandings(['g++', '-O2', `-I${path.dirname(landings)}`], path.join(folder, 'landings.cpp'));
    rmSync(path.join(folder, 'landings.cpp'));
    const caught = record([binary, 'same-bodies']);
    const [{ handler }] = caught.shown.unwinds;
    assert.deepEqual([handler.clause, handler.inferred], ['std::runtime_error', true]);
    assert.match(shownText(caught.trace), /caught in sameBodies.*\(inferred\)/);
    assert.match(shownText(record([binary, 'noexcept']).trace), /which no exception may leave \(inferred\)/);
  });

  it('says that a list may be incomplete once the frames of a pad are no longer logged', () => {
    const { shown, trace } = record([compileLandings(['g++']), 'temporary', '201']);
    const [first, last] = [shown.unwinds[0], shown.unwinds.at(-1)];
    assert.deepEqual([destructorsOf(first), isIncomplete(first)], [['~Label', '~Crate'], false]);
    assert.deepEqual([destructorsOf(last), isIncomplete(last)], [['~Crate'], true]);
    assert.match(landingpad(['show', trace, '--all']).stdout, /the list of destructors may be incomplete/);
  });

  it('says so too without objdump', () => {
    const env = envWithOnly('addr2line', 'c++filt');
    const [unwind] = record([compileLandings(['g++']), 'array'], { env }).shown.unwinds;
    assert.deepEqual([destructorsOf(unwind), isIncomplete(unwind)], [[], true]);
  });
});

describe('a throw in a library that has symbols and no lines', () => {
  it('is placed in the library, whether it is caught there or in the program', () => {
    const source = programSource('engine.cpp');
    const library = compile(source, ['g++', '-O2', '-shared', '-fPIC', '-DLIBRARY']);
    const { trace } = record([compile(source, ['g++', '-g', library])]);
    const places = landingpad(['show', trace, '--all']).stdout.match(/^ {2}(from|to) +\S+/gm)!;
    assert.deepEqual(
      places.map((row) => row.trim().replace(/ +/, ' ')),
      ['from ignite(int)', 'to engine_start', 'from ignite(int)', 'to main'],
    );
  });
});
