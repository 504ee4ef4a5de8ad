import assert from 'node:assert/strict';
import { edge, stepInto } from '../../../debug-adapter/src/replay/stepping/motion';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { Debugger } from '../../support/debugger';
import { compileE32 } from '../../support/e32';
import { lineOf, record } from '../../support/recording';
import { leavesSource } from '../launch/leave-behaviours';

const line = (text: string) => lineOf(leavesSource, text);
const traceOf = (scenario: string) => record([compileE32([leavesSource]), scenario]).trace;

describe('the replay of a leave', () => {
  let debug: Debugger;
  beforeEach(() => (debug = new Debugger()));
  afterEach(() => debug.end());

  async function tree(variablesReference: number) {
    const { variables } = (await debug.variablesRequest({ variablesReference })).body;
    const entries = variables.map(async ({ name, value, variablesReference: inner }) => {
      return inner ? [`${name} ${value}`, await tree(inner)] : [name, value];
    });
    return Object.fromEntries(await Promise.all(entries));
  }

  it('stops at leaves and panics by default', async () => {
    const { exceptionBreakpointFilters } = (await debug.initializeRequest()).body;
    const defaults = exceptionBreakpointFilters.filter((filter) => filter.default).map(({ filter }) => filter);
    assert.deepEqual(defaults, ['throw', 'leave', 'panic', 'uncaught']);
  });

  it('tells the story in its true order, among the pushes and pops', async () => {
    const outer = 'StoryL < TRAP < main';
    const inner = `InnerL < TRAP < ${outer}`;
    const first = await debug.begin({ trace: traceOf('story') }, ['leave']);
    assert.equal(first, `exception | leave KErrNotFound (-1) | FailL < ${inner}`);
    await debug.assertTranscript(`
      stepBack        step | push HBufC16 | ${inner}
      next            step | leave KErrNotFound (-1) | FailL < ${inner}
      next            step | cleanup stack: User::Free(void*) runs for HBufC16 | destroy → HBufC16 < FailL < ${inner}
      next            step | cleanup stack: Rollback(void*) runs | destroy → an item for Rollback < FailL < ${inner}
      next            step | cleanup stack: RBuf16::Close() runs | destroy → RBuf16 < FailL < ${inner}
      next            step | cleanup: nothing to clean up | FailL < ${inner}
      next            step | cleanup: nothing to clean up | ${inner}
      next            step | cleanup: the TRAP gets KErrNotFound (-1) | ${outer}
      next            step | pop and destroy CItem | ${outer}
      next            step | the TRAP ends with no leave | main
      next            end of recording | End of the recording | main
      reverseContinue ${first}
      reverseContinue entry | Start of the recording | main
      next            step | push CItem | ${outer}
    `);
  });

  it('shows each level and item of the cleanup stack', async () => {
    await debug.begin({ trace: traceOf('story') }, ['leave']);
    await debug.go('next');
    const frames = await debug.frames();
    assert.equal(frames.find(({ name }) => name === 'TRAP').presentationHint, 'label');
    const { scopes } = (await debug.scopesRequest({ frameId: frames[0].id })).body;
    const levels = await tree(scopes.find(({ name }) => name === 'Cleanup Stack').variablesReference);
    const [inner, outer] = Object.values(levels);
    assert.equal(Object.keys(levels)[0], `level 2 TRAP in StoryL() at leaves.cpp:${line('TRAP_IGNORE(InnerL')}`);
    assert.deepEqual(Object.keys(inner), ['[1] an item for Rollback(void*)', '[0] RBuf16']);
    assert.deepEqual(outer['[0] CItem'], {
      type: 'CItem',
      cleanup: 'CItem::~CItem()',
      allocated: `CItem::NewL() at leaves.cpp:${line('static CItem* NewL')}`,
      bytes: '24',
      pushed: `StoryL() at leaves.cpp:${line('// outer push')}`,
    });
  });

  it('stops where a watched item is pushed and destroyed', async () => {
    await debug.begin({ trace: traceOf('story') }, ['leave']);
    const { scopes } = (await debug.scopesRequest({ frameId: (await debug.frames())[0].id })).body;
    const [level] = (await debug.variablesRequest(scopes.find(({ name }) => name === 'Cleanup Stack'))).body.variables;
    const { variablesReference } = level;
    const { dataId } = (await debug.dataBreakpointInfoRequest({ variablesReference, name: '[0]' })).body;
    await debug.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
    await debug.setExceptionBreakpointsRequest({ filters: [] });
    assert.match(await debug.go('continue'), /^data breakpoint \| cleanup stack: RBuf16::Close\(\) runs/);
    assert.match(await debug.go('reverseContinue'), /^data breakpoint \| push RBuf16/);
    assert.match(await debug.go('reverseContinue'), /^entry/);
  });

  it('stops at the leaves that leak', async () => {
    await debug.begin({ trace: traceOf('leaks') }, ['leak']);
    assert.notDeepEqual(await debug.scope('Leaks', (await debug.frames())[0].id), {});
  });

  it('puts a panic into words', async () => {
    assert.match(
      await debug.begin({ trace: traceOf('wrong-order') }, ['panic']),
      /panic E32USER-CBase 90 \| WrongOrderL/,
    );
    const { description, breakMode } = (await debug.exceptionInfoRequest({ threadId: debug.threadId })).body;
    assert.match(description, /^The item on top .*\nOn top: HBufC8.*\nNamed: CItem.*\nPop in the reverse order/);
    assert.equal(breakMode, 'unhandled');
  });

  it('tells the editor of each leak, and lists it at its leave', async () => {
    const [{ body }] = await Promise.all([
      debug.nextEvent('landingpad/leaks'),
      debug.begin({ trace: traceOf('leaks') }, ['leave']),
    ]);
    const { message, ...place } = body.leaks.find(({ bytes }) => bytes === 24);
    assert.deepEqual([body.leaks.length, place], [3, { file: leavesSource, line: line('// lost object'), bytes: 24 }]);
    assert.match(message, /^a cell of 24 bytes is lost.* \(leave KErrNotFound \(-1\) at leaves.cpp:\d+\)$/);
    await debug.go('continue');
    const leaks = await debug.scope('Leaks', (await debug.frames())[0].id);
    assert.equal(leaks[`[1] leaves.cpp:${line('// lost handle')}`], 'a handle is left open');
  });

  it('visits every step and change once, and the same ones backwards', () => {
    const trace = openTrace(traceOf('leaks'));
    const walk = (direction: 1 | -1) => {
      const positions = [edge(trace, -direction as 1 | -1).position];
      for (let stop; (stop = stepInto(trace, positions.at(-1), direction)).reason === 'step';)
        positions.push(stop.position);
      return positions;
    };
    const forwards = walk(1);
    assert.equal(forwards.filter(({ change }) => change !== undefined).length, trace.changeCount);
    assert.deepEqual(walk(-1).reverse(), forwards);
    trace.close();
  });
});
