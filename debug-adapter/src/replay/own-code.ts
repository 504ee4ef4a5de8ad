/** Tells the user's own code from the system's, where nobody wants to stop. */
import type { Frame, Route } from '../trace/model';

const runtimeModule =
  /\/(libstdc\+\+|libc\+\+(abi)?|libgcc_s|libunwind|libasan|libc|libpthread|ld-linux[^/]*)\.so[^/]*$/;
const systemSource = /^\/usr\/(include|lib)\/|\/include\/c\+\+\//;

function isRuntime({ module, file }: Frame): boolean {
  return runtimeModule.test(module ?? '') || systemSource.test(file ?? '');
}

export function isOwnCode(frame: Frame): boolean {
  return frame.file !== undefined && !isRuntime(frame);
}

/** The depth at which a person would say that it was thrown: not inside `vector::at`, but at the call of it. */
export function siteDepth({ stack }: Route): number {
  const own = stack.findIndex(isOwnCode);
  const outsideRuntime = stack.findIndex((frame) => !isRuntime(frame));
  return own >= 0 ? own : Math.max(outsideRuntime, 0);
}
