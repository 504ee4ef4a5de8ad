/** One stop of a program under a debugger: perhaps a cause, and the stacks that somebody then asked for. */
import type { Frame } from '../../trace/model';
import { noCause, type Cause } from './causes';
import type { LoggedThread, ReaderContext } from './format';
import { addFrame } from './stack-limit';

/** The debugger's own number for a thread. A plain backtrace has none. */
type ThreadNumber = number | undefined;

/** A person who looks round prints one stack several times, whole or in part. */
function isSameStack(a: readonly Frame[], b: readonly Frame[]): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return shorter.every((frame, depth) => {
    const other = longer[depth];
    return frame.function === other?.function && frame.line === other?.line && frame.offset === other?.offset;
  });
}

const raisesSignal = (frame: Frame): boolean =>
  /^(<signal handler called>|(__GI_)?(abort|raise)|KiUserExceptionDispatch(er)?|_?CxxThrowException)$/.test(
    frame.function ?? '',
  );

export class DebuggerStop {
  cause: Cause | undefined;
  /** A cause that was told after the stacks. It repeats this stop's cause, unless another stack follows. */
  retold: Cause | undefined;
  /** The thread that the cause is about, if the log says. */
  stopped: ThreadNumber;
  private readonly threads = new Map<ThreadNumber, LoggedThread>();
  private readonly stacks = new Map<ThreadNumber, Frame[]>();
  private open: { thread: ThreadNumber; frames: Frame[]; lastNumber: number } | undefined;
  private headed: ThreadNumber;
  private selected: ThreadNumber;

  constructor(
    private readonly context: ReaderContext,
    private readonly howToGetStack: string,
    /** Gives what only the stack can tell of a cause. */
    private readonly refine: (cause: Cause, stack: readonly Frame[]) => Cause = (cause) => cause,
  ) {}

  get hasStack(): boolean {
    return this.open !== undefined || this.stacks.size > 0;
  }

  get lastFrame(): Frame | undefined {
    return this.open?.frames.at(-1);
  }

  /** The number that the next frame of the open stack would have. */
  get nextNumber(): number | undefined {
    return this.open && this.open.lastNumber + 1;
  }

  describe(number: ThreadNumber, { pid, systemId, name }: LoggedThread): void {
    const known = this.threads.get(number);
    this.threads.set(number, {
      pid: pid ?? known?.pid,
      systemId: systemId ?? known?.systemId,
      name: name ?? known?.name,
      serial: number,
    });
  }

  /** The next stack is that of this thread. */
  head(number: number, thread: LoggedThread = {}): void {
    this.closeStack();
    this.describe(number, thread);
    this.headed = number;
  }

  /** Stacks with no heading are of this thread from now on. */
  select(number: number, thread: LoggedThread): void {
    this.head(number, thread);
    this.selected = number;
  }

  /** Frame 0 begins a stack. One out of order was printed by itself, on a move up or down, and is left out. */
  add(number: number, frame: Frame): void {
    if (number === 0) this.closeStack();
    if (!this.open) {
      if (number > 0 && this.stacks.size > 0 && this.headed === undefined) return;
      this.open = { thread: this.headed ?? this.selected, frames: [], lastNumber: -1 };
      this.headed = undefined;
    }
    const { open } = this;
    if (number <= open.lastNumber) return;
    if (number > open.lastNumber + 1) this.context.lacks('Some frames of a stack are missing from the log.');
    open.lastNumber = number;
    addFrame(open.frames, frame, this.context);
  }

  closeStack(): void {
    if (!this.open) return;
    const { thread, frames } = this.open;
    this.open = undefined;
    const earlier = this.stacks.get(thread);
    if (earlier && !isSameStack(earlier, frames)) {
      const [known, cause] = [this.threads.get(thread), this.retold];
      this.flush();
      this.cause = cause;
      if (known) this.threads.set(thread, known);
    }
    if (frames.length > (this.stacks.get(thread)?.length ?? 0)) this.stacks.set(thread, frames);
  }

  /** The thread that stopped comes first, with the cause. The others are snapshots. */
  flush(): void {
    this.closeStack();
    const { cause, stacks, threads, context } = this;
    const stopped = this.stopped ?? this.findStopped();
    const plain = stacks.get(undefined);
    const own = stacks.get(stopped);
    if (plain && stopped !== undefined && (!own || isSameStack(plain, own))) {
      stacks.delete(undefined);
      stacks.set(stopped, own && own.length > plain.length ? own : plain);
    }

    // An interruption that nobody looked into is no event.
    if (cause && (cause.kind !== 'snapshot' || stacks.has(stopped))) {
      const stack = stacks.get(stopped) ?? [];
      stacks.delete(stopped);
      if (stack.length === 0) context.lacks(this.howToGetStack);
      context.emit({ ...this.refine(cause, stack), stack, thread: threads.get(stopped) });
    }
    for (const [number, stack] of stacks) context.emit({ ...noCause, stack, thread: threads.get(number) });
    this.cause = this.retold = this.stopped = this.headed = this.selected = undefined;
    stacks.clear();
    threads.clear();
  }

  private findStopped(): ThreadNumber {
    const plain = this.stacks.get(undefined);
    const numbered = [...this.stacks].filter(([number]) => number !== undefined);
    if (plain) return numbered.find(([, stack]) => isSameStack(plain, stack))?.[0];
    return (numbered.length === 1 ? numbered[0] : numbered.find(([, stack]) => stack.some(raisesSignal)))?.[0];
  }
}
