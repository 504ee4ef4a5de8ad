// A scope guard is a local whose destructor pops the cleanup stack, as the tracers of function entry and exit do.
import type { Place } from '../graph/graph';
import { forgetLevel } from './cleanup-stack';
import { isItem } from './state';
import type { Step } from './step';

/** Runs the destructors of the guards among variables that go out of scope. */
export function endGuards(step: Step, places: readonly Place[]): void {
  const { state } = step;
  for (const guard of places.filter(({ isScopeGuard }) => isScopeGuard)) {
    const own = state.level.filter(isItem).findLast(({ place }) => place === guard);
    const resource = state.resourceIn(guard);
    if (resource) state.update(resource, { status: 'foreign', unconfirmed: [] });
    // Only the guard's own item is removed. Anything above it is a mistake, and stays on the stack to be reported.
    if (own) state.stack = state.stack.filter((entry) => entry !== own);
    else forgetLevel(step);
  }
}
