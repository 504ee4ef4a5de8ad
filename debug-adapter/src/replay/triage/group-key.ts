import type { Frame, Route } from '../../trace/model';
import { siteOf } from '../../trace/own-code';
import { handlerOf } from '../wording/unwinds';

/** The instances of a template share a line, so they count as one place. */
function placeKey({ file, line, function: name, module, offset }: Frame): unknown {
  return file === undefined ? (name ?? [module, offset]) : [file, line];
}

/** Routes that share a type, a throw site and a handler have the same key. */
export function groupKey(route: Route): string {
  const { kind, type, code, cause, outcome } = route;
  const places = [siteOf(route), handlerOf(route)].map((frame) => frame && placeKey(frame));
  return JSON.stringify([kind, type, code, cause, outcome, places]);
}
