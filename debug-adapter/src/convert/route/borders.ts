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

/** A destructor that says nothing promises not to throw, unless that of a member or of a base may throw. */
function implicitThrows({ stack }: MachineFrame, depth: number, isWritten: boolean, { sources }: Code): Throws {
  if (!isDestructor(stack[depth - 1]?.function)) return 'likely-none';
  // The exception has left another destructor. In one that is written, that may also be a local variable's.
  const isAtClassHead = /\b(class|struct)\b/.test(sources.lineAt(stack[depth] ?? {}) ?? '');
  return !isWritten && isAtClassHead ? 'any' : 'conditional';
}

function throwsAt(machine: MachineFrame, depth: number, code: Code): Throws | 'unknown' {
  const frame = machine.stack[depth] ?? {};
  const outline = code.sources.functionAt(machine.stack, depth);
  const rivals = code.sources
    .possibleFunctions(frame)
    .filter(({ throws }) => String(throws) !== String(outline?.throws));
  if (outline && rivals.length > 0) {
    // The stack helps to tell a lambda from one around it, but not from one beside it.
    const isNested = rivals.every(({ line, lastLine }) => line !== outline.line || lastLine !== outline.lastLine);
    return outline.throws === 'none' && isNested ? 'likely-none' : 'conditional';
  }
  if (isDestructor(frame.function))
    return outline?.throws ?? implicitThrows(machine, depth, outline !== undefined, code);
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
): Pick<Step, 'depth' | 'inferred' | 'duringUnwind'> {
  const running = refusedTypes ? undefined : destructorInUnwind(machine, outerLanding);
  const depths = depthsOf(machine).filter((depth) => running === undefined || depth < running);
  const promises = new Map(depths.map((depth) => [depth, throwsAt(machine, depth, code)]));
  const certain = depths.find((depth) => promises.get(depth) === 'none') ?? running;
  const mayRefuse = (throws: Throws | 'unknown' | undefined): boolean =>
    Array.isArray(throws)
      ? (refusedTypes?.every((type) => !throws.includes(ownName(type))) ?? false)
      : throws === 'unknown' || throws === 'likely-none' || (throws === 'conditional' && !refusedTypes);
  const candidates = depths.filter((depth) => depth < (certain ?? Infinity) && mayRefuse(promises.get(depth)));
  if (certain !== undefined) candidates.push(certain);

  const said = exit && ownerOf(machine, exit);
  const likely = candidates.findIndex((depth) => promises.get(depth) === 'likely-none');
  const likeliest = likely < 0 ? candidates : candidates.slice(0, likely + 1);
  const depth = likeliest.find((each) => each === said) ?? likeliest.at(-1) ?? outermostDepth(machine);
  const isSure = candidates.length === 1 || machine.frames.length === 1;
  return { depth, inferred: isSure ? undefined : true, duringUnwind: depth === running || undefined };
}
