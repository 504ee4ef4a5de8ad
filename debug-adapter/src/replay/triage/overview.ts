/** Many unwinds in a few rows: those that share a type, a throw site and a handler are one group. */
import { countWhile } from '../../../../common/search';
import type { Frame, Outcome, Route, Trace, UnwindKind } from '../../trace/model';
import { failuresOf, type Blame } from './failures';
import { siteOf } from '../../trace/own-code';
import { byRoute } from '../query/query';
import { frameName, handlerOf, headline, describeOutcome, placeName } from '../wording/unwinds';

export interface Place {
  name: string;
  /** As in "store.cpp:12". */
  label: string;
  file?: string;
  line?: number;
}

export interface Group {
  key: string;
  title: string;
  kind: UnwindKind;
  outcome: Outcome;
  /** The outcome in words. */
  ending: string;
  site: Place;
  handler?: Place;
  count: number;
  /** The id of the one to look at: that which is blamed, or else the first. */
  sample: number;
  /** That of the sample. */
  message?: string;
  blame?: Blame;
}

export interface Overview {
  total: number;
  selected: number;
  /** Those that are blamed come first, and then the most frequent. */
  groups: Group[];
}

export function toPlace(frame: Frame): Place {
  return { name: frameName(frame), label: placeName(frame), file: frame.file, line: frame.line };
}

/** The instances of a template share a line, so they count as one place. */
function placeKey({ file, line, function: name, module, offset }: Frame): unknown {
  return file === undefined ? (name ?? [module, offset]) : [file, line];
}

/** The group of a route, with nothing in it yet. */
export function emptyGroup(route: Route): Group {
  const { kind, type, code, cause, outcome } = route;
  const landing = handlerOf(route);
  const [title, site, handler] = [headline({ route }), toPlace(siteOf(route)), landing && toPlace(landing)];
  const places = [siteOf(route), landing].map((frame) => frame && placeKey(frame));
  const key = JSON.stringify([kind, type, code, cause, outcome, places]);
  return { key, title, kind, outcome, ending: describeOutcome(route), site, handler, count: 0, sample: 0 };
}

function includes(sortedIds: Uint32Array, id: number): boolean {
  return sortedIds[countWhile(sortedIds.length, (index) => (sortedIds[index] ?? 0) < id)] === id;
}

export function overviewOf(trace: Trace, ids: Uint32Array): Overview {
  const groups = new Map<string, Group>();
  const groupOf = byRoute(trace, (route) => {
    const empty = emptyGroup(route);
    const group = groups.get(empty.key) ?? empty;
    groups.set(group.key, group);
    return group;
  });
  for (const id of ids) {
    const group = groupOf(id);
    if (group.count++ === 0) group.sample = id;
  }
  const blamed = new Set<Group>();
  for (const [id, blame] of failuresOf(trace)) {
    if (includes(ids, id) && !blamed.has(groupOf(id))) blamed.add(Object.assign(groupOf(id), { sample: id, blame }));
  }
  const others = [...groups.values()].filter((group) => group.count > 0 && !blamed.has(group));
  const ordered = [...blamed, ...others.sort((a, b) => b.count - a.count || a.sample - b.sample)];
  // In the order of the file, so that no page is unpacked twice.
  for (const group of ordered.toSorted((a, b) => a.sample - b.sample))
    group.message = trace.unwind(group.sample).message;
  return { total: trace.unwindCount, selected: ids.length, groups: ordered };
}
