import type { Fix, RuleContext, Trial } from '../rule';
import { normalized, overlap, type Edit } from './edits';

export interface Proposal {
  readonly title: string;
  /** Why it would need review, even if it passes its trial. */
  readonly doubt?: string;
  /** Absent if the edits could not be placed. */
  readonly edits: readonly Edit[] | undefined;
}

/** The fault that a fix is for. */
export interface Target {
  readonly rule: string;
  readonly subject: string;
}

/**
 * The first proposal that mends the fault and brings no other. Each is judged by analysing the function again with its
 * edits made, so a fix is never offered on the strength of its author's reasoning alone.
 */
export function firstThatWorks(
  context: RuleContext,
  target: Target,
  proposals: Iterable<Proposal | undefined>,
): Fix | undefined {
  const before = context.tryEdits([], target.rule);
  if (!before) return undefined;
  const tried = new Set<string>();
  for (const proposal of proposals) {
    if (!proposal?.edits || overlap(proposal.edits)) continue;
    const edits = normalized(proposal.edits);
    const key = JSON.stringify(edits);
    if (tried.has(key)) continue;
    tried.add(key);
    const after = context.tryEdits(edits, target.rule);
    if (!after || !improves(before, after, target)) continue;
    // Where the cleanup stack could not be followed, the trial shows less.
    const isProven = after.analysis.exits.length > 0 && after.analysis.isStackCertain;
    return {
      title: proposal.title,
      doubt: proposal.doubt ?? (isProven ? undefined : 'the cleanup stack could not be followed on every path'),
      edits: edits.map((edit) => ({ ...edit, file: context.path })),
    };
  }
  return undefined;
}

function improves(before: Trial, after: Trial, target: Target): boolean {
  const count = ({ faults }: Trial, { rule, subject }: Target): number =>
    faults.filter((fault) => fault.rule === rule && fault.subject === subject).length;
  const losesTrack = before.analysis.isStackCertain && !after.analysis.isStackCertain;
  return (
    !losesTrack &&
    count(after, target) < count(before, target) &&
    after.faults.every((fault) => count(after, fault) <= count(before, fault))
  );
}
