/** The one language of conditions, which filters, breakpoints, the console, the timeline and `show` share. */
import { UserError } from '../../../../common/errors';
import { errorName } from '../../../../common/error-codes';
import { baseName } from '../../../../common/paths';
import { outcomes, unwindKinds, type Route, type Thread, type Trace, type Unwind } from '../../trace/model';
import { siteOf } from '../../trace/own-code';
import { matches, matchesFrame, matchesName } from '../../trace/patterns';
import { handlerOf, describeType } from '../wording/unwinds';

type Tests<Subject> = Record<string, (value: string, subject: Subject) => boolean>;

const matchesAny = (value: string, ...names: (string | number | undefined)[]): boolean =>
  names.some((name) => name !== undefined && matches(value, String(name)));

/** The name of a leave's code. A Windows exception has the name of its code as its type. */
const codeName = ({ kind, code, type }: Route): string | undefined =>
  kind === 'leave' && code !== undefined ? errorName(code) : type;

const matchesCode = (value: string, route: Route): boolean =>
  route.code !== undefined && (Number(value) === route.code || matchesAny(value, codeName(route)));

const routeTests: Tests<Route> = {
  // A word with no key.
  '': (value, route) => matches(`*${value}*`, describeType(route)),
  type: (value, route) => (route.type === undefined ? matchesCode(value, route) : matchesName(value, route.type)),
  code: matchesCode,
  kind: (value, { kind }) => matches(value, kind),
  outcome: (value, { outcome }) => matches(value, outcome),
  caller: (value, { stack }) => stack.some((frame) => matchesFrame(value, frame)),
  site: (value, route) => matchesFrame(value, siteOf(route)),
  handler: (value, route) => matchesFrame(value, handlerOf(route) ?? {}),
};

const threadTests: Tests<Thread> = {
  thread: (value, { name, systemId, id }) => matchesAny(value, name, systemId, id),
  process: (value, { process: { pid, command } }) => matchesAny(value, pid, command[0], baseName(command[0] ?? '')),
};

const unwindTests: Tests<Unwind> = {
  message: (value, { message }) => message !== undefined && matches(`*${value}*`, message),
  coroutine: (value, { coroutine }) =>
    coroutine !== undefined && (matchesAny(value, coroutine.id) || matchesName(value, coroutine.name ?? '')),
};

export const queryKeys = [routeTests, threadTests, unwindTests].flatMap(Object.keys).filter(Boolean);
const choices: Record<string, readonly string[] | undefined> = { kind: unwindKinds, outcome: outcomes };

interface Term {
  key: string;
  value: string;
  excludes: boolean;
}

/** In three parts, so that a search can judge each route and thread once, and unpack an unwind only if it must. */
export interface Query {
  route: (route: Route) => boolean;
  thread: (thread: Thread) => boolean;
  unwind: ((unwind: Unwind) => boolean) | undefined;
}

/** A minus before a digit belongs to a leave code, and two colons to a C++ name. */
const termPattern = /(!|-(?!\d))?(?:([a-z]+)(?::(?!:)|==?)\s*)?(?:"([^"]*)"|([^\s,]*))/gi;

function termsOf(text: string): Term[] {
  if (text.split('"').length % 2 === 0) throw new UserError(`a quotation mark is not closed in ${text}`);
  const terms: Term[] = [];
  for (const match of text.matchAll(termPattern)) {
    const [whole, sign, named, quoted, plain] = match;
    if (whole === '') continue;
    const value = quoted ?? plain ?? '';
    // In `type:A,B` the second value has the key of the first.
    const previous = text[match.index - 1] === ',' && named === undefined ? terms.at(-1) : undefined;
    const key = named?.toLowerCase() ?? previous?.key ?? '';
    if (key !== '' && !queryKeys.includes(key))
      throw new UserError(`"${key}" is not a key of a condition: use ${queryKeys.join(', ')}`);
    if (value === '') throw new UserError(`"${whole}" needs a value`);
    if (quoted === undefined && /^([=<>|&]+|=)$/.test(value))
      throw new UserError(`a condition has no "${value}": write it as in type:std::* -message:timeout`);
    if (choices[key]?.some((choice) => matches(value, choice)) === false)
      throw new UserError(`"${value}" is no ${key}: use ${choices[key].join(', ')}`);
    terms.push({ key, value, excludes: sign !== undefined || (key !== '' && previous?.excludes === true) });
  }
  return terms;
}

/** Each key must match by one of its values, and no exclusion may. Gives nothing if no term is about this subject. */
function combine<Subject>(terms: readonly Term[], tests: Tests<Subject>): ((subject: Subject) => boolean) | undefined {
  const checks = Object.entries(tests).flatMap(([key, test]) =>
    [false, true].flatMap((excludes) => {
      const values = terms.filter((term) => term.key === key && term.excludes === excludes).map(({ value }) => value);
      return values.length > 0 ? (subject: Subject) => values.some((value) => test(value, subject)) !== excludes : [];
    }),
  );
  return checks.length > 0 ? (subject) => checks.every((check) => check(subject)) : undefined;
}

export function parseQuery(text = ''): Query {
  const terms = termsOf(text);
  const always = (): boolean => true;
  return {
    route: combine(terms, routeTests) ?? always,
    thread: combine(terms, threadTests) ?? always,
    unwind: combine(terms, unwindTests),
  };
}

/** Calls `judge` once for each route, and gives a function that looks its answer up by the id of an unwind. */
export function byRoute<T>(trace: Trace, judge: (route: Route) => T): (id: number) => T {
  const verdicts = trace.routes().map(judge);
  const { routes } = trace.index();
  return (id) => verdicts[routes[id - 1] ?? 0] as T;
}

export function matcher(trace: Trace, query: Query): (id: number) => boolean {
  const routeMatches = byRoute(trace, query.route);
  const threadMatches = trace.threads().map(query.thread);
  const { threads } = trace.index();
  return (id) =>
    routeMatches(id) && threadMatches[threads[id - 1] ?? 0] === true && (query.unwind?.(trace.unwind(id)) ?? true);
}

/** The ids of the unwinds that match, in order. */
export function select(trace: Trace, query: Query): Uint32Array {
  const isMatch = matcher(trace, query);
  const ids = new Uint32Array(trace.unwindCount);
  let count = 0;
  for (let id = 1; id <= trace.unwindCount; id++) if (isMatch(id)) ids[count++] = id;
  return ids.subarray(0, count);
}
