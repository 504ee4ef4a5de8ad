import { existsSync } from 'node:fs';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { URI } from 'vscode-uri';
import { UserError } from '../../../common/errors';
import { isFatal } from '../replay/filters';
import { readableName } from '../replay/names';
import type { State, VirtualFrame } from '../replay/state';
import { baseName, frameAddress, frameName, outcomeOf, phaseOf, typeOf, verdictOf } from '../replay/wording';
import type { Frame, Trace, Unwind } from '../trace/model';

export type ClientConventions = Pick<
  DebugProtocol.InitializeRequestArguments,
  'linesStartAt1' | 'columnsStartAt1' | 'pathFormat'
>;

type Properties = Record<string, string | number | undefined>;

function describeFrame(frame: Frame): string {
  return frame.file === undefined ? frameName(frame) : `${frameName(frame)} (${frame.file}:${frame.line ?? '?'})`;
}

function exceptionProperties({ id, route, message, origin }: Unwind): Properties {
  const firstThrow = origin === undefined ? undefined : `#${origin}`;
  return { type: typeOf(route), 'what()': message, outcome: outcomeOf(route), unwind: `#${id}`, origin: firstThrow };
}

function frameProperties({ frame, steps }: VirtualFrame): Properties {
  const pad = steps.findLast((step) => step.pad)?.pad;
  return {
    ...Object.fromEntries(steps.map((step) => [phaseOf(step), verdictOf(step)])),
    function: frame.function && readableName(frame.function),
    'landing pad': pad && frameAddress(pad),
    address: frameAddress(frame),
  };
}

function exceptionDetails({ route, message }: Unwind): DebugProtocol.ExceptionDetails {
  const stackTrace = route.stack.map((frame) => `at ${describeFrame(frame)}`).join('\n');
  return { message, typeName: typeOf(route), fullTypeName: route.type, stackTrace };
}

/** One state in the protocol's terms. Its ids continue from those of the stop before, so a stale one is refused. */
export class StoppedView {
  constructor(
    private readonly trace: Trace,
    readonly state: State,
    private readonly client: ClientConventions,
    private readonly firstId: number,
  ) {}

  /** Each frame has an id, which also stands for its scope. One more stands for the exception's scope. */
  private get exceptionId(): number {
    return this.firstId + this.state.stack.length;
  }

  get nextFreeId(): number {
    return this.exceptionId + 1;
  }

  /** Only the unwinding thread is listed: a trace does not know where the others are. */
  get thread(): DebugProtocol.Thread {
    const { id, name, systemId } = this.state.unwind.thread;
    return { id, name: `${name ?? 'Thread'} (${systemId ?? id})` };
  }

  stackTrace(request: DebugProtocol.StackTraceArguments): DebugProtocol.StackTraceResponse['body'] {
    const stack = request.threadId === this.thread.id ? this.state.stack : [];
    const start = request.startFrame ?? 0;
    const wanted = stack.slice(start, request.levels ? start + request.levels : undefined);
    const stackFrames = wanted.map((frame, index) => this.stackFrame(frame, this.firstId + start + index));
    return { stackFrames, totalFrames: stack.length };
  }

  scopes(frameId: number): DebugProtocol.Scope[] {
    this.frameWithId(frameId);
    return [
      { name: 'Exception', variablesReference: this.exceptionId, expensive: false },
      { name: 'This frame', variablesReference: frameId, expensive: false },
    ];
  }

  variables(id: number): DebugProtocol.Variable[] {
    const properties =
      id === this.exceptionId ? exceptionProperties(this.state.unwind) : frameProperties(this.frameWithId(id));
    return Object.entries(properties)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => {
        return { name, value: String(value), variablesReference: 0, presentationHint: { attributes: ['readOnly'] } };
      });
  }

  exceptionInfo(): DebugProtocol.ExceptionInfoResponse['body'] {
    const { unwind } = this.state;
    const innerException = unwind.origin === undefined ? [] : [exceptionDetails(this.trace.unwind(unwind.origin))];
    return {
      exceptionId: typeOf(unwind.route),
      description: [unwind.message, outcomeOf(unwind.route)].filter(Boolean).join(' — '),
      breakMode: isFatal(unwind) ? 'unhandled' : 'always',
      details: { ...exceptionDetails(unwind), innerException },
    };
  }

  private frameWithId(id: number): VirtualFrame {
    const frame = this.state.stack[id - this.firstId];
    if (!frame) throw new UserError(`reference ${id} does not belong to this stop`);
    return frame;
  }

  private stackFrame({ role, name, frame }: VirtualFrame, id: number): DebugProtocol.StackFrame {
    const presentationHint = role === 'system' ? 'subtle' : 'normal';
    if (frame.file === undefined || frame.line === undefined) return { id, name, line: 0, column: 0, presentationHint };
    const source: DebugProtocol.Source = {
      name: baseName(frame.file),
      path: this.client.pathFormat === 'uri' ? URI.file(frame.file).toString() : frame.file,
      presentationHint: existsSync(frame.file) ? 'normal' : 'deemphasize',
    };
    const line = this.client.linesStartAt1 === false ? frame.line - 1 : frame.line;
    return { id, name, source, line, column: this.client.columnsStartAt1 === false ? 0 : 1, presentationHint };
  }
}
