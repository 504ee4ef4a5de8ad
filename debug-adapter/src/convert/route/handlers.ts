/**
 * Finds the catch clause that ran. Debug information cannot: clang gives a handler the line at which its try block
 * ends, and g++ merges clauses that do the same. But the exception table lists the clauses that were tried, and the
 * source shows where each of them stands. Only where the source leaves a choice does debug information make it.
 */
import type { Way } from '../../symbols/pads/way';
import type { Frame, Step } from '../../trace/model';
import { covers, type Lines } from '../../symbols/source/conditionals';
import type { TryBlock } from '../../symbols/source/outline';
import { depthsOf, outermostDepth, ownerOf, placeIn, type Code, type MachineFrame } from './machine-frames';
import { isFarFetched, pairingsOf, type Pairing, type WrittenClause } from './clause-pairing';

/**
 * The clauses around a machine frame's call, in the order in which the personality tries them.
 * `innerBlocks` are the try blocks of its innermost source frame, where that has no line to tell them by.
 */
function writtenClauses(machine: MachineFrame, { sources }: Code, innerBlocks?: readonly TryBlock[]): WrittenClause[] {
  return depthsOf(machine).flatMap((depth) => {
    const line = machine.stack[depth]?.line;
    const around = sources.functionAt(machine.stack, depth)?.tries.filter((block) => covers(block, line)) ?? [];
    return ((depth === machine.depth ? innerBlocks : undefined) ?? around).flatMap((block) => {
      const mayBeOutside = line !== undefined && block.sharedLines.includes(line);
      return block.clauses.map((clause) => {
        const mayBeOff = clause.branch !== undefined && !covers(clause.branch, line ?? block.line);
        return { ...clause, depth, block, isDoubtful: mayBeOutside || mayBeOff || clause.macro === 'possible' };
      });
    });
  });
}

const speaksFor = (clause: WrittenClause, line: number | undefined): boolean =>
  covers(clause, line) || line === clause.block.lastLine;

const isSamePlace = (one: Pairing, other: Pairing): boolean =>
  one.clause?.line === other.clause?.line && one.clause?.depth === other.clause?.depth;

const lineIn = (machine: MachineFrame, frames: readonly Frame[], depth: number): number | undefined =>
  frames.at(depth - outermostDepth(machine) - 1)?.line;

/** The lines that debug information gives the pad and the start of the handler, in the source frame at a depth. */
function linesAlong({ instructions }: Way, machine: MachineFrame, depth: number): number[] {
  return [...(instructions.at(-1)?.sequel ?? []), ...instructions.toReversed()].flatMap(({ frames }) =>
    ownerOf(machine, frames) <= depth ? (lineIn(machine, frames, depth) ?? []) : [],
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
  const pairings = [...nests, []].flatMap((blocks) => pairingsOf(tried, writtenClauses(machine, code, blocks)));
  const best = pairings.filter((pairing) => pairings.every((other) => pairing.cost <= other.cost));
  const hintsBefore = ({ clause }: Pairing): number => {
    const hints = clause ? linesAlong(way, machine, clause.depth) : [];
    const index = hints.findIndex((line) => clause && speaksFor(clause, line));
    return index < 0 ? way.instructions.length + hints.length : index;
  };
  return best.sort((a, b) => hintsBefore(a) - hintsBefore(b));
}

/** The best pairing first, and then the others that the source allows. */
function pairWithLine(machine: MachineFrame, tried: readonly string[], code: Code): Pairing[] {
  return pairingsOf(tried, writtenClauses(machine, code)).filter(({ isWhole }, index) => index === 0 || isWhole);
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
  const lines = [machine.stack[depth]?.line, lineIn(machine, entry, depth)];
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

/** The one choice that the handler's own code has a line of. Its entry counts first, and then what follows that. */
function singledOut(
  machine: MachineFrame,
  choices: readonly Pairing[],
  { entry, way }: HandlerEvidence,
): Pairing | undefined {
  for (const frames of [entry, ...(way.instructions.at(-1)?.sequel ?? []).map((next) => next.frames)]) {
    const [first, ...others] = choices.filter((choice) => {
      const { clause } = choice;
      if (!clause || ownerOf(machine, frames) > clause.depth) return false;
      const line = lineIn(machine, frames, clause.depth);
      return isFarFetched(choice, choices[0] ?? choice) ? line === clause.line : speaksFor(clause, line);
    });
    if (first && others.every((other) => isSamePlace(first, other))) return first;
  }
  return undefined;
}

/** Merged handlers have the lines of either. In two branches of an `#if`, a line still shows which was compiled. */
function mayBeMerged({ clause: one }: Pairing, { clause: other }: Pairing): boolean {
  const follows = (first?: Lines, next?: Lines): boolean => first !== undefined && first.lastLine === next?.line;
  return one?.body === other?.body && !follows(one?.branch, other?.branch) && !follows(other?.branch, one?.branch);
}

/** A handler that begins at a macro inside the clause's own try block belongs to a try block that macros hide. */
function beginsInside({ block }: WrittenClause, said: Frame, { sources }: Code): boolean {
  const isInside = said.line !== undefined && block.line < said.line && said.line < block.lastLine;
  return isInside && /^[\s}]*[A-Z][A-Z\d_]+\b/.test(sources.lineAt(said) ?? '');
}

export function findClause(
  machine: MachineFrame,
  evidence: HandlerEvidence,
  code: Code,
): Pick<Step, 'depth' | 'clause' | 'clauseType' | 'inferred'> {
  const { tried, entry, wasEntered, way } = evidence;
  const hasLine = machine.frames[0]?.line !== undefined;
  const choices = hasLine ? pairWithLine(machine, tried, code) : pairWithoutLine(machine, tried, way, code);
  const [best] = choices;
  const isOnlyChoice = best !== undefined && choices.every((other) => isSamePlace(best, other));
  const confirmed = hasLine && wasEntered ? singledOut(machine, choices, evidence) : undefined;
  const chosen = confirmed ?? best;
  const clause = chosen?.clause;
  const clauseType = tried.at(-1);
  const depth = ownerOf(machine, entry);
  const said = placeIn(machine, entry, depth);
  const isExact = chosen?.cost === 0 && (hasLine || isOnlyChoice);
  const isHidden = wasEntered && isInMacro(machine, entry, code) && !(isExact && clause?.block.lastLine === said.line);
  // Where the source does not explain all the clauses that were tried, a macro may hold the one that matched.
  const isExplained = isExact || (chosen?.isWhole === true && singledOut(machine, choices, evidence) === chosen);
  const macroDepth = isHidden || (clause && isExplained) ? undefined : innermostInMacro(machine, way, code);
  if (macroDepth !== undefined)
    return { depth: macroDepth, clause: machine.stack[macroDepth], clauseType, inferred: true };
  if (!clause || isHidden || (wasEntered && !confirmed && clause.depth === depth && beginsInside(clause, said, code))) {
    const isSure = isHidden || (said.line === undefined && machine.frames.length === 1);
    return { depth, clause: said, clauseType, inferred: isSure ? undefined : true };
  }
  const isSure = isOnlyChoice
    ? best.cost === 0 || (confirmed !== undefined && (best.isWhole || clause.line === said.line))
    : confirmed?.isWhole && choices.every((other) => isSamePlace(confirmed, other) || !mayBeMerged(confirmed, other));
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
