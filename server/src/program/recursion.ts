import { isDeepStrictEqual } from 'node:util';
import type { Summary } from '../domain/summary';
import type { FunctionId } from '../semantics/names';

/** The summaries of recursive functions may never converge, so those of the last round are taken as they are. */
const MAX_ROUNDS = 6;

export type Summaries = ReadonlyMap<FunctionId, Summary | undefined>;

interface Member {
  readonly id: FunctionId;
  readonly callees: readonly FunctionId[];
  summarize(supposed: Summaries): Summary | undefined;
}

/** Summarizes functions that call each other, starting from no summaries and repeating until none changes. */
export function summarizeTogether(members: readonly Member[]): Summaries {
  const summaries = new Map<FunctionId, Summary | undefined>(members.map(({ id }) => [id, undefined]));
  let stale = members;
  for (let round = 0; round < MAX_ROUNDS && stale.length > 0; round++) {
    // Each round sees only the one before it, so the result does not depend on the order of the members.
    const changed = new Map(
      stale
        .map((member) => [member.id, member.summarize(summaries)] as const)
        .filter(([id, summary]) => !isDeepStrictEqual(summary, summaries.get(id))),
    );
    for (const [id, summary] of changed) summaries.set(id, summary);
    stale = members.filter(({ callees }) => callees.some((callee) => changed.has(callee)));
  }
  return summaries;
}
