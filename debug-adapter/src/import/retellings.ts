/**
 * A report often tells one crash several times: in its title, in an excerpt, in a logger's echo, and through each of
 * the handlers and debuggers that saw it. This makes one event of them.
 */
import { bareName } from '../../../common/demangled-names';
import type { Frame } from '../trace/model';
import { failedCheckType, isVague, mayBeOneCrash } from './reading/causes';
import type { LoggedEvent, LoggedThread } from './reading/events';
import { isEntryPoint } from './reading/names';
import { isProgram, mayBeProgram } from './reading/termination';

/** Programs tell of one crash within so many lines of each other. A person may do so anywhere. */
const farthestEcho = 400;
const mostThreads = 1000;
const comparedFrames = 3;
const deepestCompared = 40;
const label = 'a like stack, which the log gives as well';

const hasStack = ({ provenance }: LoggedEvent): boolean => provenance?.lack === undefined;
const isCrash = ({ kind, cause }: LoggedEvent): boolean => kind !== 'snapshot' || cause !== undefined;

function namesIn({ stack }: LoggedEvent): string[] {
  const own = stack.slice(0, deepestCompared).filter((frame) => isProgram(frame) && !isEntryPoint(frame));
  return own.map((frame) => bareName(frame.function ?? ''));
}

/** Whether the innermost calls of one stack are also in the other, which may have a handler's frames above them. */
function shareFrames(a: LoggedEvent, b: LoggedEvent, framesIn: (event: LoggedEvent) => string[]): boolean {
  const [first, second] = [framesIn(a), framesIn(b)];
  const begins = (part: readonly string[], whole: readonly string[]): boolean =>
    part.length > 0 && `\n${whole.join('\n')}\n`.includes(`\n${part.slice(0, comparedFrames).join('\n')}\n`);
  return begins(first, second) || begins(second, first);
}

function addressesIn({ stack }: LoggedEvent): string[] {
  const own = stack.slice(0, deepestCompared).filter((frame) => mayBeProgram(frame) && !isEntryPoint(frame));
  return own.flatMap(({ address }) => address?.toString(16) ?? []);
}

const differ = (a: number | undefined, b: number | undefined): boolean => (a ?? b) !== (b ?? a);
const areOtherThreads = (a: LoggedThread = {}, b: LoggedThread = {}): boolean =>
  differ(a.pid, b.pid) || differ(a.systemId, b.systemId);

function isRetelling(earlier: LoggedEvent, later: LoggedEvent): boolean {
  const [a, b] = [earlier.provenance?.origin, later.provenance?.origin];
  if (!a || !b || areOtherThreads(earlier.thread, later.thread)) return false;
  const isPrinted = a.voice === 'log' && b.voice === 'log';
  // A program that prints the same again has crashed again, unless one of the two is only an excerpt or an echo.
  const isEcho = (a.lead !== b.lead || a.passage !== b.passage) && !(hasStack(earlier) && hasStack(later));
  if (isPrinted && a.printer === b.printer && !isEcho) return false;
  if ((isPrinted && b.line - a.line > farthestEcho) || !mayBeOneCrash(earlier, later)) return false;
  if (earlier.stack.length === 0 || later.stack.length === 0) return true;
  // The stack of the abort that follows a failed check may be cut off before it comes to the program.
  const isSequel = earlier.type !== later.type && a.passage === b.passage && later.cause === 'abort';
  const isAlike = [namesIn, addressesIn].some((framesIn) => shareFrames(earlier, later, framesIn));
  return isAlike || (isSequel && namesIn(later).length === 0);
}

/** A person may open the core file afterwards, for the names that a stack lacked, and copy only the frames. */
const isInspectionOf = (crash: LoggedEvent, snapshot: LoggedEvent): boolean =>
  snapshot.thread === undefined &&
  namesIn(snapshot).length > namesIn(crash).length &&
  shareFrames(crash, snapshot, addressesIn);

/** How much the cause says. A program's words outrank a person's, other things being equal. */
function weightOfCause(event: LoggedEvent): number {
  const { kind, type, message, address, provenance } = event;
  if (isVague(event) || !isCrash(event)) return 0;
  const isPrinted = provenance?.origin?.voice === 'log';
  const facts = [message, address, type !== failedCheckType && isPrinted];
  return (kind === 'throw' ? 3 : 1) + facts.filter(Boolean).length;
}

function weightOfStack(event: LoggedEvent): number {
  const weigh = (frame: Frame): number => Number(isProgram(frame)) + Number(frame.line !== undefined);
  return hasStack(event) ? event.stack.reduce((sum, frame) => sum + weigh(frame), 2) : event.stack.length;
}

function merged(earlier: LoggedEvent, later: LoggedEvent): LoggedEvent {
  const [shown, other] = weightOfStack(later) > weightOfStack(earlier) ? [later, earlier] : [earlier, later];
  const isOneExcerpt = earlier.provenance?.origin?.passage === later.provenance?.origin?.passage;
  // Whole reports in two excerpts may be of two builds, so one lends the other its facts only if their addresses agree.
  const isJoined = isOneExcerpt || !hasStack(other) || shareFrames(earlier, later, addressesIn);
  const [told, lesser] = isJoined && weightOfCause(other) > weightOfCause(shown) ? [other, shown] : [shown, other];
  const related = [
    ...(shown.related ?? []),
    ...(hasStack(other) ? [{ label, stack: other.stack }] : []),
    ...(other.related ?? []),
  ];
  // A failed check does not say whether the program went on, and the signal after it does.
  const cause = told.type === failedCheckType && lesser.cause === 'abort' ? { ...lesser, message: told.message } : told;
  const isApart = hasStack(shown) && (shown.provenance?.isApart || (told !== shown && !isOneExcerpt));
  const { origin } = (earlier.provenance?.origin?.voice === 'log' ? earlier : later).provenance ?? {};
  return {
    ...cause,
    message: cause.message ?? (isJoined ? lesser.message : undefined),
    stack: shown.stack,
    thread: shown.thread ?? (isOneExcerpt ? other.thread : undefined),
    related: related.length > 0 ? related : undefined,
    provenance: { ...shown.provenance, isApart, origin },
  };
}

export class Retellings {
  /** The latest crash, and the stacks of its other threads. */
  private held: LoggedEvent[] = [];

  constructor(private readonly write: (event: LoggedEvent) => void) {}

  add(event: LoggedEvent): void {
    const [crash] = this.held;
    if (crash && (isCrash(event) ? isRetelling : isInspectionOf)(crash, event)) this.held[0] = merged(crash, event);
    else if (!isCrash(event)) {
      if (!crash || this.held.length > mostThreads) this.release(event);
      else this.held.push(event);
    } else {
      // A title sums a report up, often loosely, and is no crash beside the one that the log shows.
      if (crash?.provenance?.origin?.voice === 'title' && !hasStack(crash)) this.held.shift();
      this.end();
      this.held = [event];
    }
  }

  end(): void {
    for (const event of this.held) this.write(event);
    this.held = [];
  }

  private release(event: LoggedEvent): void {
    this.end();
    this.write(event);
  }
}
