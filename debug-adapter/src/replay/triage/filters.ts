import { UserError } from '../../../../common/errors';
import type { Route, Trace } from '../../trace/model';
import { failuresOf } from './failures';
import { isCrash, isFatal } from './fatal';
import { byRoute } from '../facts/by-route';

export interface ExceptionFilter {
  id: string;
  label: string;
  description: string;
  enabledByDefault: boolean;
  /** Gives a function that says whether the filter stops at the unwind with a given id. */
  within(trace: Trace): (id: number) => boolean;
}

function ofRoutes(accepts: (route: Route) => boolean): ExceptionFilter['within'] {
  return (trace) => byRoute(trace, accepts);
}

function skipsDestructors(route: Route): boolean {
  if (route.kind === 'thread-exit') return route.steps.length === 0;
  if (isCrash(route) || route.kind === 'snapshot') return false;
  return isFatal({ route }) || route.outcome === 'ended';
}

export const exceptionFilters: readonly ExceptionFilter[] = [
  {
    id: 'throw',
    label: 'Throws',
    description: 'Stop at every throw and rethrow.',
    enabledByDefault: true,
    within: ofRoutes(({ kind }) => kind === 'throw' || kind === 'rethrow'),
  },
  {
    id: 'leave',
    label: 'Leaves',
    description: 'Stop at every leave.',
    enabledByDefault: true,
    within: ofRoutes(({ kind }) => kind === 'leave'),
  },
  {
    id: 'panic',
    label: 'Panics and faults',
    description: 'Stop at every panic and fault.',
    enabledByDefault: true,
    within: ofRoutes(isCrash),
  },
  {
    id: 'thread-exit',
    label: 'Thread exits',
    description: 'Stop where a thread exits or is cancelled.',
    enabledByDefault: false,
    within: ofRoutes(({ kind }) => kind === 'thread-exit'),
  },
  {
    id: 'uncaught',
    label: 'Uncaught',
    description: 'Stop at the throw of an exception that has no handler, or that meets a noexcept border.',
    enabledByDefault: true,
    within: ofRoutes((route) => isFatal({ route }) && !isCrash(route)),
  },
  {
    id: 'failure',
    label: 'Causes of a failure',
    description: 'Stop at what ended a process. If nothing is known to have, stop at the unwinds that are suspected.',
    enabledByDefault: false,
    within: (trace) => (id) => failuresOf(trace).has(id),
  },
  {
    id: 'skipped-destructors',
    label: 'Skipped destructors',
    description: 'Stop where an exception, a leave or a thread exit abandons frames without cleaning them up.',
    enabledByDefault: false,
    within: ofRoutes(skipsDestructors),
  },
  {
    id: 'leak',
    label: 'Leaks',
    description: 'Stop at each unwind that lost memory or a handle.',
    enabledByDefault: false,
    within: (trace) => (id) => trace.leaks().has(id),
  },
];

export function filterNamed(name: string): ExceptionFilter {
  const filter = exceptionFilters.find(({ id }) => id === name);
  if (filter) return filter;
  throw new UserError(`there is no filter "${name}": use ${exceptionFilters.map(({ id }) => id).join(', ')}`);
}
