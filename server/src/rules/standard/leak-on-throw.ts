import { groupsOf, type Group } from '../../../../common/groups';
import { remember } from '../../../../common/remember';
import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic, Related } from '../../diagnostics/diagnostic';
import { mayBeGuarded } from '../../diagnostics/guards';
import { buildsOf, hazards } from '../../diagnostics/hazards';
import { exposures, type Leak } from '../../diagnostics/leaks';
import { locksHeldAtThrows } from '../../diagnostics/locks';
import {
  isFreedByCalleesHandler,
  isFreedByHandler,
  isFreedByMethod,
  lossesOnThrow,
  type Loss,
} from '../../diagnostics/losses';
import { at } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { throwPaths } from '../../diagnostics/throws';
import { capitalized, describeSubject, listed, subjectName } from '../../diagnostics/wording';
import { lockGuardFix } from '../../fixes/lock-guard';
import { uniquePtrFix } from '../../fixes/unique-ptr';
import type { Throw } from '../../flow/graph/exceptions';
import type { Barrier, Site } from '../../flow/graph/graph';
import type { Hazard } from '../../flow/interpret/observations';
import { looksLike } from '../../platform/guesses';
import type { Signature } from '../../syntax/model';

const NAME = 'leak-on-throw';
const MAX_NAMED = 3;
const MIN_CROWD = 3;
const NO_DESTRUCTOR = ', since the destructor does not run when a constructor throws';

export const leakOnThrow: Rule = {
  name: NAME,
  severity: 'warning',
  isStandard: true,
  summary: 'A raw allocation, an open `FILE` or file descriptor, or a manual lock is held across a known throw.',
  reason: `An unwind runs destructors and nothing else, so the \`delete\`, \`free\`, \`fclose\`, \`close\` or \`unlock\` further down is never
reached. If a constructor throws, its destructor does not run either, and what its raw members hold is lost. A
container of raw pointers does not delete its elements. An argument is lost if the function throws before it frees or
adopts it, and some caller passes the result of \`new\` or \`release\`.

The body of a test case, such as \`TEST(…)\`, is let pass: an exception there has failed the test already. So is an
exception after which the program ends, and one that only says that memory has run out or that an invariant is broken.

The fixes give the object to a \`std::unique_ptr\`, or the mutex to a \`std::lock_guard\`.`,
  example: {
    before: `int parse(const std::string& text)
{
    Parser* parser = new Parser;
    int result = parser->scale(std::stoi(text));
    delete parser;
    return result;
}`,
    after: `int parse(const std::string& text)
{
    std::unique_ptr<Parser> parser(new Parser);
    int result = parser->scale(std::stoi(text));
    return result;
}`,
  },

  check(context) {
    if (isTestCase(context.analysis.model)) return [];
    const matters = canBeSurvived(context);
    const exposed = exposures(context, 'throw').filter((hazard) => matters(hazard.at) && !isCleanedUp(context, hazard));
    const leaks = withCrowdsJoined(groupsOf(exposed, causeOf));
    const losses = lossesOnThrow(context)
      .map((loss) => ({ ...loss, sites: loss.sites.filter(matters) }))
      .filter(
        ({ kind, sites }) =>
          sites.length > 0 && !(kind === 'member' && leaks.some(([each]) => causeOf(each) === undefined)),
      );
    const isConstructor = context.analysis.model.role === 'constructor';
    return [
      ...leaks.map((group) => reportLeak(context, group)),
      ...groupsOf(losses, ({ kind, name }) => (kind === 'elements' && !isConstructor ? name : kind)).flatMap((group) =>
        reportLoss(context, group),
      ),
      ...lostByHandlers(context, matters),
      ...heldLocks(context, matters),
    ];
  },
};

function isTestCase({ role, name }: Signature): boolean {
  return role === 'macro' && looksLike.testMacro(name);
}

function ifThrows({ label }: Site): string {
  return label === 'throw' ? 'the `throw` is reached' : `\`${label}\` throws`;
}

