import { existsSync } from 'node:fs';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { URI } from 'vscode-uri';
import { UserError } from '../../../common/errors';
import { isFatal } from '../replay/filters';
import { explain } from '../replay/panic';
import { scopesAt, type Property } from '../replay/scopes';
import { coroutineName } from '../replay/stacks';
import type { State, VirtualFrame } from '../replay/state';
import { baseName, frameName, outcomeOf, typeOf } from '../replay/wording';
import type { Frame, Trace, Unwind } from '../trace/model';

export type ClientConventions = Pick<
  DebugProtocol.InitializeRequestArguments,
  'linesStartAt1' | 'columnsStartAt1' | 'pathFormat'
>;

const presentations = { own: 'normal', cursor: 'normal', system: 'subtle', trap: 'label', label: 'label' } as const;

function describeFrame(frame: Frame): string {
  return frame.file === undefined ? frameName(frame) : `${frameName(frame)} (${frame.file}:${frame.line ?? '?'})`;
}

function exceptionDetails({ route, message }: Unwind): DebugProtocol.ExceptionDetails {
  const stackTrace = route.stack.map((frame) => `at ${describeFrame(frame)}`).join('\n');
  return { message, typeName: typeOf(route), fullTypeName: route.type, stackTrace };
}

/** One state in the protocol's terms. Its ids continue from those of the stop before, so a stale one is refused. */
export class StoppedView {
  /** What each reference that has been given out stands for. Their ids follow those of the frames. */
  private readonly references: Property[][] = [];

  constructor(
    private readonly trace: Trace,
    readonly state: State,
    private readonly client: ClientConventions,
    private readonly firstId: number,
  ) {}

  get nextFreeId(): number {
    return this.firstReference + this.references.length;
  }

  private get firstReference(): number {
    return this.firstId + this.state.stack.length;
  }

  /** Only the unwinding thread is listed: a trace does not know where the others are. */
  get thread(): DebugProtocol.Thread {
    const { id, name, systemId } = this.state.thread;
    const coroutine = this.state.unwind?.coroutine;
    return {
      id,
      name: `${name ?? 'Thread'} (${systemId ?? id})${coroutine ? `, in ${coroutineName(coroutine)}` : ''}`,
    };
  }

  stackTrace(request: DebugProtocol.StackTraceArguments): DebugProtocol.StackTraceResponse['body'] {
    const stack = request.threadId === this.thread.id ? this.state.stack : [];
    const start = request.startFrame ?? 0;
    const wanted = stack.slice(start, request.levels ? start + request.levels : undefined);
    const stackFrames = wanted.map((frame, index) => this.stackFrame(frame, this.firstId + start + index));
    return { stackFrames, totalFrames: stack.length };
  }

  scopes(frameId: number): DebugProtocol.Scope[] {
    return scopesAt(this.trace, this.state, this.frameWithId(frameId)).map(({ name, properties }) => {
      return { name, variablesReference: this.refer(properties), expensive: false };
    });
  }

  variables(id: number): DebugProtocol.Variable[] {
    const properties = this.references[id - this.firstReference];
    if (!properties) throw new UserError(`reference ${id} does not belong to this stop`);
    return properties.map(({ name, value, children }) => {
      const variablesReference = children?.length ? this.refer(children) : 0;
      return { name, value, variablesReference, presentationHint: { attributes: ['readOnly'] } };
    });
  }

  exceptionInfo(): DebugProtocol.ExceptionInfoResponse['body'] {
    const { unwind } = this.state;
    if (!unwind) throw new UserError('nothing is unwinding at this stop');
    const remarks = explain(unwind).map(({ text }) => text);
    const innerException = unwind.origin === undefined ? [] : [exceptionDetails(this.trace.unwind(unwind.origin))];
    return {
      exceptionId: typeOf(unwind.route),
      description:
        remarks.length > 0
          ? [unwind.message, ...remarks].filter(Boolean).join('\n')
          : [unwind.message, outcomeOf(unwind.route)].filter(Boolean).join(' — '),
      breakMode: isFatal(unwind) ? 'unhandled' : 'always',
      details: { ...exceptionDetails(unwind), innerException },
    };
  }

  private refer(properties: Property[]): number {
    return this.firstReference + this.references.push(properties) - 1;
  }

  private frameWithId(id: number): VirtualFrame {
    const frame = this.state.stack[id - this.firstId];
    if (!frame) throw new UserError(`reference ${id} does not belong to this stop`);
    return frame;
  }

  private stackFrame({ role, name, frame }: VirtualFrame, id: number): DebugProtocol.StackFrame {
    const presentationHint = presentations[role];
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
