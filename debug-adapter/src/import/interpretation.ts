/** Adds to an event what only its frames can tell, whichever format it came in. */
import { isDeepStrictEqual } from 'node:util';
import { bareName, shortName } from '../../../common/demangled-names';
import type { Frame } from '../trace/model';
import { roleOf } from '../trace/runtime-functions';
import { asBugCheck } from './bug-checks';
import { failedCheckType, signalCause, windowsCause } from './reading/causes';
import { handlerLabel, withMeaning, withNote, withStacks, type LoggedEvent, type LoggedFrame } from './reading/events';
import { faultIn } from './reading/fault-words';
import { handlerEndIn, holdsCrashHandler, mayBeginInHandler } from './reading/handlers';
import { isFaultSignal, isWaiting } from './reading/stacks';
import { isProgram, mayBeProgram, throwIn, type Throw } from './reading/termination';
import { withRecursion } from './recursion';

const heapCorruption = 0xc0000374;
const framesOfGivingUp = 2;

const hasNoCause = ({ kind, type, code, cause }: LoggedEvent): boolean =>
  (kind === 'snapshot' || kind === 'fault') && (type === failedCheckType || (type ?? code ?? cause) === undefined);
const deniesException = ({ kind, message = '' }: LoggedEvent): boolean =>
  kind === 'fault' && message.includes('without an active exception');

function asThrow(
  event: LoggedEvent,
  { kind, outcome, type, notes }: Omit<Throw, 'depth' | 'isInHandler'>,
): LoggedEvent {
  const { stack, thread, related, provenance } = event;
  if (event.kind === 'throw' || event.kind === 'rethrow') {
    const known = { type: event.type ?? type, outcome: outcome ?? event.outcome };
    return { ...event, ...known, kind, notes: [...(event.notes ?? []), ...notes] };
  }
  const unnamed = type === undefined ? ['The stack shows a throw, but not its type.'] : [];
  const said = event.message === undefined ? [] : [`The log also says: ${event.message}`];
  const ending = outcome ?? (event.outcome === 'ended' ? 'ended' : 'unknown');
  return { kind, type, outcome: ending, notes: [...unnamed, ...notes, ...said], stack, thread, related, provenance };
}

/** A compiler calls std::terminate straight from some noexcept borders, and so do programs and catch blocks. */
function withCallOfTerminate(event: LoggedEvent): LoggedEvent {
  const caller = event.stack[event.stack.findLastIndex((frame) => roleOf(frame) === 'terminate') + 1];
  if (caller?.function === undefined || !isProgram(caller) || caller === event.stack[0]) return event;
  // Old versions of libstdc++ catch whatever leaves the function of a thread, and only then end the program.
  if (caller.function.startsWith('execute_native_thread_routine') && !deniesException(event)) {
    const notes = ['It left the function of a std::thread. The frames of its throw are not on this stack.'];
    return asThrow(event, { kind: 'throw', outcome: 'uncaught', notes });
  }
  const called = `${shortName(caller.function)} called std::terminate`;
  if (event.kind === 'throw') {
    const note = `${called}, at a noexcept border or in a catch block. The frames of the throw are not on this stack.`;
    return withNote({ ...event, outcome: 'terminated' }, note);
  }
  const reasons = deniesException(event) ? '' : ', or because an exception met a noexcept border there';
  return withNote(event, `${called}: by itself, in the inlined destructor of a joinable std::thread${reasons}.`);
}

/** A handler may as well run for a timer or a request to stop, so only its argument or its name shows that there was a fault. */
function withHandledFault(event: LoggedEvent): LoggedEvent {
  if (event.kind === 'fault') return event;
  if (event.stack.some((frame) => roleOf(frame) === 'unhandled'))
    return withNote({ ...event, kind: 'fault', outcome: 'ended' }, 'Windows found no handler for an exception.');
  const depth = handlerEndIn(event);
  if (depth < 0) return event;
  const handled = signalCause(event.stack[depth - 1]?.signal ?? '');
  if (handled.kind === 'fault') return { ...event, ...handled, outcome: event.outcome };
  const noted = withNote(event, 'The frames show that a signal or a fault interrupted this code.');
  return holdsCrashHandler(event.stack.slice(0, depth + 1)) ? { ...noted, kind: 'fault' } : noted;
}

function withCause(event: LoggedEvent, thrown: Throw | undefined): LoggedEvent {
  const roles = event.stack.map(roleOf);
  if (thrown && !deniesException(event)) {
    // An abort that is caught or blocked goes on with a fault of its own.
    const isAbort = event.cause === 'abort' || (event.kind === 'fault' && roles.includes('abort'));
    if (isAbort || hasNoCause(event) || event.kind === 'throw' || event.kind === 'rethrow')
      return asThrow(event, thrown);
    const moment =
      thrown.outcome === undefined ? 'an exception was being thrown' : 'an exception was ending the program';
    return event.kind === 'fault' ? withNote(event, `This happened while ${moment}.`) : event;
  }
  if (!hasNoCause(event) || (event.kind === 'snapshot' && event.message !== undefined))
    return withCallOfTerminate(event);
  if (roles.includes('heap-failure')) return { ...event, ...windowsCause(heapCorruption), code: undefined };
  if (roles.includes('abort')) {
    // On Windows, abort ends a program with an exception, and not with a signal.
    const isWindows = event.stack.some(({ module = '' }) => /^(ucrtbase|msvcr|kernel(32|base)|ntdll)/i.test(module));
    return withCallOfTerminate({ ...event, ...signalCause('SIGABRT'), ...(isWindows && { type: 'abort' }) });
  }
  if (!roles.includes('terminate') && !roles.includes('pure-virtual')) return withHandledFault(event);
  return withCallOfTerminate({ ...event, kind: 'fault', type: 'std::terminate', cause: 'abort', outcome: 'ended' });
}

