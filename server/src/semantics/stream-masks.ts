// What a call of `exceptions` asks of a stream.
import type { Call } from '../syntax/model';
import { holds } from '../syntax/walk';

/** Whether a call of a stream's `exceptions` asks for throws. Undefined if it only reads the mask. */
export function asksForThrows({ args: [mask] }: Call): boolean | undefined {
  return mask && holds(mask, (part) => part.kind === 'name' && /^(fail|bad)bit$/.test(part.name));
}