/** If the function catches only some of a call's types, it is the others that skip its cleanup. */
function leakingThrowsAt({ analysis }: RuleContext, site: Site): Throw[] {
  const throws = analysis.reach.likelyThrows.filter(({ node }) => node.site === site);
  const uncaught = throws.filter(({ stop }) => !stop?.catch);
  return uncaught.length > 0 ? uncaught : throws;
}

/** Nothing is lost by a leak if the exception ends the program, or if only a broken invariant causes it. */
function canBeSurvived(context: RuleContext): (site: Site) => boolean {
  const endings = new Map<Barrier | undefined, Map<string, boolean>>();
  const isHarmless = (thrown: Throw): boolean =>
    (thrown.isPrecondition && !context.names.countsBadAlloc) ||
    context.isOfTriedCode(thrown) ||
    remember(
      remember(endings, thrown.stop?.barrier, () => new Map<string, boolean>()),
      thrown.type,
      () => context.endsProgram(thrown),
    );
  return (site) => {
    const throws = leakingThrowsAt(context, site);
    return throws.length === 0 || !throws.every(isHarmless);
  };
}

function isCleanedUp(context: RuleContext, { subject: { holder }, decisions, at: site }: Hazard<'exposed'>): boolean {
  if (holder && mayBeGuarded(context, holder.place)) return true;
  if (holder?.place.kind !== 'member') return false;
  const { name } = holder.place;
  return (
    (decisions.length > 0 && isFreedByMethod(context, name)) ||
    isFreedByHandler(context, name) ||
    isFreedByCalleesHandler(context, name, site)
  );
}

function pathsFrom(context: RuleContext, sites: readonly Site[]): Related[] {
  const throws = sites.flatMap((site) => leakingThrowsAt(context, site));
  return throws.length > 0
    ? throwPaths(context, throws)
    : sites.slice(0, 1).map((site) => at(site, 'what was caught is thrown again here'));
}

/** All that a constructor leaves in its members is one finding. So are the descriptors that one variable holds in turn. */
function causeOf({ subject: { holder, origin } }: Hazard<'exposed'>): number | undefined {
  if (holder?.place.kind === 'member') return undefined;
  const declared = origin.kind === 'file-descriptor' ? holder?.place.declaredAt : undefined;
  return (declared ?? (holder ?? origin).site.span).start;
}

/** Many variables that the same throws lose are one finding. A few keep their own, each with its fix. */
function withCrowdsJoined(leaks: readonly Leak[]): Leak[] {
  const placesOf = (leak: Leak): string =>
    [causeOf(leak[0]) === undefined, ...leak.map(({ at }) => at.span.start)].join();
  return groupsOf(leaks, placesOf).flatMap(([[first, ...rest], ...others]): Leak[] =>
    others.length + 1 >= MIN_CROWD ? [[first, ...rest, ...others.flat()]] : [[first, ...rest], ...others],
  );
}

function reportLeak(context: RuleContext, group: Leak): Diagnostic {
  const sorted = group.toSorted((a, b) => a.subject.origin.site.span.start - b.subject.origin.site.span.start);
  const subjects = groupsOf(sorted, ({ subject }) => subjectName(subject)).map(([hazard]) => hazard.subject);
  const [subject = group[0].subject, ...others] = subjects;
  const target = { rule: NAME, subject: subjectName(subject) };
  // The last throw comes after the most allocations.
  const { at: site } =
    (others.length > 0 ? group.findLast((hazard) => hazard.subject.origin === subjects.at(-1)?.origin) : undefined) ??
    group[0];
  const throws = group.map((hazard) => hazard.at);
  const why = causeOf(group[0]) === undefined ? NO_DESTRUCTOR : '';
  return {
    span: (subject.holder ?? subject.origin).site.span,
    subject: target.subject,
    message: `${sayLeak(subjects.map(describeSubject), why ? 'members' : 'objects')} if ${ifThrows(site)}${why}.`,
    related: pathsFrom(context, [site, ...throws]),
    builds: buildsOf(group),
    causes: others.length > 0 ? subjects.map(({ holder, origin }) => (holder ?? origin).site.span) : undefined,
    fixes: () => (others.length > 0 ? [] : [uniquePtrFix(context, target, subject, throws)]),
  };
}

