/** A rethrow, or a throw inside a handler, has an origin. That may have one too, so unwinds form chains. */
import { remember } from '../../../../common/remember';
import type { Trace, Unwind } from '../../trace/model';
import { isTestFramework } from '../../trace/own-code';

/** Each is indexed by the id of an unwind, and holds an id or 0. */
interface Chains {
  roots: Uint32Array;
  /** The last unwind that has this one as its origin. */
  lastSequels: Uint32Array;
}

const known = new WeakMap<Trace, Chains>();

function chainsOf(trace: Trace): Chains {
  return remember(known, trace, () => {
    const { origins } = trace.index();
    const [roots, lastSequels] = [new Uint32Array(origins.length + 1), new Uint32Array(origins.length + 1)];
    for (let id = 1; id <= origins.length; id++) {
      const origin = origins[id - 1];
      if (!origin) continue;
      roots[id] = roots[origin] || origin;
      lastSequels[origin] = id;
    }
    return { roots, lastSequels };
  });
}

/** The id of the throw with which an unwind's chain began. An unwind that has no origin has no root. */
export function rootOf(trace: Trace, id: number): number | undefined {
  return chainsOf(trace).roots[id] || undefined;
}

/** Whether `catch (...)` took it, and nothing was made of it afterwards. A test framework reports what it takes. */
export function isSwallowed(trace: Trace, { id, route, origin }: Unwind): boolean {
  const last = route.steps.at(-1);
  if (last?.clauseType !== '...' || route.outcome !== 'caught' || route.kind === 'thread-exit') return false;
  const firstThrow = route.kind === 'rethrow' ? (origin ?? id) : id;
  return (chainsOf(trace).lastSequels[firstThrow] ?? 0) <= id && !isTestFramework(route.stack[last.depth] ?? {});
}
