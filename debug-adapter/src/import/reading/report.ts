/** All that a log has said of one crash so far, and the events that come of it. */
import type { Frame } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';
import { isVague, mayBeOneCrash, noCause, type Cause } from './causes';
import type { LoggedEvent, Origin, Provenance } from './events';
import type { MessageSequel } from './message-sequel';
import { isWaiting, mayBeAborting, mayBeFaulting, Stacks } from './stacks';
import type { NamedCause } from './surroundings';

const usualAdvice = 'run the program in gdb, or open its core file there, and type "thread apply all bt"';

export class Report {
  readonly stacks = new Stacks();
  /** As a known format told it. */
  cause: Cause | undefined;
  origin: Origin | undefined;
  /** How to get the stack, if the log has none. */
  advice: string | undefined;
  /** A cause that was told after the stacks. It repeats this crash's cause, unless another stack follows. */
  retold: Cause | undefined;
  /** The cause is the program's last words, and the signal that they lead to is still to come. */
  awaitsAbort = false;
  /** The last words of other crashes that came just before this one's, with no stack between. */
  rivals: Cause[] = [];
  sequel: MessageSequel | undefined;
  /** What the lines around the stack say of its cause, though no format knows them. */
  named: NamedCause | undefined;
  /** A fault that was named after the stack. It is about the next stack instead, if one follows. */
  namedAfter: NamedCause | undefined;
  /** The frame in which the program stopped. */
  site: Frame | undefined;
  /** The stacks that a person's words part from the cause. */
  readonly apart = new Set<readonly Frame[]>();
  /** The stacks that may be any thread's: one of many with a heading, or a piece with no innermost frames. */
  readonly unplaced = new Set<readonly Frame[]>();
  /** Of the latest stack. */
  passage = 0;
  isSelfPrinted = false;
  /** The printer has left out the frames of its own handler. */
  lacksHandler = false;
  /** A debugger printed the stack from its innermost frame, so nothing is hidden above it. */
  isInspected = false;
  /** The program was only halted there, so no cause that the lines around name is about this stack. */
  isAtBreakpoint = false;

  /** Whether different last words have come together, so that the next stack may be that of any of them. */
  get isDisputed(): boolean {
    return this.rivals.some((rival) => this.cause && !mayBeOneCrash(rival, this.cause));
  }

  /** The thread that stopped comes first, with the cause. The others are snapshots. */
  *events(): Generator<LoggedEvent> {
    const { stacks } = this;
    if (!this.cause && stacks.byThread.size + stacks.related.length === 0) return;
    const told = this.cause && (this.sequel?.addedTo(this.cause) ?? this.cause);
    const named = this.isAtBreakpoint ? undefined : (this.named ?? this.namedAfter);
    // The stack's own excerpt outranks a cause from elsewhere in the report.
    const isOverruled =
      told && this.apart.size > 0 && named?.origin.voice === 'log' && !mayBeOneCrash(told, named.cause);
    if (isOverruled) yield* this.withoutStack(told, {});
    yield* this.stopped(isOverruled ? undefined : told, named);
    for (const [number, stack] of stacks.byThread) yield { ...noCause, stack, thread: stacks.threads.get(number) };
  }

  private *stopped(told: Cause | undefined, named: NamedCause | undefined): Generator<LoggedEvent> {
    const { stacks } = this;
    const { stack, thread } = stacks.takeStopped((frames) => !told || this.fits(told, frames, this.apart.has(frames)));
    const related = stacks.related.length > 0 ? stacks.related : undefined;
    const isNamed = named && (!told || isVague(told)) && this.fits(named.cause, stack, named.origin.voice !== 'log');
    const isUsed = isNamed && (named.cause.cause === 'abort' || !isWaiting(stack));
    const cause = isUsed ? { ...named.cause, outcome: (told ?? named.cause).outcome } : told;
    if (stack.length > 0) {
      const isApart = isUsed ? named.origin.voice !== 'log' : told !== undefined && this.apart.has(stack);
      const provenance: Provenance = {
        origin: told ? this.origin : isUsed ? named.origin : undefined,
        isApart,
        // Only a program's handler names a signal in words of its own, and so it is the one that printed the stack.
        isSelfPrinted: this.isSelfPrinted || !told,
        lacksHandler: this.lacksHandler || this.isInspected,
        site: this.site,
      };
      yield { ...(cause ?? noCause), stack, thread, related, provenance };
    } else if (told && cause) yield* this.withoutStack(cause, { thread, related });
    // A copy may hold only a stack that tells more of a cause, and not the cause.
    else
      for (const { label, stack } of stacks.related)
        yield { ...noCause, stack, notes: [`The log's heading: ${label}.`] };
  }

  /** Frames outrank a cause that does not come straight before them. */
  private fits(cause: Cause, stack: readonly Frame[], isApart: boolean): boolean {
    if (isApart && this.unplaced.has(stack) && !stack.some(roleOf)) return false;
    if (this.awaitsAbort || (isApart && cause.cause === 'abort')) return !this.isInspected || mayBeAborting(stack);
    return !isApart || mayBeFaulting(cause, stack);
  }

  private *withoutStack(cause: Cause, rest: Pick<LoggedEvent, 'thread' | 'related'>): Generator<LoggedEvent> {
    // An interruption that nobody looked into is no event.
    if (cause.kind === 'snapshot' && cause.cause === undefined) return;
    const provenance = { origin: this.isDisputed ? undefined : this.origin, lack: this.whyNoStack() };
    yield { ...cause, ...rest, stack: this.site ? [this.site] : [], provenance };
  }

  private whyNoStack(): string {
    if (this.stacks.byThread.size > 0) return 'No stack in the log is known to be that of the thread that crashed.';
    const [found, rest] = this.site ? ['only the innermost frame', 'no more'] : ['no stack that it can read', 'none'];
    return `Landingpad found ${found} for a crash. If the log has ${rest}, ${this.advice ?? usualAdvice}.`;
  }
}