function reportLoss(context: RuleContext, group: Group<Loss>): Diagnostic[] {
  const [{ kind, span, name, sites }] = group;
  const [site] = sites;
  if (!site) return [];
  const names = [...new Set(group.map((loss) => `\`${loss.name}\``))];
  const what = kind === 'elements' ? `The objects in ${listed(names)} leak` : sayLeak(names, `${kind}s`);
  const why = { elements: '', member: NO_DESTRUCTOR, argument: ', since a caller leaves the freeing to this function' }[
    kind
  ];
  const related = pathsFrom(
    context,
    group.flatMap((loss) => loss.sites),
  );
  return [{ span, subject: name, message: `${what} if ${ifThrows(site)}${why}.`, related, builds: site.builds }];
}

/** What the function frees if all goes well, and loses only on the way through one of its own handlers. */
function lostByHandlers(context: RuleContext, matters: (site: Site) => boolean): Diagnostic[] {
  const { handovers, reach } = context.analysis;
  // Symbian has a rule for every path that loses an object.
  if (context.isSymbian || reach.likelyThrows.length === 0) return [];
  const throwBehind = ({ decisions, subject }: Hazard<'lost'>): Site | undefined => {
    const caught = decisions.flatMap((decision) => (decision.kind === 'caught' ? decision.span : [])).at(-1);
    const site = reach.likelyThrows.find(({ node }) => node.site.span === caught)?.node.site;
    return site && site.span.start > subject.origin.site.span.start ? site : undefined;
  };
  const reported = new Set(exposures(context, 'throw').map(({ subject }) => subject.origin.site));
  return groupsOf(hazards(context, 'lost'), ({ subject }) => subject.origin.site).flatMap((losses) => {
    const [{ subject }] = losses;
    const endings =
      handovers.get(subject.origin.site)?.filter(({ how }) => ['deleted', 'destroyed', 'closed'].includes(how)) ?? [];
    // A handler that frees it under some test knows better than we do when that is needed.
    const isForgotten = endings.length > 0 && endings.every((ending) => !ending.site.handler);
    const [site] = losses.flatMap((loss) => throwBehind(loss) ?? []).filter(matters);
    if (!site || !isForgotten || reported.has(subject.origin.site) || !losses.every(throwBehind)) return [];
    return {
      span: (subject.holder ?? subject.origin).site.span,
      subject: subjectName(subject),
      message: `${sayLeak([describeSubject(subject)], '')} if ${ifThrows(site)}, since the handler does not free it.`,
      related: [...pathsFrom(context, [site]), at(losses[0].at, `${subjectName(subject)} is lost here`)],
      builds: buildsOf(losses),
    };
  });
}

function sayLeak(names: readonly string[], plural: string): string {
  const named = names.length > MAX_NAMED ? [...names.slice(0, 1), `${names.length - 1} other ${plural}`] : names;
  return `${capitalized(listed(named))} ${names.length > 1 ? 'leak' : 'leaks'}`;
}

function heldLocks(context: RuleContext, matters: (site: Site) => boolean): Diagnostic[] {
  const diagnostics = locksHeldAtThrows(context).flatMap(({ name, lock, unlocks, throws }) => {
    const sites = throws.filter(matters);
    const [first] = sites;
    if (!first) return [];
    return {
      span: lock.site.span,
      subject: name,
      message: `\`${name}\` stays locked if ${ifThrows(first)}.`,
      related: pathsFrom(context, sites),
      builds: lock.site.builds,
      fixes: () => [lockGuardFix(context, { rule: NAME, subject: name }, lock, unlocks)],
    };
  });
  return groupsOf(diagnostics, ({ span }) => span.start).map(([diagnostic]) => diagnostic);
}
