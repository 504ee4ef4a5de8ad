import { DebugSession, Event, InitializedEvent, OutputEvent, Response, TerminatedEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { describeError, UserError } from '../../../common/errors';
import { printable } from '../../../common/terminal';
import { exceptionFilters } from '../replay/filters';
import { leakPlaces } from '../replay/leaks';
import { run, runFromStart, stepInto, stepOut, stepOver } from '../replay/motion';
import { describeProcess } from '../replay/wording';
import type { Closable } from '../trace/file';
import type { Trace, Unwind } from '../trace/model';
import { traceToReplay, type LaunchHost } from './launch';
import { ReplayControl, type Motion } from './replay-control';
import type { ClientConventions } from './stopped-view';

/** The body of a response, and what must happen only once that has been sent. */
interface Answer {
  body?: object;
  afterwards?: () => void | Promise<void>;
}

const capabilities: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsStepBack: true,
  supportsExceptionInfoRequest: true,
  supportsDelayedStackTraceLoading: true,
  exceptionBreakpointFilters: exceptionFilters.map(({ id, label, description, enabledByDefault }) => {
    return { filter: id, label, description, default: enabledByDefault };
  }),
};

const unsupportedBreakpoint: DebugProtocol.Breakpoint = {
  verified: false,
  message: 'A replay stops at throws, not at lines.',
};

export class ReplaySession extends DebugSession {
  private client: ClientConventions = {};
  private filters = exceptionFilters.filter(({ enabledByDefault }) => enabledByDefault);
  private configured = false;
  private launching: Promise<unknown> | undefined;
  private trace: (Trace & Closable) | undefined;
  private control: ReplayControl | undefined;
  private readonly disconnection = new AbortController();

  private readonly handlers: Record<string, (args: never) => Answer | Promise<Answer>> = {
    initialize: (client: ClientConventions) => {
      this.client = client;
      return { body: capabilities, afterwards: () => this.sendEvent(new InitializedEvent()) };
    },
    launch: (attributes: unknown) => (this.launching = this.launch(attributes)),
    configurationDone: () => {
      this.configured = true;
      return { afterwards: () => this.startWhenReady() };
    },
    disconnect: () => ({ afterwards: () => this.shutdown() }),

    setExceptionBreakpoints: ({ filters }: DebugProtocol.SetExceptionBreakpointsArguments) => {
      this.filters = exceptionFilters.filter(({ id }) => filters.includes(id));
      const known = this.filters.map(({ id }) => id);
      return { body: { breakpoints: filters.map((id) => ({ verified: known.includes(id) })) } };
    },
    setBreakpoints: ({ breakpoints = [] }: DebugProtocol.SetBreakpointsArguments) => {
      return { body: { breakpoints: breakpoints.map(() => unsupportedBreakpoint) } };
    },

    threads: () => ({ body: { threads: this.control ? [this.control.view.thread] : [] } }),
    stackTrace: (args: DebugProtocol.StackTraceArguments) => ({ body: this.stopped.view.stackTrace(args) }),
    scopes: ({ frameId }: DebugProtocol.ScopesArguments) => ({ body: { scopes: this.stopped.view.scopes(frameId) } }),
    variables: ({ variablesReference }: DebugProtocol.VariablesArguments) => {
      return { body: { variables: this.stopped.view.variables(variablesReference) } };
    },
    exceptionInfo: () => ({ body: this.stopped.view.exceptionInfo() }),

    next: () => this.resume((trace, from) => stepOver(trace, from, 1)),
    stepBack: () => this.resume((trace, from) => stepOver(trace, from, -1)),
    stepIn: () => this.resume((trace, from) => stepInto(trace, from, 1)),
    stepOut: () => this.resume(stepOut),
    continue: () => this.resume((trace, from) => run(trace, from, 1, this.stopsAt), { allThreadsContinued: true }),
    reverseContinue: () => this.resume((trace, from) => run(trace, from, -1, this.stopsAt)),
    pause: () => {
      if (this.control?.running) this.control.pause();
      return {};
    },
  };

  constructor(private readonly sourcesIn: LaunchHost['sourcesIn']) {
    super();
  }

  override shutdown(): void {
    if (this.disconnection.signal.aborted) return;
    this.disconnection.abort();
    this.control?.pause();
    // A recording that is under way removes its logs first.
    void Promise.allSettled([this.launching]).then(() => {
      this.trace?.close();
      super.shutdown();
    });
  }

  /** Replaces the library's dispatch, which refuses paths as URIs and claims success for requests that it ignores. */
  protected override dispatchRequest(request: DebugProtocol.Request): void {
    // Requests that arrive together get a turn each, so that a pause finds the run before it already started.
    setImmediate(() => {
      this.answer(request).catch((error: unknown) => {
        this.print('important', describeError(error));
        this.sendEvent(new TerminatedEvent());
      });
    });
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const response: DebugProtocol.Response = new Response(request);
    let answer: Answer;
    try {
      const handler = Object.hasOwn(this.handlers, request.command) ? this.handlers[request.command] : undefined;
      if (!handler) throw new UserError(`a replay cannot answer "${request.command}"`);
      answer = await handler((request.arguments ?? {}) as never);
    } catch (error) {
      const variables = { _cause: printable(describeError(error)) };
      this.sendErrorResponse(response, {
        id: 1,
        format: '{_cause}',
        variables,
        showUser: request.command === 'launch',
      });
      return;
    }
    response.body = answer.body;
    this.sendResponse(response);
    await answer.afterwards?.();
  }

  private async launch(attributes: unknown): Promise<Answer> {
    const trace = await traceToReplay(attributes, {
      print: (category, text) => this.sendEvent(new OutputEvent(text, category)),
      disconnected: this.disconnection.signal,
      sourcesIn: this.sourcesIn,
    });
    return {
      afterwards: () => {
        this.trace = trace;
        return this.startWhenReady();
      },
    };
  }

  /** A client may send `launch` before or after its breakpoints. */
  private async startWhenReady(): Promise<void> {
    const { trace } = this;
    if (!trace || !this.configured || this.control) return;
    const ended = trace.processes.filter(({ exitCode, signal }) => (exitCode ?? signal) !== undefined);
    for (const line of [...ended.map(describeProcess), ...trace.gaps]) this.print('console', line);
    this.sendEvent(new Event('landingpad/leaks', { leaks: leakPlaces(trace) }));
    if (trace.unwindCount + trace.changeCount === 0)
      throw new UserError('The trace holds no unwinds, so there is nothing to replay.');
    this.control = new ReplayControl(trace, this.client);
    await this.resume(() => runFromStart(trace, this.stopsAt)).afterwards?.();
  }

  private readonly stopsAt = (unwind: Unwind): boolean => this.filters.some((filter) => filter.matches(unwind));

  private get stopped(): ReplayControl {
    if (!this.control || this.control.running) throw new UserError('the replay is not stopped');
    return this.control;
  }

  private resume(motion: Motion, body?: object): Answer {
    const control = this.stopped;
    return { body, afterwards: async () => this.sendEvent(new Event('stopped', await control.move(motion))) };
  }

  private print(category: 'console' | 'important', line: string): void {
    this.sendEvent(new OutputEvent(`${printable(line)}\n`, category));
  }
}
