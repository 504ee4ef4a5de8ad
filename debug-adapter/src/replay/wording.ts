/** The words for frames, steps and unwinds, which the debugger and the command line share. */
import type { Action, Frame, Process, Route, Step, Unwind, UnwindKind } from '../trace/model';
import { readableName, shortName } from './names';

const kindWords: Record<UnwindKind, string> = {
  throw: 'throw',
  rethrow: 'rethrow',
  leave: 'leave',
  panic: 'panic',
  fault: 'fault',
  'thread-exit': 'thread exit',
  snapshot: 'stack',
};

const actionWords: Record<Action, { phase: 'search' | 'cleanup'; verdict: string }> = {
  search: { phase: 'search', verdict: 'no handler matches' },
  'find-handler': { phase: 'search', verdict: 'a handler matches' },
  'find-border': { phase: 'search', verdict: 'no exception may leave (noexcept)' },
  pass: { phase: 'cleanup', verdict: 'nothing to clean up' },
  'clean-up': { phase: 'cleanup', verdict: 'its landing pad cleans up' },
  catch: { phase: 'cleanup', verdict: 'the handler takes over' },
  terminate: { phase: 'cleanup', verdict: 'std::terminate is called' },
};

/** A trace may come from another system, so either slash separates. */
export function baseName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
}

export function frameAddress({ module, offset }: Frame): string | undefined {
  const hex = offset === undefined ? undefined : `0x${offset.toString(16)}`;
  return [module && baseName(module), hex].filter(Boolean).join('+') || undefined;
}

export function frameName(frame: Frame): string {
  return frame.function === undefined ? (frameAddress(frame) ?? 'unknown function') : shortName(frame.function);
}

export function phaseOf({ action }: Step): 'search' | 'cleanup' {
  return actionWords[action].phase;
}

export function verdictOf({ action, inferred }: Step): string {
  if (!inferred) return actionWords[action].verdict;
  return `${action === 'pass' ? 'shares a landing pad through inlining' : actionWords[action].verdict} (inferred)`;
}

/** Where in the source a step happens. */
export function frameOf({ stack }: Route, step: Step): Frame {
  return step.clause ?? step.pad ?? stack[step.depth] ?? {};
}

export function handlerOf(route: Route): Frame | undefined {
  const step = route.steps.at(-1);
  return step?.action === 'catch' ? frameOf(route, step) : undefined;
}

export function typeOf({ type, code }: Route): string {
  return [type && readableName(type), code].filter((part) => part !== undefined).join(' ') || 'of an unknown type';
}

/** For example, "throw std::runtime_error: disk full". */
export function headline({ route, message }: Unwind): string {
  return `${kindWords[route.kind]} ${typeOf(route)}${message === undefined ? '' : `: ${message}`}`;
}

export function outcomeOf(route: Route): string {
  const last = route.steps.at(-1);
  const place = last ? ` in ${frameName(frameOf(route, last))}` : '';
  switch (route.outcome) {
    case 'caught':
      return `caught${place}`;
    case 'uncaught':
      return 'uncaught: no handler matches, so no destructor runs';
    case 'terminated':
      return `terminated${place}`;
    case 'ended':
      return 'the thread or process ended before a handler was reached';
    case 'unknown':
      return 'the trace does not say how it ended';
  }
}

export function describeProcess({ pid, command, exitCode, signal }: Process): string {
  const name = `${command.join(' ')}${pid === undefined ? '' : ` (process ${pid})`}`;
  if (signal !== undefined) return `${name} was ended by ${signal}`;
  return exitCode === undefined ? name : `${name} exited with ${exitCode}`;
}
