import assert from 'node:assert/strict';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { cliPath } from './cli';
import { bareName, recorderEnv } from './recording';

/** Drives `landingpad dap` as an editor does, and tells each stop in one line. */
export class Debugger extends DebugClient {
  output = '';
  threadId = 0;
  readonly adapter: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;

  constructor(cli = cliPath) {
    super(process.execPath, cli, 'landingpad');
    this.adapter = spawn(process.execPath, [cli, 'dap'], { env: recorderEnv });
    this.exited = once(this.adapter, 'exit');
    this.defaultTimeout = 60000;
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on('output', ({ body }) => (this.output += body.output));
  }

  async begin(launch: object, filters = ['throw', 'uncaught'], conventions = {}) {
    await this.initializeRequest({ adapterID: 'landingpad', ...conventions });
    await this.launchRequest(launch);
    await this.setExceptionBreakpointsRequest({ filters });
    return this.go('configurationDone');
  }

  /** Sends a request that resumes, and answers as in "step | cleanup: nothing to clean up | parse < main": the live frames. */
  async go(command: string, args = {}) {
    const [{ body }] = await Promise.all([
      this.nextEvent('stopped'),
      this.send(command, { threadId: this.threadId, ...args }),
    ]);
    this.threadId = body.threadId;
    const frames = await this.frames();
    const past = frames.findIndex(({ name }) => /^(unwound: .*|first thrown as #\d+)$/.test(name));
    const live = past < 0 ? frames : frames.slice(0, past);
    const own = live.filter(({ name, presentationHint }) => presentationHint !== 'subtle' && name !== 'catch');
    return [body.reason, body.description, own.map(({ name }) => bareName(name)).join(' < ')].join(' | ');
  }

  /** Each line is a command, and then the stop that it must lead to. */
  async assertTranscript(transcript: string) {
    for (const line of transcript.trim().split('\n')) {
      const [, command, stop] = /(\w+) +(.*)/.exec(line);
      assert.equal(await this.go(command), stop);
    }
  }

  async nextEvent(name: string) {
    return (await once(this, name))[0];
  }

  async frames(range = {}) {
    return (await this.stackTraceRequest({ threadId: this.threadId, ...range })).body.stackFrames;
  }

  async scope(name: string, frameId: number) {
    const { scopes } = (await this.scopesRequest({ frameId })).body;
    const { variables } = (await this.variablesRequest(scopes.find((scope) => scope.name === name))).body;
    return Object.fromEntries(variables.map((variable) => [variable.name, variable.value]));
  }

  async end() {
    this.adapter.stdin.end();
    await this.exited;
  }
}
