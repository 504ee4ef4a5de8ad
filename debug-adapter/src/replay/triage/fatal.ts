import type { Route, Unwind } from '../../trace/model';

export function isCrash({ kind }: Route): boolean {
  return kind === 'panic' || kind === 'fault';
}

export function isFatal({ route }: Pick<Unwind, 'route'>): boolean {
  return (
    route.outcome === 'uncaught' || route.outcome === 'terminated' || (isCrash(route) && route.outcome !== 'caught')
  );
}
