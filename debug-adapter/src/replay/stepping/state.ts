/** What a debugger shows at a position. It depends on nothing but the trace and the position. */
import type { Change, CleanupEntry, Frame, Route, Step, Thread, Trace, Unwind } from '../../trace/model';
import { describeChange, describeDestruction, destroyedBy, entriesOf, itemName } from '../wording/cleanup-stack';
import { rootOf } from '../facts/chains';
import { isBareStack, isOwnCode, siteDepth, siteOf } from '../../trace/own-code';
import {
  describeDestructor,
  describeFold,
  frameName,
  frameOf,
  headline,
  phaseOf,
  describeStep,
} from '../wording/unwinds';

export interface Position {
  /** The id of the unwind. At a cleanup stack change, it is the latest unwind to begin before that, or 0. */
  unwind: number;
  /** How many of the unwind's steps have happened: 0 at the throw. */
  step: number;
  /** The index of a destructor that the step's landing pad runs. It is set just before the step is complete. */
  destructor?: number;
  /** The index of a change to a cleanup stack. It is set only between unwinds. */
  change?: number;
}

export interface VirtualFrame {
  /**
   * An `unwound` frame is gone by now. The last three are no frames of the program. A `cursor` marks what a search or a
   * cleanup has got to. A `trap` lies just above the frame that holds a TRAP or the handler. A `label` heads another
   * stack, or stands for folded frames.
   */
  role: 'own' | 'system' | 'unwound' | 'cursor' | 'trap' | 'label';
  name: string;
  frame: Frame;
  /** What the unwinder has done in this frame so far. */
  steps: Step[];
  /** Which frame of which unwind it is, and so whose variables it has. */
  origin?: { unwind: number; depth: number };
}

export interface State {
  thread: Thread;
  /** It is undefined at a cleanup stack change. */
  unwind: Unwind | undefined;
  /** The step that has just happened. There is none at the throw. */
  step: Step | undefined;
  description: string;
  /** Innermost first. The first is where the editor should point. */
  stack: VirtualFrame[];
  /** The top entry comes first. */
  cleanupStack: CleanupEntry[];
}

export function virtualFrames(stack: readonly Frame[]): VirtualFrame[] {
  return stack.map((frame) => ({
    role: isOwnCode(frame) ? 'own' : 'system',
    name: frameName(frame),
    frame,
    steps: [],
  }));
}

export function framesOfUnwind({ id, route }: Unwind): VirtualFrame[] {
  return virtualFrames(route.stack).map((frame, depth) => ({ ...frame, origin: { unwind: id, depth } }));
}

/** Adds a marker above each frame that holds a TRAP, which is found by its distance from the outermost frame. */
function withTraps(frames: readonly VirtualFrame[], cleanupStack: readonly CleanupEntry[]): VirtualFrame[] {
  const markers = frames.map((): VirtualFrame[] => []);
  for (const { stack } of cleanupStack.filter(({ kind }) => kind === 'trap')) {
    const depth = Math.max(frames.length - stack.length, 0);
    if (depth > 0) markers[depth]?.push({ role: 'trap', name: 'TRAP', frame: stack[0] ?? {}, steps: [] });
  }
  return frames.flatMap((frame, depth) => [...(markers[depth] ?? []), frame]);
}

export const label = (name: string): VirtualFrame => ({ role: 'label', name, frame: {}, steps: [] });

function withFolds(frames: readonly VirtualFrame[], { folds = [] }: Route, from: number): VirtualFrame[] {
  return frames.slice(from).flatMap((frame, index) => {
    return [frame, ...folds.filter(({ depth }) => depth === from + index + 1).map((fold) => label(describeFold(fold)))];
  });
}

function wholeStack(frames: readonly VirtualFrame[], { related = [] }: Route): VirtualFrame[] {
  return [
    ...(frames.length > 0 ? frames : [label('(no stack)')]),
    ...related.flatMap((other) => [label(other.label), ...virtualFrames(other.stack)]),
  ];
}

function stateAtChange(change: Change): State {
  const cleanupStack = entriesOf(change.cleanupStack);
  const stack = withTraps(virtualFrames(change.stack).slice(siteDepth(change)), cleanupStack);
  const description = describeChange(change);
  return { thread: change.thread, unwind: undefined, step: undefined, description, stack, cleanupStack };
}

function cleanupStackAfter({ route, cleanupStack }: Unwind, done: readonly Step[]): CleanupEntry[] {
  const entries = entriesOf(cleanupStack).slice(done.filter(({ action }) => action === 'destroy').length);
  const last = done.at(-1);
  const [top] = entries;
  // The TRAP that got the code may be one of the runtime's own, which has no entry.
  const hasEnded =
    route.kind === 'leave' &&
    last?.action === 'catch' &&
    top?.kind === 'trap' &&
    top.stack.length >= route.stack.length - last.depth;
  return hasEnded ? entries.slice(1) : entries;
}

