// Questions about what happens at a site. They see through macros, which its label does not.
import { looksLike } from '../../platform/guesses';
import type { Site } from './graph';

/** Empty if the site is not a call. A direct push or pop does not count as one. */
export function calleeNameAt({ operation }: Site): string {
  return operation?.kind === 'call' ? operation.callee.name : '';
}

export function isAllocation({ operation }: Site): boolean {
  return operation?.kind === 'allocate';
}

/** Whether pushing is all that the call is for, unlike that of an `LC` function. */
export function isPlainPush(site: Site): boolean {
  return site.operation?.kind === 'push' || looksLike.push(calleeNameAt(site));
}

/** Whether it is `CleanupStack::Pop`, which hands its items back to the function. */
export function isPlainPop({ operation }: Site): boolean {
  return operation?.kind === 'pop' && !operation.destroys;
}

export function isPopAndDestroy({ operation }: Site): boolean {
  return operation?.kind === 'pop' && operation.destroys;
}

/** Whether it lies under every `if` and `switch` that the other site does. */
export function liesUnderGuardsOf(site: Site, other: Site): boolean {
  return other.guards.every((guard, depth) => guard === site.guards[depth]);
}
