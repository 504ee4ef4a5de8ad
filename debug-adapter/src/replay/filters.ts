import type { Unwind } from '../trace/model';

export interface ExceptionFilter {
  id: string;
  label: string;
  description: string;
  enabledByDefault: boolean;
  matches(unwind: Unwind): boolean;
}

export function isFatal({ route }: Unwind): boolean {
  return route.outcome === 'uncaught' || route.outcome === 'terminated';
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
    id: 'uncaught',
    label: 'Uncaught',
    description: 'Stop at the throw of an exception that has no handler, or that meets a noexcept border.',
    enabledByDefault: true,
    matches: isFatal,
  },
];
