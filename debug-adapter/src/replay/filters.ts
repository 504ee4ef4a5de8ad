import type { Route, Unwind } from '../trace/model';

export interface ExceptionFilter {
  id: string;
  label: string;
  description: string;
  enabledByDefault: boolean;
  matches(unwind: Unwind): boolean;
}

function isCrash({ kind }: Route): boolean {
  return kind === 'panic' || kind === 'fault';
}

export function isFatal({ route }: Unwind): boolean {
  return (
    route.outcome === 'uncaught' || route.outcome === 'terminated' || (isCrash(route) && route.outcome !== 'caught')
  );
}

export const exceptionFilters: readonly ExceptionFilter[] = [
  {
    id: 'throw',
    label: 'Throws',
    description: 'Stop at every throw and rethrow.',
    enabledByDefault: true,
    matches: ({ route }) => route.kind === 'throw' || route.kind === 'rethrow',
  },
  {
    id: 'leave',
    label: 'Leaves',
    description: 'Stop at every leave.',
    enabledByDefault: true,
    matches: ({ route }) => route.kind === 'leave',
  },
  {
    id: 'panic',
    label: 'Panics and faults',
    description: 'Stop at every panic and fault.',
    enabledByDefault: true,
    matches: ({ route }) => isCrash(route),
  },
  {
    id: 'thread-exit',
    label: 'Thread exits',
    description: 'Stop where a thread exits or is cancelled.',
    enabledByDefault: false,
    matches: ({ route }) => route.kind === 'thread-exit',
  },
  {
    id: 'uncaught',
    label: 'Uncaught',
    description: 'Stop at the throw of an exception that has no handler, or that meets a noexcept border.',
    enabledByDefault: true,
    matches: (unwind) => isFatal(unwind) && !isCrash(unwind.route),
  },
];
