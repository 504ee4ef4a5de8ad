/** The stacks that a log gives for one crash, by thread. */
import { isSystemModule } from '../../../../common/system-code';
import type { Frame, RelatedStack } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';
import type { Cause } from './causes';
import type { LoggedThread } from './events';

/** The printer's own number for a thread. A plain backtrace has none. */
export type ThreadNumber = number | undefined;

/** Whether the one is what is left of the other, where a copy ends inside it. */
const isStartOf = (stump: Frame, whole: Frame): boolean =>
  stump.function !== undefined &&
  (['function', 'file', 'line', 'offset'] as const).every((part) =>
    String(whole[part] ?? '').startsWith(String(stump[part] ?? '').replace(/…$/, '')),
  );

export function isSameFrame(a: Frame, b: Frame): boolean {
  if (a.function === undefined && a.module !== b.module) return false;
  return a.function === b.function && a.line === b.line && a.offset === b.offset;
}

/** A person who looks round prints one stack several times, whole or in part. */
export function isSameStack(earlier: readonly Frame[], later: readonly Frame[]): boolean {
  return later.every((frame, depth) => {
    const other = earlier[depth];
    return !other || isSameFrame(frame, other) || (depth === later.length - 1 && isStartOf(frame, other));
  });
}

const waitingCall =
  /^[_A-Z]{0,12}(?:libc_)?(?:p?poll|p?select|epoll_p?wait|(?:clock_)?nanosleep|futex_\w*wait|(?:pthread|psynch)_c\w*wait|mach_msg\w*_trap|workq_kernreturn|(?:Nt|Zw)(?:Wait|Delay|RemoveIo))/;

/** A thread that sleeps in the kernel is not the one that faulted, unless it does so in a handler. */
export function isWaiting(stack: readonly Frame[]): boolean {
  const innermost = stack.find((frame) => frame.function !== undefined || !isSystemModule(frame.module ?? ''));
  return waitingCall.test(innermost?.function ?? '') && !stack.some(roleOf);
}

const framesOfAbort = 4;

/** A person may show last words, and then the stack at a breakpoint or of another thread. That has no abort on it. */
export const mayBeAborting = (stack: readonly Frame[]): boolean =>
  stack.length < framesOfAbort ||
  stack.slice(0, framesOfAbort).some((frame) => frame.function === undefined) ||
  stack.some((frame) => roleOf(frame) ?? /abort|assert|fatal|fail|throw/i.test(frame.function ?? ''));

export const isFaultSignal = ({ type = '' }: Cause): boolean => /^(SIG(SEGV|BUS|ILL|FPE)|EXC_BAD_\w+)$/.test(type);

/** A thread that is sending itself SIGABRT has not faulted, unless a handler of the fault made it do so. */
export function mayBeFaulting(cause: Cause, stack: readonly Frame[]): boolean {
  const roles = stack.map(roleOf);
  const isAborting = roles.slice(0, framesOfAbort).includes('raise') && roles.includes('abort');
  return !isFaultSignal(cause) || !isAborting || roles.includes('trampoline');
}

const mostRelated = 100;

export class Stacks {
  /** The thread that the cause is about, if the log says. */
  stopped: ThreadNumber;
  /** The printer marks the thread that stopped, and has not marked these. */
  readonly onlookers = new Set<ThreadNumber>();
  /** The stack that has no heading lacks its innermost frames too. */
  isPlainHeadless = false;
  readonly threads = new Map<ThreadNumber, LoggedThread>();
  readonly byThread = new Map<ThreadNumber, Frame[]>();
  readonly related: RelatedStack[] = [];

  describe(number: ThreadNumber, { pid, systemId, name }: LoggedThread): void {
    const known = this.threads.get(number);
    this.threads.set(number, {
      pid: pid ?? known?.pid,
      systemId: systemId ?? known?.systemId,
      name: name ?? known?.name,
      serial: number,
    });
  }

  keep(thread: ThreadNumber, frames: Frame[]): void {
    if (frames.length > (this.byThread.get(thread)?.length ?? 0)) this.byThread.set(thread, frames);
  }

  /** Gives the stack that has no heading to a thread. */
  claimUnheaded(thread: number): void {
    const unheaded = this.byThread.get(undefined);
    if (unheaded) this.keep(thread, unheaded);
    this.byThread.delete(undefined);
  }

  holds(frame: Frame): boolean {
    const stacks = [...this.byThread.values(), ...this.related.map(({ stack }) => stack)];
    return stacks.some((stack) => stack.some((other) => isSameFrame(other, frame)));
  }

  relate(label: string, stack: Frame[]): void {
    if (this.related.length < mostRelated) this.related.push({ label, stack });
  }

  /** Takes out the stack of the thread that stopped, which may have been printed with no heading. */
  takeStopped(fits: (stack: readonly Frame[]) => boolean): { stack: Frame[]; thread: LoggedThread | undefined } {
    const { byThread } = this;
    const stopped = this.stopped ?? this.findStopped();
    const [plain, own = []] = [byThread.get(undefined), byThread.get(stopped)];
    const isPlain = plain !== undefined && isSameStack(plain, own);
    const stack = isPlain && plain.length >= own.length ? plain : own;
    // A copy that begins among the threads has the end of whichever came before.
    const isLeftOver = stack === plain && this.isPlainHeadless && byThread.size > 1 && !stack.some(roleOf);
    if (isLeftOver || !fits(stack)) return { stack: [], thread: undefined };
    byThread.delete(stopped);
    if (isPlain) byThread.delete(undefined);
    return { stack, thread: this.threads.get(stopped) };
  }

  private findStopped(): ThreadNumber {
    const plain = this.byThread.get(undefined);
    const numbered = [...this.byThread].filter(([number]) => number !== undefined);
    if (plain) return numbered.find(([, stack]) => isSameStack(plain, stack))?.[0];
    // A log that was cut short may hold any one of the threads, but debuggers number the first 0 or 1.
    const isAlone = ([number = 0, stack]: [ThreadNumber, Frame[]]): boolean =>
      numbered.length === 1 && number <= 1 && !isWaiting(stack);
    return numbered.find(
      (thread) => !this.onlookers.has(thread[0]) && (isAlone(thread) || thread[1].some(roleOf)),
    )?.[0];
  }
}
