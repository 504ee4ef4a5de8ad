/** Tells the user's own code from the system's, where nobody wants to stop. */
import { isSystemModule, isSystemSource } from '../../../common/system-code';
import type { Frame, Route } from '../trace/model';

/** The e32 runtime, its headers in the cache, the recorder's hooks and the device tracer. */
const landingpadSource = /\/debug-adapter\/native\/|\/e32-runtime\/[0-9a-f]+\/include\/|[/\\]landingpad\.cpp$/;
/** For frames with no file, as from a linker map. */
const symbianFunction = /^(User|CleanupStack|CCleanup|TCleanupTrapHandler|TLandingpadTracer)::/;

function isRuntime({ module, file, function: name }: Frame): boolean {
  if (file === undefined ? symbianFunction.test(name ?? '') : landingpadSource.test(file)) return true;
  return isSystemModule(module ?? '') || isSystemSource(file ?? '');
}

export function isOwnCode(frame: Frame): boolean {
  return frame.file !== undefined && !isRuntime(frame);
}

/** The depth at which a person would say that it was thrown: not inside `vector::at`, but at the call of it. */
export function siteDepth({ stack }: Pick<Route, 'stack'>): number {
  // A scan finds only the user's program, though a linker map gives it no files.
  const own = stack.findIndex((frame) => isOwnCode(frame) || (frame.guessed === true && !isRuntime(frame)));
  const outsideRuntime = stack.findIndex((frame) => !isRuntime(frame));
  return own >= 0 ? own : Math.max(outsideRuntime, 0);
}

export function siteOf(stack: Frame[]): Frame {
  return stack[siteDepth({ stack })] ?? {};
}

/** A stack that is all that a log tells. None of it is hidden, since a crash is often in code that has no source. */
export function isBareStack({ notes, steps }: Route): boolean {
  return notes !== undefined && steps.length === 0;
}
