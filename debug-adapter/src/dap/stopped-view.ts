import { existsSync } from 'node:fs';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { URI } from 'vscode-uri';
import { UserError } from '../../../common/errors';
import { baseName } from '../../../common/paths';
import { describeIdentity, identityOf } from '../replay/wording/cleanup-stack';
import { blameWords, failuresOf, isFatal } from '../replay/triage/failures';
import type { Lane } from '../replay/stepping/lanes';
import { explain } from '../replay/wording/explanations';
import { frameScope, scopesAt, type Property } from '../replay/views/scopes';
import { stateAt, type Position, type State, type VirtualFrame } from '../replay/stepping/state';
import { frameName, describeOutcome, describeType } from '../replay/wording/unwinds';
import type { Frame, Trace, Unwind } from '../trace/model';
import type { Replay } from './launch';

export type ClientConventions = Pick<
  DebugProtocol.InitializeRequestArguments,
  'linesStartAt1' | 'columnsStartAt1' | 'pathFormat'
>;

const presentations = {
  own: 'normal',
  cursor: 'normal',
  system: 'subtle',
  unwound: 'subtle',
  trap: 'label',
  label: 'label',
} as const;
/** A server may have had a coroutine for each request. */
const mostThreads = 200;
/** How far back a chain of causes is looked for. */
const longestChain = 10_000;
const mostCauses = 16;

function known<T>(things: ReadonlyMap<number, T>, id: number): T {
  const thing = things.get(id);
  if (!thing) throw new UserError(`reference ${id} does not belong to this stop`);
  return thing;
}

function describeFrame(frame: Frame): string {
  return frame.file === undefined ? frameName(frame) : `${frameName(frame)} (${frame.file}:${frame.line ?? '?'})`;
}

function exceptionDetails({ route, message }: Unwind): DebugProtocol.ExceptionDetails {
  const stackTrace = route.stack.map((frame) => `at ${describeFrame(frame)}`).join('\n');
  return { message, typeName: describeType(route), fullTypeName: route.type, stackTrace };
}

/** The earlier unwinds with the same origin, latest first, and then that origin. */
function causesOf(trace: Trace, { id, origin }: Unwind): Unwind[] {
  if (origin === undefined) return [];
  const { origins } = trace.index();
  const causes: number[] = [];
  for (let earlier = id - 1; earlier > Math.max(origin, id - longestChain) && causes.length < mostCauses; earlier--)
    if (origins[earlier - 1] === origin) causes.push(earlier);
  return [...causes, origin].map((cause) => trace.unwind(cause));
}

/**
 * Presents one stop in the protocol's terms. Its ids continue from those of the stop before, so a stale id is refused.
 */
export class StoppedView {
  readonly state: State;
  /** The thread or coroutine that is stopped. */
  readonly lane: Lane;
  nextFreeId: number;
  private readonly stacks = new Map<number, { frames: VirtualFrame[]; firstId: number }>();
  private readonly frames = new Map<number, { frame: VirtualFrame; isCurrent: boolean }>();
  private readonly references = new Map<number, Property[]>();

  constructor(
    private readonly replay: Replay,
    readonly position: Position,
    private readonly client: ClientConventions,
    firstId: number,
  ) {
    this.state = stateAt(replay.trace, position);
    this.lane = replay.lanes.of(this.state.thread, this.state.unwind?.coroutine);
    this.nextFreeId = firstId;
  }

  threads(): DebugProtocol.Thread[] {
    const lanes = new Map<number, Lane>();
    for (const [id, lane] of this.replay.lanes.byId) if (lanes.set(id, lane).size === mostThreads) break;
    return [...lanes.set(this.lane.id, this.lane).values()].map(({ id, name }) => ({ id, name }));
  }

  stackTrace(request: DebugProtocol.StackTraceArguments): DebugProtocol.StackTraceResponse['body'] {
    const { frames, firstId } = this.stackOf(request.threadId);
    const start = request.startFrame ?? 0;
    const wanted = frames.slice(start, request.levels ? start + request.levels : undefined);
    const stackFrames = wanted.map((frame, index) => this.stackFrame(frame, firstId + start + index));
    return { stackFrames, totalFrames: frames.length };
  }

