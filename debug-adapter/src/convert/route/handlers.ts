/**
 * Finds the catch clause that ran. Debug information cannot: clang gives a handler the line at which its try block
 * ends, and g++ merges clauses that do the same. But the exception table lists the clauses that were tried, and the
 * source shows where each of them stands.
 */
import type { Way } from '../../symbols/pads/way';
import type { Frame, Step } from '../../trace/model';
import type { TryBlock } from '../../symbols/source/outline';
import { covers } from '../../symbols/source/source-files';
import { pair, type Pairing, type WrittenClause } from './clause-pairing';
import { depthsOf, outermostDepth, ownerOf, placeIn, type Code, type MachineFrame } from './machine-frames';

/**
 * The clauses around a machine frame's call, in the order in which the personality tries them.
 * `innerBlocks` are the try blocks of its innermost source frame, where that has no line to tell them by.
 */
function writtenClauses(machine: MachineFrame, { sources }: Code, innerBlocks?: readonly TryBlock[]): WrittenClause[] {
  return depthsOf(machine).flatMap((depth) => {
    const line = machine.stack[depth]?.line;
    const around = sources.functionAt(machine.stack, depth)?.tries.filter((block) => covers(block, line)) ?? [];
    return ((depth === machine.depth ? innerBlocks : undefined) ?? around).flatMap((block) => {
      const fillsLine = block.line === block.lastLine && block.clauses[0]?.line !== line;
      const isDoubtful = !fillsLine && (line === block.line || line === block.lastLine);
      return block.clauses.map((clause) => ({ ...clause, depth, block, isDoubtful }));
    });
  });
}

/** The lines that debug information gives the pad and the start of the handler, in the source frame at a depth. */
function linesAlong({ instructions }: Way, machine: MachineFrame, depth: number): number[] {
  return [...(instructions.at(-1)?.sequel ?? []), ...instructions.toReversed()].flatMap(({ frames }) =>
    ownerOf(machine, frames) <= depth ? (frames.at(depth - outermostDepth(machine) - 1)?.line ?? []) : [],
  );
}

/**
 * Clang gives no line to a call that it has merged with another, such as a throw. The call may then be in any try
 * block of its function, or in none. Gives the best pairings, and first those that the lines of the pad speak for.
 */
function pairWithoutLine(machine: MachineFrame, tried: readonly string[], way: Way, code: Code): Pairing[] {
  const lines = linesAlong(way, machine, machine.depth);
  const namesakes = code.sources.namesakesOf(machine.frames[0] ?? {});
  const hinted = namesakes.find((outline) => covers(outline, lines[0]));
  const nests = (hinted ? [hinted] : namesakes).flatMap(({ tries }) =>
    tries.map((inner, index) =>
      tries.slice(index).filter((outer) => outer.line <= inner.line && inner.lastLine <= outer.lastLine),
    ),
  );
  const pairings = [...nests, []].map((blocks) => pair(tried, writtenClauses(machine, code, blocks)));
  const best = pairings.filter((pairing) => pairings.every((other) => pairing.cost <= other.cost));
  const hintsBefore = ({ clause }: Pairing): number => {
    const hints = clause ? linesAlong(way, machine, clause.depth) : [];
    const index = hints.findIndex((line) => clause && (covers(clause, line) || line === clause.block.lastLine));
    return index < 0 ? way.instructions.length + hints.length : index;
  };
  return best.sort((a, b) => hintsBefore(a) - hintsBefore(b));
}

export interface HandlerEvidence {
  /** The types of the clauses that the personality tried. The last is the one that matched. */
  tried: readonly string[];
  /** What debug information says of the handler's first call or, if it was never entered, of the pad. */
  entry: readonly Frame[];
  wasEntered: boolean;
  way: Way;
}

/** A try block that a macro makes has the line of that macro, and so has the call inside it. */
function isInMacro(machine: MachineFrame, entry: readonly Frame[], code: Code): boolean {
  const depth = ownerOf(machine, entry);
  const lines = [machine.stack[depth]?.line, entry.at(depth - outermostDepth(machine) - 1)?.line];
  const macros = code.sources.functionAt(machine.stack, depth)?.macros ?? [];
  return macros.some((macro) => lines.every((line) => covers(macro, line)));
}

/** The innermost source frame whose call is inside a macro in which the handler begins too. */
function innermostInMacro(machine: MachineFrame, way: Way, { sources }: Code): number | undefined {
  return depthsOf(machine).find((depth) => {
    const lines = [machine.stack[depth]?.line, linesAlong(way, machine, depth)[0]];
    const macros = sources.functionAt(machine.stack, depth)?.macros ?? [];
    return macros.some((macro) => lines.every((line) => covers(macro, line)));
  });
}

export function findClause(
  machine: MachineFrame,
  { tried, entry, wasEntered, way }: HandlerEvidence,
  code: Code,
): Pick<Step, 'depth' | 'clause' | 'clauseType' | 'inferred'> {
  const hasLine = machine.frames[0]?.line !== undefined;
  const [best, ...rivals] = hasLine
    ? [pair(tried, writtenClauses(machine, code))]
    : pairWithoutLine(machine, tried, way, code);
  const clause = best?.clause;
  const isExact = best?.cost === 0 && rivals.every((rival) => rival.clause?.line === clause?.line);
  const clauseType = tried.at(-1);
  const depth = ownerOf(machine, entry);
  const said = placeIn(machine, entry, depth);
  const isHidden = wasEntered && isInMacro(machine, entry, code) && !(isExact && clause?.block.lastLine === said.line);
  // Where the source does not explain all the clauses that were tried, a macro may hold the one that matched.
  const macroDepth = isHidden || (clause && isExact) ? undefined : innermostInMacro(machine, way, code);
  if (macroDepth !== undefined)
    return { depth: macroDepth, clause: machine.stack[macroDepth], clauseType, inferred: true };
  if (!clause || isHidden) {
    const isSure = isHidden || (said.line === undefined && machine.frames.length === 1);
    return { depth, clause: said, clauseType, inferred: isSure ? undefined : true };
  }
  const isSure = isExact || (clause.depth === depth && clause.line === said.line);
  return {
    depth: clause.depth,
    clause: { ...machine.stack[clause.depth], line: clause.line, offset: said.offset },
    clauseType,
    inferred: isSure ? undefined : true,
  };
}

/** The source frames of a machine frame that the source shows to be inside a try block. */
export function depthsInTry(machine: MachineFrame, code: Code): number[] {
  return writtenClauses(machine, code).flatMap(({ depth, isDoubtful }) => (isDoubtful ? [] : depth));
}
