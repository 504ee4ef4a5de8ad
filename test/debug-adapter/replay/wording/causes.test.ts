import assert from 'node:assert/strict';
import { landingpad } from '../../../support/cli';
import { Debugger } from '../../../support/debugger';
import { compile, lineOf, programSource, record } from '../../../support/recording';

const source = programSource('causes.cpp');

for (const compiler of [
  ['g++', '-g'],
  ['g++', '-g', '-O2'],
]) {
  describe(`terminating without an active exception, after ${compiler.join(' ')}`, () => {
    const causes = {
      joinable: /std::thread was destroyed while it was still joinable/,
      replaced: /std::thread was assigned to while it was still joinable/,
      'joinable-in-unwind': /destroyed a std::thread that was still joinable/,
      'bare-throw': /bare "throw;" ran while no exception was being handled/,
      'pure-virtual': /pure virtual function was called/,
      terminate: /called std::terminate\.$/,
    };
    for (const [scenario, cause] of Object.entries(causes)) {
      it(`names the cause of "${scenario}"`, () => {
        const { stderr, shown } = record([compile(source, compiler), scenario]);
        assert.match(stderr, /terminate called without an active exception/);
        assert.equal(shown.unwinds.length, 1);
        assert.match(shown.unwinds[0].explanation.join(), cause);
      });
    }
  });
}

describe('where an exception came from', () => {
  let debug: Debugger;
  beforeEach(() => (debug = new Debugger()));
  afterEach(() => debug.end());

  it('is the call of make_exception_ptr, if nothing threw it', async () => {
    const { trace, shown } = record([compile(source), 'made']);
    const line = lineOf(source, '// makes it');
    assert.deepEqual([shown.unwinds.length, shown.unwinds[0].explanation], [1, []]);
    assert.match(landingpad(['show', trace]).stdout, new RegExp(`made without a throw\n.*\n +cancel.*:${line}\n`));
    await debug.begin({ trace });
    const frames = await debug.frames();
    assert.equal(frames[frames.findIndex(({ name }) => name === 'made without a throw') + 1].line, line);
  });

  it('is said to be unknown if another process made it', () => {
    const [rethrow] = record([compile(source), 'inherited']).shown.unwinds;
    assert.match(rethrow.explanation.join(), /origin is unknown/);
  });

  it('is one command away, however often it was wrapped', async () => {
    const { trace, shown } = record([compile(source), 'nested']);
    assert.deepEqual(
      shown.unwinds.map(({ origin, root }) => `${origin} ${root}`),
      ['null null', '1 1', '2 1', '3 1'],
    );
    assert.match(
      landingpad(['show', trace]).stdout,
      /root +wrap.*: #1 throw std::out_of_range: no such row\n +uncaught/,
    );

    await debug.begin({ trace, unwind: 'fatal' });
    const messages = [];
    const { details } = (await debug.exceptionInfoRequest({ threadId: debug.threadId })).body;
    for (let cause = details; cause; cause = cause.innerException[0]) messages.push(cause.message);
    assert.deepEqual(messages, ['layer 2', 'layer 1', 'layer 0', 'no such row']);
    assert.match(await debug.go('landingpad/goTo', { target: 'root' }), /no such row/);
    assert.equal((await debug.frames())[0].line, lineOf(source, '// the root'));
  });
});
