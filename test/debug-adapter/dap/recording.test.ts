import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { Debugger } from '../../support/debugger';
import { compile, example, programSource } from '../../support/recording';
import { isRunning } from '../../../debug-adapter/src/host/survivors';
import { scratchFolder } from '../../support/scratch';

const server = () => compile(programSource('server.cpp'));
const firstStop = 'exception | throw std::runtime_error: bad request | serve < main';

describe('the debug adapter, while a program keeps running,', () => {
  let debug: Debugger;
  beforeEach(() => (debug = new Debugger()));
  afterEach(() => debug.end());

  /** Waits until the recording is shown with all its unwinds, and gives the program's pid. */
  async function untilCounted() {
    const isCounted = async () =>
      (await debug.threadsRequest()).body.threads[0]?.name === 'Recording server: 3 unwinds';
    while (!(await isCounted())) await debug.nextEvent('thread');
    while (!debug.output.includes('process ')) await debug.nextEvent('output');
    return Number([...debug.output.matchAll(/^process (\d+)/gm)].at(-1)[1]);
  }

  async function record(...args: string[]) {
    await debug.initializeRequest({ adapterID: 'landingpad', supportsProgressReporting: true });
    const progress = debug.nextEvent('progressStart');
    await debug.launchRequest({ program: server(), args } as object);
    await debug.setExceptionBreakpointsRequest({ filters: ['throw'] });
    await debug.configurationDoneRequest();
    assert.equal((await progress).body.title, 'Recording server');
    return untilCounted();
  }

  it('shows a count, and at Stop opens the replay, which a second Stop ends', async () => {
    await record();
    const [stop] = await Promise.all([debug.go('terminate'), debug.nextEvent('progressEnd')]);
    assert.equal(stop, firstStop);
    assert.match(debug.output, /server \(process \d+\) was stopped/);
    assert.doesNotMatch(debug.output, /fatal|failed/);
    await Promise.all([debug.nextEvent('terminated'), debug.send('terminate')]);
  });

  it('opens the replay at Pause, even if the program does not heed the request to end', async () => {
    const pid = await record('stubborn');
    assert.equal(await debug.go('pause'), firstStop);
    assert.ok(!isRunning(pid));
  });

  it('ends it at Restart, and records anew', async () => {
    const pid = await record();
    await debug.send('restart');
    assert.ok(!isRunning(pid));
    assert.notEqual(await untilCounted(), pid);
    assert.equal(await debug.go('pause'), firstStop);
  });

  it('ends it when the editor disconnects', async () => {
    const pid = await record();
    await debug.disconnectRequest();
    await debug.end();
    assert.ok(!isRunning(pid));
  });
});

describe('Restart of a program that has been replayed', () => {
  it('records it as it has been built since', async () => {
    const program = path.join(scratchFolder(), 'app');
    copyFileSync(compile(example), program);
    const debug = new Debugger();
    try {
      assert.match(await debug.begin({ program, args: ['caught'] }), /OutOfStock/);
      copyFileSync(compile(programSource('scenarios.cpp')), program);
      assert.match(await debug.go('restart'), /throw std::runtime_error/);
    } finally {
      await debug.end();
    }
  });
});
