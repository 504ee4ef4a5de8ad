/** What a recording must say of exceptions whose what() is their own, whichever compiler and runtime made it. */
import assert from 'node:assert/strict';
import { compile, programSource, record } from '../../support/recording';

const texts = ['one', 'a text that no string holds within itself', 'three'];
const messagesByScenario = {
  member: texts,
  buffer: texts,
  literal: Array(3).fill('always the same'),
  choice: ['short', 'long', 'short'],
  'global-choice': ['short', 'long', 'short'],
  lazy: texts.map((text) => `lazily: ${text}`),
  meddling: texts,
  crashing: [null, null, null],
  endless: [null, null, null],
  dangling: ['fine', null, 'fine'],
};

export function itGetsMessagesUnnoticed(compiler: string[], moreFlags = (): string[] => []) {
  it('gets the message of any what(), and the program never sees it called', () => {
    const program = compile(programSource('messages.cpp'), [...compiler, '-std=c++17', ...moreFlags()]);
    const scenarios = Object.keys(messagesByScenario);
    const { stdout, shown } = record(['sh', '-c', 'for name; do "$0" "$name"; done', program, ...scenarios]);
    assert.equal(stdout, '0 calls, 0 signals, child -1\n'.repeat(scenarios.length));
    const messages = shown.unwinds.map(({ message }) => message);
    assert.deepEqual(messages, Object.values(messagesByScenario).flat());
    assert.deepEqual(shown.gaps, []);
  });
}
