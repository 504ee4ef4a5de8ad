// The exceptions that reach a place which they must not pass, and the one finding that is made for each such place.
import { groupsOf } from '../../../common/groups';
import { keyOf, type BorderKind, type Outcome } from '../domain/outcomes';
import { commonBuilds } from '../domain/summary';
import { isParameter, sourcesOf } from '../domain/terms';
import { firstThrow, remotenessOf, sourceOf, type Throw } from '../flow/graph/exceptions';
import type { Border, Site } from '../flow/graph/graph';
import { UNKNOWN_TYPE } from '../flow/graph/handlers';
import { targetsOf, type Link } from '../program/call-graph';
import { qualifiedName, type Span } from '../syntax/model';
import type { RuleContext } from './context';
import type { Diagnostic, Origin, Related } from './diagnostic';
import { at } from './paths';
import { describeType, throwPaths } from './throws';
import { capitalized } from './wording';

/** A border that more throws reach has too many causes to share them all with another. */
const MAX_TRACED = 8;

export interface Escape {
  readonly span: Span;
  readonly throws: readonly Throw[];
  /** The steps that come before those of the exceptions. */
  readonly lead?: readonly Related[];
  readonly subject?: string;
}

/** `describe` is given the types of the exceptions. Those for which no caller gives the values are left out. */
export function reportEscape(context: RuleContext, escape: Escape, describe: (types: string) => string): Diagnostic[] {
  const { span, lead = [], subject = span === context.analysis.model.nameSpan ? '' : 'lambda' } = escape;
  const isOpen = (throws: readonly Throw[]): boolean => !context.isRuledOutByCallers(throws);
  const counted = escape.throws.filter((thrown) => !context.isOfTriedCode(thrown));
  const throws = groupsOf(counted, ({ type }) => type)
    .filter(isOpen)
    .flatMap((alike) => (alike.length > 1 ? alike.filter((thrown) => isOpen([thrown])) : alike))
    .sort((a, b) => remotenessOf(a) - remotenessOf(b));
  const [first, ...others] = [...new Set(throws.map(({ type }) => type))]
    .sort((a, b) => Number(a === UNKNOWN_TYPE) - Number(b === UNKNOWN_TYPE))
    .map((type) => describeType(type, context.names));
  if (!first) return [];
  const types = others.length > 1 ? `${first} and ${others.length} other types` : [first, ...others].join(' or ');
  return [
    {
      span,
      subject,
      message: capitalized(describe(types)),
      related: [...lead, ...throwPaths(context, throws)],
      builds: commonBuilds(throws.map(({ node }) => node.site.builds)),
      // What is about a variable or a callback needs a mend of its own.
      origin: subject === '' || subject === 'lambda' ? originOf(context, throws) : undefined,
      causes: groupsOf(throws, ({ node }) => node.site.span.start).map(([{ node }]) => node.site.span),
    },
  ];
}

function originOf(context: RuleContext, throws: readonly Throw[]): Origin | undefined {
  if (throws.length > MAX_TRACED) return undefined;
  const ends = throws.flatMap((thrown): Origin | [] => {
    const end = decidingLink(context, thrown);
    if (!end || end.file === context.path) return [];
    return {
      file: end.file,
      span: end.site.span,
      type: thrown.type,
      key: `${end.file} ${end.site.span.start} ${thrown.type}`,
    };
  });
  const [first] = ends.sort((a, b) => (a.key < b.key ? -1 : 1));
  return first && ends.length === throws.length
    ? { ...first, key: [...new Set(ends.map(({ key }) => key))].join() }
    : undefined;
}

/** The last step of a throw's path whose function decides by itself. One that checks or throws what it is given does not. */
function decidingLink(context: RuleContext, thrown: Throw): Link | undefined {
  const chain = context.throwChain(thrown);
  const callees = [
    sourceOf(thrown),
    ...chain.map(({ site: { operation } }) => (operation?.kind === 'call' ? operation.callee : undefined)),
  ];
  const isDecided = (outcome: Outcome): boolean => {
    const { test, verdict } = outcome.cause;
    const sources = sourcesOf(test ? [test.term] : []);
    const isOfArguments = sources.some(isParameter) && !sources.some(({ kind }) => kind === 'world');
    return keyOf(outcome) === thrown.type && (verdict ? verdict === 'likely' : test !== undefined && !isOfArguments);
  };
  return chain.findLast((_, index) => {
    const callee = callees[index];
    return callee && targetsOf(callee).some((id) => context.summaryOf(id)?.behaviour?.outcomes.some(isDecided));
  });
}

export function escapingThrows({ analysis }: RuleContext): Throw[] {
  return analysis.reach.likelyThrows.filter(({ stop }) => !stop);
}

/** The exceptions that reach these kinds of border inside the function, grouped by border. */
export function throwsAtBorders(
  { analysis }: RuleContext,
  kinds: readonly Border['border'][],
): { border: Border; throws: Throw[] }[] {
  const stopped = analysis.reach.likelyThrows.flatMap((thrown) => {
    const barrier = thrown.stop?.barrier;
    return barrier?.kind === 'border' && kinds.includes(barrier.border) ? { border: barrier, thrown } : [];
  });
  return groupsOf(stopped, ({ border }) => border.site.span.start).map((group) => ({
    border: group[0].border,
    throws: group.map(({ thrown }) => thrown),
  }));
}

/** Something that this function hands to other code of the project, which runs it behind a border. */
export interface HandedOver extends Escape {
  /** Words what is handed over, and names the function that runs it. */
  readonly what: string;
  readonly runner: string;
  readonly border: BorderKind;
}

export function handedOver(context: RuleContext, kinds: readonly BorderKind[]): HandedOver[] {
  const called = throwsAtBorders(context, kinds).flatMap(({ border: { site, border, isInCallee }, throws }) =>
    isInCallee && border !== 'callback' ? throws.map((thrown) => ({ site, thrown, border, runner: site.label })) : [],
  );
  const kept = context.analysis.reach.kept.flatMap((each) =>
    each.throws.flatMap((thrown) => {
      const { method, border } = context.runnerOf(each, thrown.type) ?? {};
      const isSeen = called.some((other) => firstThrow(other.thrown) === firstThrow(thrown));
      if (!method || !border || !kinds.includes(border) || isSeen) return [];
      return { site: each.node.site, thrown, border, runner: qualifiedName(method.value) };
    }),
  );
  // Where the callable's origin has been lost on its way through a field, the place where it was kept tells more.
  const isKept = ({ thrown: { original, thrower, type } }: (typeof called)[number]): boolean =>
    !original && !thrower && kept.some(({ thrown }) => thrown.type === type);
  return groupsOf(
    [...called.filter((each) => !isKept(each)), ...kept],
    ({ site, thrown }) => spanOfCallable(thrown, site).start,
  ).map((group) => {
    const [{ site, thrown, border, runner }] = group;
    const { thrower } = firstThrow(thrown);
    const span = spanOfCallable(thrown, site);
    return {
      span,
      what: thrower ? `\`${thrower.name}\`` : span === site.span ? 'a callback' : 'this lambda',
      subject: thrower?.name,
      runner,
      border,
      throws: group.map((each) => each.thrown.original ?? each.thrown),
      lead: [at(site, `it is given to ${site.label} here`)],
    };
  });
}

/** The head of the lambda that a throw comes out of, or else the call that is given the function. */
function spanOfCallable(thrown: Throw, site: Site): Span {
  const barrier = (thrown.original ?? thrown).stop?.barrier;
  return barrier?.kind === 'border' && barrier.lambda ? barrier.site.span : site.span;
}
