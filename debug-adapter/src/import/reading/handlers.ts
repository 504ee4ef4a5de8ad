/** Finds where a signal's handler, or Windows's dispatch of an exception, lies on top of the code that it interrupted. */
import { baseName } from '../../../../common/paths';
import type { Frame } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';
import type { LoggedEvent, LoggedFrame } from './events';
import { isEntryPoint } from './names';
import { isSameFrame } from './stacks';
import { mayBeProgram } from './termination';

const cLibrary = /^lib(?:c|pthread)(?:-[\d.]+)?\.so/;
/** A printer may name glibc's trampoline after the symbol before it. None of these calls back into a program. */
const neighbourName = /^(?:__GI_)?_*(?:(?:libc_)?sigaction|funlockfile|killpg)$|^\.annobin_sigaction/;
const handlerName =
  /sig(?:nal|segv|abrt)?_?(?:handler|action)|handle_?\w{0,16}sig(?:nal|segv|abrt|$)|(?:crash|(?<!de)fault|segv|abort)_?handler|handle_?(?:crash|segfault)/i;
/** Only the system passes these to a function. */
const handlerParameter = /\(.*(?:siginfo|EXCEPTION_POINTERS)/;
const captureName =
  /(?:back|stack)_?(?:trace|dump|walk)|(?:print|dump|show)_?(?:call_?)?(?:stack|trace)|^unwind$|symboliz/i;
const crashHandlerName = /crash|fatal|seg(?:v|fault)|(?<!de)fault_?handler|sys::PrintStackTrace/i;
const lambdaName = /^operator\(\)|\b(?:_FUN|__invoke)\b|[{<']lambda/;
/** A handler is called by the system, and calls few functions on its way to printing the stack. */
const deepestHandler = 16;

const isTrampoline = (frame: Frame): boolean => roleOf(frame) === 'trampoline';
const isNamedAs = (frame: Frame, pattern: RegExp): boolean =>
  pattern.test((frame.function ?? '').replace('(anonymous namespace)', '').split(/[<(]/, 1)[0] ?? '');
export const isHandler = (frame: Frame): boolean =>
  isNamedAs(frame, handlerName) || handlerParameter.test(frame.function ?? '');
export const isCapture = (frame: Frame): boolean => isNamedAs(frame, captureName);

export const holdsCrashHandler = (frames: readonly Frame[]): boolean =>
  frames.some((frame) => isNamedAs(frame, crashHandlerName));

export const isOfCLibrary = ({ module = '' }: Frame): boolean => cLibrary.test(baseName(module));
const isUnnamedLibrary = (frame: Frame): boolean => frame.function === undefined && isOfCLibrary(frame);

/** It is where the system entered a handler, if the printer is known to leave out only the handler itself. */
export const mayBeTrampoline = (frame: Frame): boolean =>
  isUnnamedLibrary(frame) || neighbourName.test(frame.function ?? '') || isTrampoline(frame);

/** The trampoline begins a function, so it is aligned as few return addresses are. Some printers subtract one. */
const isAligned = ({ offset = 1 }: Frame): boolean => offset % 16 === 0 || offset % 16 === 15;

/** Whether a handler printed the stack in the program's own words, and may have left its own frames on it. */
const mayHoldHandler = ({ kind, provenance = {} }: LoggedEvent): boolean =>
  kind === 'fault' && provenance.isSelfPrinted === true && !provenance.lacksHandler;

function namedTrampolineIn({ stack }: LoggedEvent): number {
  const depth = stack.findLastIndex((frame, at) =>
    neighbourName.test(frame.function ?? '') ? at > 0 && mayBeProgram(stack[at - 1] ?? {}) : isTrampoline(frame),
  );
  // A symbolizer may give the one address a second frame, with no name.
  return stack[depth]?.inlined && stack[depth + 1]?.function === undefined ? depth + 1 : depth;
}

/** A handler may print the frame that was interrupted, or its address, and then the whole stack. */
function aboveSite({ stack, provenance: { site, isSelfPrinted } = {} }: LoggedEvent): number {
  if (!site || !isSelfPrinted) return -1;
  const isSite = (frame: LoggedFrame): boolean =>
    isSameFrame(frame, site) && (frame.address ?? site.address) === (site.address ?? frame.address);
  return Math.max(stack.findIndex(isSite) - 1, -1);
}

/** glibc does not export its trampoline. That is then the first frame of glibc that calls into the program. */
function unnamedTrampolineIn(event: LoggedEvent): number {
  const { stack, provenance: { isSelfPrinted, lacksHandler } = {} } = event;
  const depth = stack.findIndex((frame, at) => isUnnamedLibrary(frame) && mayBeProgram(stack[at - 1] ?? {}));
  const [frame, above, below] = [stack[depth], stack.slice(0, depth), stack.slice(depth + 1)];
  // The frame that calls `main` has no name either, and the program's `_start` lies below it.
  if (!frame || below[0]?.function?.startsWith('__libc_start_main') || above.some(isEntryPoint)) return -1;
  // Neither has the one that starts a thread, but nothing of the program lies below that.
  const goesOn = below.some((other) => mayBeProgram(other) || (other.function !== undefined && !isEntryPoint(other)));
  const isBelowHandler = above.slice(-2).some(isHandler);
  if (!goesOn && !isBelowHandler)
    return mayHoldHandler(event) && below.length === 0 && depth < 4 && isAligned(frame) ? depth : -1;
  if (above.some((other) => isHandler(other) || isCapture(other)) || holdsCrashHandler(above))
    return isSelfPrinted || isAligned(frame) ? depth : -1;
  if (above.some(isOfCLibrary)) return -1;
  if (mayHoldHandler(event)) return (frame.offset === undefined ? depth < 3 : isAligned(frame)) ? depth : -1;
  // With no word of a fault, the frame must stand alone: glibc takes several frames to call back, as `qsort` does.
  const isAlone = isSelfPrinted && !lacksHandler && depth < 5 && mayBeProgram(below[0] ?? {});
  return isAlone && (frame.offset ?? 1) % 16 === 0 ? depth : -1;
}

/** Many handlers leave out their own frames, and begin with the trampoline. */
function trampolineOnTop(event: LoggedEvent): number {
  const [top, next = {}] = event.stack;
  if (!top || !mayHoldHandler(event) || !mayBeTrampoline(top)) return -1;
  // What libpthread does not export seldom faults, and it has its own `raise`.
  const isOfThreads = top.module?.includes('pthread') === true && top.offset === undefined;
  return top.function !== undefined || (top.offset ?? 1) % 16 === 0 || (isOfThreads && !isEntryPoint(next)) ? 0 : -1;
}

/** With no sign of the trampoline, the outermost function that is named as a handler shows where that began. */
function namedHandlerIn(event: LoggedEvent): number {
  const { stack, kind, provenance: { isSelfPrinted } = {} } = event;
  const named = isSelfPrinted ? stack.slice(0, deepestHandler).findLastIndex(isHandler) : -1;
  const isPrinting = stack.slice(0, named + 1).some(isCapture) || (kind === 'fault' && named < 2);
  if (named < 0 || !isPrinting) return -1;
  // The system may have been given a lambda that calls the handler, and that is written beside it.
  const file = stack[named]?.file;
  let depth = named;
  while (file !== undefined && stack[depth + 1]?.file === file && lambdaName.test(stack[depth + 1]?.function ?? ''))
    depth++;
  // A frame of which nothing is known, straight below the handler, is the system's way into it.
  const next = stack[depth + 1];
  return next && (next.function ?? next.module ?? next.file) === undefined ? depth + 1 : depth;
}

/** The depth of the outermost frame that belongs to a handler or to the system's way into it, or -1. */
export function handlerEndIn(event: LoggedEvent): number {
  for (const find of [namedTrampolineIn, aboveSite, trampolineOnTop, unnamedTrampolineIn, namedHandlerIn]) {
    const depth = find(event);
    if (depth >= 0) return depth;
  }
  return -1;
}

/** Whether a handler printed the stack, and nothing shows that the first frame is not its own. */
export function mayBeginInHandler(event: LoggedEvent): boolean {
  const [top] = event.stack;
  if (!top || !mayHoldHandler(event) || event.provenance?.site) return false;
  if (isCapture(top)) return true;
  // A stack that ends so soon may not have come to the trampoline.
  const isShort = event.stack.length < 3 && !event.stack.some(isEntryPoint);
  // A handler on Windows is given the context of the fault, and the C library prints its own stack before it aborts.
  return (
    event.type?.startsWith('SIG') === true &&
    event.message === undefined &&
    (isShort || (top.function ?? top.line) === undefined)
  );
}
