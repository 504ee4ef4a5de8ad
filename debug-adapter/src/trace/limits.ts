/** What a trace can hold. The writer keeps within these, so a reader may refuse a file that does not. */
import type { Route } from './model';

export const deepestStack = 100_000;
/** Unpacked. A page holds whole rows, so this also bounds a row. */
export const largestPage = 64 << 20;
export const mostRowsInPage = 1 << 16;

export const stackLimit = `the limit of ${deepestStack.toLocaleString('en')} frames`;
export const rowLimit = `the limit of ${mostRowsInPage.toLocaleString('en')} rows`;
export const pageLimit = `the limit of ${largestPage >> 20} MiB`;

/** Keeps the innermost frames. All steps go, since those that remain would stop short of the handler. */
export function cutRoute(route: Route): Route {
  const folds = route.folds ?? [];
  const kept = folds.filter(({ depth }) => depth < deepestStack);
  const omitted = folds.slice(kept.length).reduce((sum, fold) => sum + fold.omitted, route.stack.length - deepestStack);
  return {
    ...route,
    stack: route.stack.slice(0, deepestStack),
    steps: [],
    folds: [...kept, { depth: deepestStack, omitted, period: 0 }],
  };
}
