// Trying a fix before it is offered: the function is analysed again with the edits made.
import type { RuleContext, Trial } from '../../diagnostics/context';
import type { Fix } from '../../diagnostics/diagnostic';
import type { Analysis } from '../../flow/analyse';
import { normalized, overlap, type Edit } from '../../syntax/edits';
import { contains, type FunctionModel, type Span } from '../../syntax/model';
import type { Proposal, Target } from './proposal';

/** Once a fix for review has been found, this many more proposals are tried in the hope of a safe one. */
const MAX_TRIES_FOR_SAFETY = 4;

export interface Candidate {
  readonly target: Target;
  readonly proposal: Proposal;
  /** The proposal's edits, which are known here to exist. */
  readonly edits: readonly Edit[];
}

/**
 * Returns the first proposal that mends the fault and brings no other. If that one needs review, a safe one among the
 * next few is preferred.
 */
export function firstThatWorks(
  context: RuleContext,
  target: Target,
  proposals: Iterable<Proposal | undefined>,
): Fix | undefined {
  let forReview: Fix | undefined;
  let triesLeft = MAX_TRIES_FOR_SAFETY;
  for (const candidate of candidatesFor(target, proposals)) {
    if (forReview && candidate.proposal.doubt !== undefined) continue;
    const [fix] = tryTogether(context, [candidate]) ?? [];
    if (fix && fix.doubt === undefined) return fix;
    if (forReview ? --triesLeft === 0 : fix && candidate.proposal.doubt !== undefined) return forReview ?? fix;
    forReview ??= fix;
  }
  return forReview;
}

/** The proposals that could be placed, each once. */
export function* candidatesFor(target: Target, proposals: Iterable<Proposal | undefined>): Generator<Candidate, void> {
  const seen = new Set<string>();
  for (const proposal of proposals) {
    if (!proposal?.edits || overlap(proposal.edits)) continue;
    const key = JSON.stringify(normalized(proposal.edits));
    if (!seen.has(key)) yield { target, proposal, edits: proposal.edits };
    seen.add(key);
  }
}

/**
 * Tries candidates for the faults of one rule, all at once. Undefined if some fault stays or another appears. Otherwise
 * each has its fix, unless its audit rules that out.
 */
export function tryTogether(context: RuleContext, candidates: readonly Candidate[]): (Fix | undefined)[] | undefined {
  const rule = candidates[0]?.target.rule ?? '';
  const edits = combinedEdits(candidates);
  if (edits.some((edit) => cutsIntoMacro(context.analysis.model, edit))) return undefined;
  const before = context.tryEdits([], rule);
  const after = before && context.tryEdits(normalized(edits), rule);
  if (!before || !after || !improves(before, after, candidates)) return undefined;

  const { analysis } = after;
  const written = spansWritten(edits, context.analysis.model.start);
  return candidates.map(({ proposal, edits: own }) => {
    const spans = own.flatMap((edit) => written.get(edit) ?? []);
    const objection = proposal.audit?.({ analysis, isAdded: (span) => spans.some((added) => contains(added, span)) });
    if (objection?.isCertain) return undefined;
    return {
      title: proposal.title,
      doubt: objection?.reason ?? proposal.doubt ?? doubtOfCoverage(analysis),
      edits: inFile(context, own),
    };
  });
}

/** A macro may quote an argument, or use it twice or never, so its use is moved or wrapped whole, or left alone. */
function cutsIntoMacro({ macroUses }: FunctionModel, edit: Edit): boolean {
  return macroUses.some(({ start, end }) => [edit.start, edit.end].some((offset) => start < offset && offset < end));
}

/** What keeps a trial from showing that a fix holds for the whole function. */
function doubtOfCoverage({ model, exits, isStackCertain }: Analysis): string | undefined {
  if (model.assumedBuilds.length > 0) return 'an `#if` cuts through a statement, and only one side of it was read';
  if (exits.length === 0) return 'no path was followed to the end of the function';
  return isStackCertain ? undefined : 'the cleanup stack could not be followed on every path';
}

export function inFile({ path }: RuleContext, edits: readonly Edit[]): Fix['edits'] {
  return normalized(edits).map((edit) => ({ ...edit, file: path }));
}

/**
 * Merges the candidates' edits in the order of the text. What is pushed later is popped sooner, so at one offset the
 * later candidate's text comes first. Braces that several add around one statement are added once, outside all the
 * rest.
 */
export function combinedEdits(candidates: readonly Candidate[]): Edit[] {
  const all = candidates.toReversed().flatMap(({ edits }) => edits);
  const braceAt = ({ start, text }: Edit): string | undefined =>
    /^\s*[{}]\s*$/.test(text) ? `${start}${text.trim()}` : undefined;
  const kept = new Map<string | undefined, Edit>();
  for (const edit of all) if (edit.text.includes('}') || !kept.has(braceAt(edit))) kept.set(braceAt(edit), edit);
  return all
    .filter((edit) => candidates.length === 1 || braceAt(edit) === undefined || kept.get(braceAt(edit)) === edit)
    .sort((a, b) => a.start - b.start || a.end - b.end);
}

/** Where the text of each edit ends up in a trial, whose offsets count from the start of the function. */
function spansWritten(edits: readonly Edit[], functionStart: number): Map<Edit, Span> {
  let shift = -functionStart;
  return new Map(
    edits.map((edit) => {
      const start = edit.start + shift;
      shift += edit.text.length - (edit.end - edit.start);
      return [edit, { start, end: start + edit.text.length }];
    }),
  );
}

function improves(before: Trial, after: Trial, candidates: readonly Candidate[]): boolean {
  const allowed = new Map<string, number>();
  const count = (diagnostics: readonly Target[], by: number): void => {
    for (const { rule, subject } of diagnostics)
      allowed.set(`${rule} ${subject}`, (allowed.get(`${rule} ${subject}`) ?? 0) + by);
  };
  count(before.diagnostics, 1);
  count(
    candidates.map(({ target }) => target),
    -1,
  );
  count(after.diagnostics, -1);
  const losesTrack = before.analysis.isStackCertain && !after.analysis.isStackCertain;
  return !losesTrack && [...allowed.values()].every((left) => left >= 0);
}
