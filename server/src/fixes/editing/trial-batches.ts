// A trial costs as much as its function, so where one function has many faults, their fixes are tried together.
// Pushes and pops that keep the stack in order together also do so alone, so each fix stands by itself too.
import { remember } from '../../../../common/remember';
import type { RuleContext } from '../../diagnostics/context';
import type { Fix } from '../../diagnostics/diagnostic';
import type { Span } from '../../syntax/model';
import type { Proposal, Target } from './proposal';
import { candidatesFor, combinedEdits, firstThatWorks, inFile, tryTogether, type Candidate } from './trial';

/** Up to this many faults of one rule in one function are tried one by one. */
const MAX_TRIED_ALONE = 24;
/**
 * The limit of trials for a function with more faults. One that they do not reach gets its fix once others are mended.
 */
const MAX_TRIALS = 48;

export interface FixRequest {
  readonly target: Target;
  proposals(): Iterable<Proposal | undefined>;
}

/**
 * Returns a function that gives the fix for each request.
 * `requests` are in source order, and none is tried until a fix is asked for.
 */
export function fixerFor(
  context: RuleContext,
  requests: readonly FixRequest[],
): (request: FixRequest) => Fix | undefined {
  if (requests.length <= MAX_TRIED_ALONE)
    return (request) => firstThatWorks(context, request.target, request.proposals());
  let fixes: Map<FixRequest, Fix> | undefined;
  return (request) => (fixes ??= tryInBatches(context, requests)).get(request);
}

interface Entry extends Candidate {
  readonly request: FixRequest;
  readonly reach: Span;
}

function tryInBatches(context: RuleContext, requests: readonly FixRequest[]): Map<FixRequest, Fix> {
  const fixes = new Map<FixRequest, Fix>();
  const untried = new Map<FixRequest, Iterator<Candidate, void>>();
  let trialsLeft = MAX_TRIALS;

  const tryOrHalve = (batch: readonly Entry[]): void => {
    if (trialsLeft-- <= 0) return;
    const results = tryTogether(context, batch);
    if (!results && batch.length > 1) {
      tryOrHalve(batch.slice(0, batch.length >> 1));
      tryOrHalve(batch.slice(batch.length >> 1));
      return;
    }
    const safe = batch.filter((_, index) => results?.[index] && results[index].doubt === undefined);
    const together = { edits: inFile(context, combinedEdits(safe)), count: safe.length };
    batch.forEach((entry, index) => {
      const fix = results?.[index];
      if (fix) fixes.set(entry.request, fix.doubt === undefined ? { ...fix, together } : fix);
    });
  };

  while (trialsLeft > 0) {
    const batch: Entry[] = [];
    for (const request of requests.filter((each) => !fixes.has(each))) {
      const candidates = remember(untried, request, () => candidatesFor(request.target, request.proposals()));
      const entry = nextThatFits(request, candidates, batch);
      if (entry) batch.push(entry);
    }
    if (batch.length === 0) break;
    tryOrHalve(batch);
  }
  return fixes;
}

function nextThatFits(
  request: FixRequest,
  candidates: Iterator<Candidate, void>,
  batch: readonly Entry[],
): Entry | undefined {
  for (let next = candidates.next(); !next.done; next = candidates.next()) {
    const { edits } = next.value;
    const reach = {
      start: Math.min(...edits.map(({ start }) => start)),
      end: Math.max(...edits.map(({ end }) => end)),
    };
    const entry = { ...next.value, request, reach };
    if (batch.every((earlier) => !clash(earlier, entry))) return entry;
  }
  return undefined;
}

/** Whether two change the same text, or one's item would be popped from under the other's. */
function clash(earlier: Entry, later: Entry): boolean {
  const [a, b] = [earlier.reach, later.reach];
  if (a.end < b.start || b.end < a.start) return false;
  const isPair = ({ proposal }: Entry): boolean => proposal.audit !== undefined;
  const crosses = isPair(earlier) && isPair(later) && (a.start >= b.start || a.end < b.end);
  return crosses || earlier.edits.some((x) => later.edits.some((y) => x.start < y.end && y.start < x.end));
}