/** A handler of the program's runs on top of the stack that it reports. Its frames must not pass for the site. */
function withoutHandler(event: LoggedEvent, thrown: Throw | undefined): LoggedEvent {
  const { stack, related = [] } = event;
  const trampoline = handlerEndIn(event);
  const ending = Math.max(
    trampoline,
    stack.findLastIndex((frame) => /^(abort|terminate)$/.test(roleOf(frame) ?? '')),
  );
  const depth = thrown && event.kind !== 'fault' && event.kind !== 'snapshot' ? thrown.depth : ending;
  const handler = stack.slice(0, Math.max(depth, 0)).findLastIndex(mayBeProgram);
  const isSignal = depth === trampoline && depth === ending;
  const isReported = isSignal && stack.slice(0, Math.max(depth, 0)).some((frame) => roleOf(frame) === 'unhandled');
  const isOwnPrint = event.provenance?.isSelfPrinted === true && trampoline >= 0 && trampoline <= depth;
  const isEntered = event.kind !== 'snapshot' && (isOwnPrint || (isSignal && depth === 0));
  const isPassedOn =
    isSignal && event.kind === 'fault' && stack.slice(0, Math.max(depth, 0)).map(roleOf).includes('raise');
  if (handler < 0 && !isReported && !isEntered && !isPassedOn) return event;
  const end = (isSignal ? depth : Math.max(handler, trampoline < depth ? trampoline : 0)) + 1;
  if (end === stack.length)
    return isSignal
      ? withNote(event, 'These are the frames of a handler. The log lacks those that it interrupted.')
      : event;
  // A handler may print the address that was interrupted before its own frames.
  const start = isSignal && end > 1 && isDeepStrictEqual(stack[0], stack[end]) ? 1 : 0;
  const afterwards = { label: handlerLabel, stack: stack.slice(start, end) };
  const cut = { ...event, stack: stack.slice(end), related: [...related, afterwards] };
  if (!isSignal || event.kind !== 'fault') return cut;
  const handlerRoles = afterwards.stack.map(roleOf);
  if (event.cause === 'abort' && handlerRoles.includes('abort'))
    return withNote(cut, 'Another signal or fault came first, at the top of this stack, and its handler aborted.');
  // A program names the signal that it is handling. A debugger names the latest, which a handler may raise again.
  return event.provenance?.isSelfPrinted || handlerRoles.includes('raise')
    ? cut
    : withNote(event, 'This happened inside the handler of an earlier signal or fault.');
}

/** A signal that the code sent to itself tells nothing of addresses or instructions, whatever its name. */
function withRaisedSignal(event: LoggedEvent): LoggedEvent {
  const roles = event.stack.map(roleOf);
  // pthread_kill alone may have faulted on a stale thread, so `raise` itself must be there.
  const depth = event.stack.findIndex((frame) => /^(__GI_)?(raise|gsignal)$/.test(frame.function ?? ''));
  const isOnTop = depth >= 0 && roles.slice(0, depth + 1).every((role) => role === 'raise');
  const isRaised = isOnTop && !roles.includes('trampoline') && !roles.includes('abort');
  if (!isRaised || !isFaultSignal(event)) return event;
  const note = 'The program raised this signal itself, as a crash handler does to pass on an earlier fault.';
  return { ...event, cause: undefined, address: undefined, notes: [note] };
}

/** A program's words may be about an earlier signal. The one that interrupted the `raise` of `abort` is SIGABRT. */
function withAbortSignal(event: LoggedEvent): LoggedEvent {
  const depth = handlerEndIn(event);
  if (!event.provenance?.isSelfPrinted || depth < 0 || !isFaultSignal(event)) return event;
  const interrupted = event.stack.slice(depth + 1);
  const program = interrupted.findIndex(mayBeProgram);
  const roles = interrupted.slice(0, program < 0 ? undefined : program).map(roleOf);
  if (!roles.includes('raise') || !roles.includes('abort')) return event;
  return withNote({ ...event, ...signalCause('SIGABRT'), address: undefined }, `The log also names ${event.type}.`);
}

/** A handler may report its signal as a failed check, whose abort is then only how the program ends. */
function withReportedSignal(event: LoggedEvent): LoggedEvent {
  const reported = event.cause === 'abort' ? faultIn(event.message ?? '') : undefined;
  if (!reported || !isFaultSignal(reported)) return event;
  const hasHandler = event.related?.some(({ label }) => label === handlerLabel) || handlerEndIn(event) >= 0;
  return hasHandler ? { ...event, ...reported } : event;
}