  scopes(frameId: number): DebugProtocol.Scope[] {
    const { frame, isCurrent } = known(this.frames, frameId);
    const scopes = isCurrent ? scopesAt(this.replay.trace, this.state, frame) : [frameScope(frame, undefined)];
    return scopes.map(({ name, properties }) => ({
      name,
      variablesReference: this.refer(properties),
      expensive: false,
    }));
  }

  dataBreakpointInfo({
    variablesReference,
    name,
  }: DebugProtocol.DataBreakpointInfoArguments): DebugProtocol.DataBreakpointInfoResponse['body'] {
    const item = this.references.get(variablesReference ?? 0)?.find((property) => property.name === name)?.item;
    if (!item) return { dataId: null, description: 'Only an item of the cleanup stack can be watched.' };
    return { dataId: identityOf(item), description: describeIdentity(item), accessTypes: ['write'] };
  }

  variables(id: number): DebugProtocol.Variable[] {
    return known(this.references, id).map(({ name, value, children }) => {
      const variablesReference = children?.length ? this.refer(children) : 0;
      return { name, value, variablesReference, presentationHint: { attributes: ['readOnly'] } };
    });
  }

  exceptionInfo(): DebugProtocol.ExceptionInfoResponse['body'] {
    const { unwind } = this.state;
    if (!unwind) throw new UserError('nothing is unwinding at this stop');
    const remarks = explain(unwind).map(({ text }) => text);
    const { trace } = this.replay;
    const innerException = causesOf(trace, unwind).reduceRight<DebugProtocol.ExceptionDetails[]>(
      (inner, cause) => [{ ...exceptionDetails(cause), innerException: inner }],
      [],
    );
    const suspicion = failuresOf(trace).get(unwind.id) === 'suspect' && blameWords.suspect;
    return {
      exceptionId: describeType(unwind.route),
      description:
        remarks.length > 0
          ? [unwind.message, ...remarks].filter(Boolean).join('\n')
          : [unwind.message, describeOutcome(unwind.route), suspicion].filter(Boolean).join(' — '),
      breakMode: isFatal(unwind) ? 'unhandled' : 'always',
      details: { ...exceptionDetails(unwind), innerException },
    };
  }

  private refer(properties: Property[]): number {
    this.references.set(this.nextFreeId, properties);
    return this.nextFreeId++;
  }

  private stackOf(laneId: number): { frames: VirtualFrame[]; firstId: number } {
    let stack = this.stacks.get(laneId);
    if (stack) return stack;
    const { lanes } = this.replay;
    const lane = lanes.byId.get(laneId);
    const isCurrent = laneId === this.lane.id;
    const frames = isCurrent ? this.state.stack : lane ? lanes.lastSeen(lane, this.position) : [];
    stack = { frames, firstId: this.nextFreeId };
    for (const frame of frames) this.frames.set(this.nextFreeId++, { frame, isCurrent });
    this.stacks.set(laneId, stack);
    return stack;
  }

  private stackFrame({ role, name, frame }: VirtualFrame, id: number): DebugProtocol.StackFrame {
    const presentationHint = presentations[role];
    if (frame.file === undefined || frame.line === undefined) return { id, name, line: 0, column: 0, presentationHint };
    const source: DebugProtocol.Source = {
      name: baseName(frame.file),
      path: this.client.pathFormat === 'uri' ? URI.file(frame.file).toString() : frame.file,
      presentationHint: existsSync(frame.file) ? 'normal' : 'deemphasize',
      origin: this.replay.sources.stalenessOf(frame.file),
    };
    const line = this.client.linesStartAt1 === false ? frame.line - 1 : frame.line;
    return { id, name, source, line, column: this.client.columnsStartAt1 === false ? 0 : 1, presentationHint };
  }
}
