import assert from 'node:assert/strict';
import { compileE32 } from '../../support/e32';
import { bareName, lineOf, programSource, record } from '../../support/recording';

export const leavesSource = programSource('leaves.cpp');
const line = (text: string) => lineOf(leavesSource, text);

export function describeLeaves(compiler: string[]) {
  describe(`recording an e32 program from ${compiler.join(' ')}`, () => {
    const shown = (scenario: string) => record([compileE32([leavesSource], compiler), scenario]).shown;
    const outline = ({ kind, type, code, outcome, origin }) => [kind, type, code, outcome, origin];

    it('gives a leave its code, its cleanup items last first, and its TRAP', () => {
      const { complete, unwinds } = shown('story');
      assert.deepEqual([complete, ...unwinds.map(outline)], [true, ['leave', null, -1, 'caught', null]]);
      const [{ cleanups, handler, leaks }] = unwinds;
      assert.deepEqual(
        cleanups.map((item) => [item.type, item.function]),
        [
          ['HBufC16', 'User::Free(void*)'],
          [null, 'Rollback(void*)'],
          ['RBuf16', 'RBuf16::Close()'],
        ],
      );
      assert.deepEqual([cleanups[0].allocated.line, cleanups[0].pushed.line], Array(2).fill(line('// descriptor')));
      assert.deepEqual([bareName(handler.function), leaks], ['StoryL', []]);
    });

    it('lists what a leave lost at that leave, and nothing that is reachable, freed later or dropped earlier', () => {
      const { unwinds, otherLeaks } = shown('leaks');
      assert.deepEqual(
        unwinds.map(({ leaks }) => leaks.map((leak) => [leak.line, leak.bytes, leak.ownedBytes > 24, leak.handle])),
        [
          [],
          [
            [line('// lost object'), 24, true, false],
            [line('// lost handle'), 0, false, true],
          ],
          [],
        ],
      );
      assert.deepEqual(
        otherLeaks.map((leak) => leak.line),
        [line('// dropped')],
      );
    });

    for (const [scenario, type, code, culprits] of [
      ['wrong-order', 'E32USER-CBase', 90, { 'On top: HBufC8': '// second push', 'Named: CItem': '// first push' }],
      ['unbalanced', 'E32USER-CBase', 71, { 'Still pushed: CItem': '// never popped' }],
      ['double-delete', 'USER', 42, { 'The item: HBufC16': '// pushed member' }],
    ] as const) {
      it(`explains ${type} ${code} by its items`, () => {
        const panic = shown(scenario).unwinds.at(-1);
        assert.deepEqual([panic.kind, panic.type, panic.code, panic.outcome], ['panic', type, code, 'ended']);
        assert.deepEqual(
          panic.explanation.slice(1, -1),
          Object.entries(culprits).map(([item, mark]) => `${item}, pushed at leaves.cpp:${line(mark)}.`),
        );
      });
    }

    it("links the scheduler's panic to the leave from RunL, and hides its own item and TRAPs", () => {
      const { unwinds } = shown('scheduler');
      assert.deepEqual(unwinds.map(outline), [
        ['leave', null, -1, 'caught', null],
        ['panic', 'E32USER-CBase', 47, 'ended', 1],
      ]);
      assert.deepEqual(
        unwinds[0].cleanupStack.map(({ kind }) => kind),
        ['item', 'trap'],
      );
      assert.equal(unwinds[0].cleanups.length, 1);
    });

    it('records a leave with no TRAP, in a named thread', () => {
      const { unwinds } = shown('thread');
      assert.deepEqual(unwinds.map(outline), [
        ['leave', null, -1, 'uncaught', null],
        ['panic', 'E32USER-CBase', 65, 'ended', 1],
      ]);
      assert.equal(unwinds[1].thread, 'Worker');
    });
  });
}
