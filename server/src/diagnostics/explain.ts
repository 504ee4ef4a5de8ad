// The phrases and paths that several rules share.
import type { Decision, Site } from '../flow/graph/graph';
import { suffixOf } from '../platform/naming';
import type { Hazard, Pushed, Route, Sighting, Subject } from '../flow/interpret/observations';
import { commonBuilds } from '../domain/summary';
import type { Link } from '../program/call-graph';
import type { BuildCondition } from '../syntax/model';
import type { Related, RuleContext } from './rule';

/** A path shows at most this many of the turns that it takes, the last ones. */
const MAX_TURNS = 5;
const MAX_QUOTE = 50;

export function sightings<K extends Hazard['kind']>({ analysis }: RuleContext, kind: K): Sighting<K>[] {
  return analysis.sightings
    .filter((sighting): sighting is Sighting<K> => sighting.kind === kind)
    .sort((a, b) => a.at.span.start - b.at.span.start);
}

export function buildsOf(routes: readonly Route[]): BuildCondition[] {
  return commonBuilds(routes.map(({ builds }) => builds));
}

export function subjectName({ holder, birth }: Subject): string {
  return holder?.place.name ?? birth.site.label;
}

/** "`item`", or "the result of `NewL`". */
export function describeSubject({ holder, birth }: Subject): string {
  if (holder) return `\`${holder.place.name}\``;
  return birth.site.label.startsWith('new')
    ? `the new \`${birth.type?.name ?? 'object'}\``
    : `the result of \`${birth.site.label}\``;
}

export function describeItem({ name, site }: Pushed): string {
  return name ? `\`${name}\`` : `the item that \`${site.label}\` pushed`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1) ?? ''}` : items.join('');
}

export function at(site: Site, message: string): Related {
  return { span: site.span, message };
}

export function pushedHere(item: Pushed): Related {
  return at(item.site, item.name ? `${item.name} is pushed here` : `${item.site.label} pushes an item here`);
}

/** A place that leaves and, if its name does not say so, the calls by which it does. */
export function leavePath(context: RuleContext, site: Site): Related[] {
  const callee = context.analysis.reach.leavesBySpan.get(site.span)?.callee;
  const chain = callee ? context.leaveChain(callee) : [];
  return [at(site, leavesHere(site)), ...chain.map((link) => step(link, leavesHere(link.site)))];
}

/** A step in another function. */
export function step({ file, site, caller }: Link, message: string): Related {
  return { file, span: site.span, message: `${message}, in ${caller}` };
}

function leavesHere({ label }: Site): string {
  return `${label} ${isUserLeave(label) ? 'leaves' : 'can leave'} here`;
}

function isUserLeave(label: string): boolean {
  return label === 'Leave' || label === 'LeaveNoMemory';
}

/** The end of a sentence that begins "… if". */
export function ifLeaves({ label }: Site): string {
  return isUserLeave(label) ? `\`User::${label}\` is reached` : `\`${label}\` leaves`;
}

/** The turns that a path took between two places. */
export function turns({ layout }: RuleContext, { decisions }: Route, from?: Site): Related[] {
  const describe = (decision: Decision): Related[] => {
    if (decision.kind === 'build' || decision.span.start < (from?.span.start ?? 0)) return [];
    const text = layout.slice(decision.span).split(/\s+/).join(' ');
    const quote = text.length > MAX_QUOTE ? 'this condition' : text;
    return [{ span: decision.span, message: describeTurn(decision, quote) }];
  };
  return decisions.flatMap(describe).slice(-MAX_TURNS);
}

function describeTurn(decision: Exclude<Decision, { kind: 'build' }>, quote: string): string {
  switch (decision.kind) {
    case 'trapped':
      return `${decision.label} leaves, and is trapped`;
    case 'caught':
      return `${decision.label === 'throw' ? 'it' : decision.label} throws, and that is caught`;
    case 'case':
      return `${quote} is chosen`;
    case 'no-case':
      return `${quote} matches no case`;
    case 'branch':
      return `${quote} is ${String(decision.holds)}`;
  }
}

/** Whether callers are told that it can leave. */
export function isNamedAsLeaving({ analysis }: RuleContext): boolean {
  return analysis.model.role === 'function' && suffixOf(analysis.model.name) !== undefined;
}

/** A sentence for a call that no push can make right, or else nothing. */
export function noteOnHalfAdoption({ analysis }: RuleContext, site: Site): string {
  const operation = analysis.reach.leavesBySpan.get(site.span)?.node.operation;
  const isHalf =
    operation?.kind === 'call' && analysis.summaryOf(operation).args.some((use) => use?.onLeave === 'either');
  return isHalf ? ` \`${site.label}\` can leave both before and after it takes its argument, so mend it there.` : '';
}
