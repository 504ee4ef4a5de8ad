/** Tells the user's own code from the system's, where nobody wants to stop. */
import type { Frame, Route } from '../trace/model';

const runtimeModule =
  /\/(libstdc\+\+|libc\+\+(abi)?|libgcc_s|libunwind|libasan|libc|liblandingpad|libpthread|ld-linux[^/]*)\.so[^/]*$/;
const systemSource = /^\/usr\/(include|lib)\/|\/include\/c\+\+\//;
/** The e32 runtime, its headers in the cache, the recorder's hooks and the device tracer. */
const landingpadSource = /\/debug-adapter\/native\/|\/e32-runtime\/[0-9a-f]+\/include\/|[/\\]landingpad\.cpp$/;
/** For frames with no file, as from a linker map. */
const symbianFunction = /^(User|CleanupStack|CCleanup|TCleanupTrapHandler|TLandingpadTracer)::/;

function isRuntime({ module, file, function: name }: Frame): boolean {
  if (file === undefined ? symbianFunction.test(name ?? '') : landingpadSource.test(file)) return true;
  return runtimeModule.test(module ?? '') || systemSource.test(file ?? '');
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