/** The C library's functions that abort, with what each has found. */
const reasonsToAbort: [caller: RegExp, reason: string][] = [
  [/^(__GI_)?__stack_chk_fail\b/, 'The stack protector found that a buffer on the stack had been overrun.'],
  [/^(__GI_)?__chk_fail\b/, 'A fortified function of the C library was about to overrun a buffer.'],
  [/^(__GI_)?(__assert_(fail|rtn)|__assert2|_wassert)\b/, 'An assertion failed.'],
  [
    /^(malloc_(printerr|report|zone_error)|.*POINTER_BEING_FREED_WAS_NOT_ALLOCATED)\b/,
    'The allocator found the heap damaged, or was given a pointer that it had not handed out.',
  ],
];

/** Whether the program's own code called `kill` or `raise`, with no `abort` anywhere. */
function isSentByProgram({ stack }: LoggedEvent): boolean {
  const roles = stack.map(roleOf);
  const caller = roles.findIndex((role) => role !== 'raise');
  const isSending = /^(__GI_)?(kill|raise)$/.test(stack[caller - 1]?.function ?? '');
  return isSending && isProgram(stack[caller] ?? {}) && roles.slice(caller).every((role) => role === undefined);
}

/** Last words say more, where the log has them. */
function withReasonToAbort(event: LoggedEvent): LoggedEvent {
  if (event.cause !== 'abort' || event.message !== undefined) return event;
  if (isSentByProgram(event)) return { ...event, notes: ['The program sent this signal itself.'] };
  const found = reasonsToAbort.find(([caller]) => event.stack.some((frame) => caller.test(frame.function ?? '')));
  return found ? withNote(event, found[1]) : event;
}

/** An address in the process differs from run to run, and would keep the repeats of one crash apart. */
function asStored({ thrownType, signal, address, ...frame }: LoggedFrame): Frame {
  return frame;
}

/** A program that gives up mostly does so through a function whose name says as much, and which prints the stack. */
function withGivingUp(event: LoggedEvent): LoggedEvent {
  const { isSelfPrinted, lacksHandler } = event.provenance ?? {};
  if (event.kind !== 'snapshot' || !isSelfPrinted || lacksHandler || event.message !== undefined) return event;
  const name = event.stack
    .slice(0, framesOfGivingUp)
    .map((frame) => bareName(frame.function ?? ''))
    .find((each) => /::Abort$|[Aa]ssert(?:ion)?_?[Ff]ail/.test(each));
  if (name === undefined) return event;
  const type = /abort$/i.test(name) ? 'abort' : failedCheckType;
  return withNote({ ...event, kind: 'fault', type }, `This is told from the call of ${name} alone.`);
}

function withSender(event: LoggedEvent): LoggedEvent {
  const { kind, type, message, address, stack } = event;
  if (kind !== 'fault' || !type?.startsWith('SIG') || (message ?? address) !== undefined || !isWaiting(stack))
    return event;
  return withMeaning(event, 'This thread was waiting, so the signal came from elsewhere, as from a watchdog.');
}

const apart = 'The cause is from another part of the report than the stack, so the two may not be of the same run.';
const perhapsHandler =
  "If the program printed this stack from a crash handler, the first frames may be that handler's own.";

/** Says what the log leaves open, so that no guess passes for a fact. */
function withDoubts(event: LoggedEvent, logged: LoggedEvent): LoggedEvent {
  const noted = logged.provenance?.isApart ? withNote(event, apart) : event;
  const isUnparted = event.stack.length === logged.stack.length && event.type !== failedCheckType;
  return isUnparted && mayBeginInHandler(logged) && handlerEndIn(logged) < 0 ? withNote(noted, perhapsHandler) : noted;
}

function byRuntime(logged: LoggedEvent): LoggedEvent {
  // Symbian has none of this runtime, and a stack that was scanned for may hold any stale frame.
  if (logged.kind === 'leave' || logged.kind === 'panic') return logged;
  const hasRuntime = logged.stack.some((frame) => roleOf(frame) ?? frame.function?.includes('__throw_'));
  if (!hasRuntime && handlerEndIn(logged) < 0) return withGivingUp(logged);
  const firstGuess = logged.stack.findIndex((frame) => frame.guessed);
  const certain = firstGuess < 0 ? logged.stack : logged.stack.slice(0, firstGuess);
  const thrown = throwIn(certain);
  const event = withRaisedSignal(
    withoutHandler(withReasonToAbort(withCause(withAbortSignal({ ...logged, stack: certain }), thrown)), thrown),
  );
  return { ...event, stack: [...event.stack, ...logged.stack.slice(certain.length)] };
}

export const interpreted = (logged: LoggedEvent): LoggedEvent =>
  withStacks(
    withDoubts(withRecursion(asBugCheck(logged) ?? withSender(byRuntime(withReportedSignal(logged)))), logged),
    (stack) => stack.map(asStored),
  );
