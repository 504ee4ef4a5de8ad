/**
 * Finds the function that an exception could not leave. The exception table tells only its machine frame, and debug
 * information does not record `noexcept`, so among inlined functions the source decides.
 */
import type { Frame, Step } from '../../trace/model';
import type { Throws } from '../../symbols/source/outline';
import { ownName } from '../../symbols/source/source-files';
import { isDestructor } from './destructors';
import { depthsOf, outermostDepth, ownerOf, type Code, type MachineFrame } from './machine-frames';

export interface BorderEvidence {
  /** If the personality found a dynamic exception specification broken: the exception's type and its bases. */
  refusedTypes: readonly string[] | undefined;
  /** What debug information says of the pad's call that ends the program. Optimisers often merge those. */
  exit: readonly Frame[] | undefined;
  /** The call at which an earlier unwind, which is still under way, last landed. */
  outerLanding: readonly Frame[] | undefined;
}

function throwsAt({ stack }: MachineFrame, depth: number, { sources }: Code): Throws | 'unknown' {
  const outline = sources.functionAt(stack, depth);
  if (isDestructor(stack[depth]?.function)) return outline?.throws ?? 'none';
  return outline ? (outline.throws ?? 'any') : 'unknown';
}

/** No exception may leave a destructor that another unwind runs, whatever its specification says. */
function destructorInUnwind(machine: MachineFrame, outerLanding: readonly Frame[] | undefined): number | undefined {
  if (!outerLanding || outerLanding.at(-1)?.function !== machine.frames.at(-1)?.function) return undefined;
  const depth = ownerOf(machine, outerLanding) - 1;
  return isDestructor(machine.stack[depth]?.function) ? depth : undefined;
}

export function findBorder(
  machine: MachineFrame,
  { refusedTypes, exit, outerLanding }: BorderEvidence,
  code: Code,
): Pick<Step, 'depth' | 'inferred'> {
  const running = refusedTypes ? undefined : destructorInUnwind(machine, outerLanding);
  const depths = depthsOf(machine).filter((depth) => running === undefined || depth < running);
  const promises = new Map(depths.map((depth) => [depth, throwsAt(machine, depth, code)]));
  const certain = depths.find((depth) => promises.get(depth) === 'none') ?? running;
  const mayRefuse = (throws: Throws | 'unknown' | undefined): boolean =>
    Array.isArray(throws)
      ? (refusedTypes?.every((type) => !throws.includes(ownName(type))) ?? false)
      : throws === 'unknown' || (throws === 'conditional' && !refusedTypes);
  const candidates = depths.filter((depth) => depth < (certain ?? Infinity) && mayRefuse(promises.get(depth)));
  if (certain !== undefined) candidates.push(certain);

  const said = exit && ownerOf(machine, exit);
  const depth = candidates.find((each) => each === said) ?? candidates.at(-1) ?? outermostDepth(machine);
  const isSure = candidates.length === 1 || machine.frames.length === 1;
  return { depth, inferred: isSure ? undefined : true };
}