function stackAt(route: Route, frames: readonly VirtualFrame[], step: Step): VirtualFrame[] {
  const [current, ...outer] = frames.slice(step.depth);
  if (!current) return [];
  if (phaseOf(step) !== 'search') return [{ ...current, frame: frameOf(route, step) }, ...outer];
  const cursor: VirtualFrame = { ...current, role: 'cursor', name: `search → ${current.name}` };
  return [cursor, ...frames.slice(Math.min(siteDepth(route), step.depth))];
}

/** A leave's handler is a TRAP, which has its mark already. */
function withHandler(stack: readonly VirtualFrame[], route: Route, frames: readonly VirtualFrame[]): VirtualFrame[] {
  const last = route.steps.at(-1);
  if (last?.action !== 'catch' || route.kind === 'leave') return [...stack];
  const marker: VirtualFrame = { role: 'trap', name: 'catch', frame: frameOf(route, last), steps: [] };
  return stack.flatMap((frame, index) => (index > 0 && frame === frames[last.depth] ? [marker, frame] : [frame]));
}

/** These are listed after the live frames, because editors take the first frame for the place where the program is. */
function unwoundFrames(route: Route, frames: readonly VirtualFrame[], step: Step | undefined): VirtualFrame[] {
  const gone = step && phaseOf(step) === 'cleanup' ? frames.slice(siteDepth(route), step.depth) : [];
  // An editor may fold dimmed frames away, so their label names the latest.
  const latest = gone.slice(-3).map(({ name }) => name.replace(/(?<=\w)\(.*/, ''));
  const heading = label(`unwound: ${gone.length > 3 ? '…, ' : ''}${latest.join(', ')}`);
  return gone.length > 0 ? [heading, ...gone.map((frame) => ({ ...frame, role: 'unwound' as const }))] : [];
}

/** The stacks that the exception came from: those of its first throw and of its root, and the one that made it. */
function provenance(trace: Trace, unwind: Unwind): VirtualFrame[] {
  const { id, origin } = unwind;
  const root = rootOf(trace, id);
  const throwOf = (heading: string, earlier: number): VirtualFrame[] => {
    const first = trace.unwind(earlier);
    return [label(`${heading} #${earlier}`), ...withFolds(framesOfUnwind(first), first.route, siteDepth(first.route))];
  };
  const { related = [] } = (root === undefined ? unwind : trace.unwind(root)).route;
  return [
    ...(origin === undefined ? [] : throwOf('first thrown as', origin)),
    ...(root === undefined || root === origin ? [] : throwOf('its root is', root)),
    ...related.flatMap((other) => [label(other.label), ...virtualFrames(other.stack).slice(siteDepth(other))]),
  ];
}

export function stateAt(trace: Trace, position: Position): State {
  if (position.change !== undefined) return stateAtChange(trace.change(position.change));
  const unwind = trace.unwind(position.unwind);
  const { route, thread } = unwind;
  const done = route.steps.slice(0, position.step);
  const step = done.at(-1);
  const frames = framesOfUnwind(unwind);
  for (const earlier of done) if (earlier.action !== 'destroy') frames[earlier.depth]?.steps.push(earlier);

  const cleanupStack = cleanupStackAfter(unwind, done);
  const state = (description: string, stack: readonly VirtualFrame[]): State => {
    const live = withHandler(withTraps(stack, cleanupStack), route, frames);
    const past = [...unwoundFrames(route, frames, step), ...(isBareStack(route) ? [] : provenance(trace, unwind))];
    return { thread, unwind, step, description, stack: [...live, ...past], cleanupStack };
  };
  if (isBareStack(route)) return state(headline(unwind), wholeStack(frames, route));
  const whole = withFolds(frames, route, siteDepth(route));
  if (!step) return state(headline(unwind), whole);

  const destructor = position.destructor === undefined ? undefined : step.destructors?.[position.destructor];
  if (destructor) {
    const frame = isOwnCode(destructor) ? destructor : (step.pad ?? frameOf(route, step));
    const cursor: VirtualFrame = {
      role: 'cursor',
      name: `destroy → ${frameName(destructor)}`,
      frame,
      steps: [],
      origin: frames[step.depth]?.origin,
    };
    return state(`cleanup: ${describeDestructor(destructor)}`, [cursor, ...stackAt(route, frames, step)]);
  }

  // The items are a leave's first steps.
  const item = step.action === 'destroy' ? destroyedBy(unwind)[done.length - 1] : undefined;
  if (!item) return state(`${phaseOf(step)}: ${describeStep(step, route)}`, stackAt(route, frames, step));
  const cursor: VirtualFrame = {
    role: 'cursor',
    name: `destroy → ${itemName(item)}`,
    frame: siteOf(item.stack),
    steps: [],
  };
  return state(`cleanup stack: ${describeDestruction(item)}`, [cursor, ...whole]);
}
