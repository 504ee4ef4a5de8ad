// What a throw loses although the function holds it in no variable of its own: the elements of a container, an argument
// that it was to adopt, and the members that a constructor has had another method fill.
import { groupsOf } from '../../../common/groups';
import { isPointer } from '../domain/types';
import type { Analysis } from '../flow/analyse';
import type { Throw } from '../flow/graph/exceptions';
import { filledAt, throwsWhileFilled } from '../flow/graph/filling';
import { nodesOfKind, type Node, type Place, type Site } from '../flow/graph/graph';
import { nodesAfter } from '../flow/graph/reachable';
import { liesUnderGuardsOf } from '../flow/graph/sites';
import { effectAt, isMemberNamed, type Effect } from '../flow/members/effects';
import { familyOf } from '../platform/standard-values';
import { delegates, type Span } from '../syntax/model';
import type { RuleContext } from './context';

export interface Loss {
  readonly kind: 'elements' | 'argument' | 'member';
  readonly span: Span;
  readonly name: string;
  /** Where the throws are. */
  readonly sites: readonly Site[];
}

export function lossesOnThrow(context: RuleContext): Loss[] {
  const { analysis, names } = context;
  const throws = analysis.reach.likelyThrows.filter(({ stop }) => (stop ? stop.catch : !names.isNoexcept));
  if (throws.length === 0 || context.isSymbian) return [];
  const escaping = throws.filter(({ stop }) => !stop);
  return [...lostElements(context, throws), ...lostArguments(context, escaping), ...lostMembers(context, escaping)];
}

function sitesOf(throws: readonly Throw[]): Site[] {
  return [...new Set(throws.map(({ node }) => node.site))];
}

function lostElements(context: RuleContext, throws: readonly Throw[]): Loss[] {
  const { graph, handovers, kept, summaryOf } = context.analysis;
  const isNew = ({ operation }: Site): boolean =>
    operation?.kind === 'allocate' || (operation?.kind === 'call' && summaryOf(operation).result === 'owned');
  const losses = [...handovers].flatMap(([origin, all]) => {
    const [only, another] = all.filter(({ how }) => how !== 'deleted' && how !== 'lost');
    const container = only && !another && isNew(origin) ? filledAt(only.node) : undefined;
    if (!only || !container || kept.get(only.node)?.isShared || !ownsElements(context, container)) return [];
    return { container, add: only.site, throws: throwsWhileFilled(graph, throws, container, only.node) };
  });
  return groupsOf(losses, ({ container }) => container).map((group) => ({
    kind: 'elements',
    span: (group.find((each) => each.throws.length > 0) ?? group[0]).add.span,
    name: group[0].container.name,
    sites: sitesOf(group.flatMap((each) => each.throws)),
  }));
}

/** A member owns its elements only if the destructor deletes something, and names it. */
function ownsElements({ analysis, classCode, names }: RuleContext, { kind, name, type }: Place): boolean {
  const family = type?.pointers === 0 && !type.isReference ? familyOf(type.name) : undefined;
  const element = type?.templateArguments.at(-1);
  if ((family !== 'sequence' && family !== 'keyed') || !element || !isPointer(names.expandAlias(element))) return false;
  if (names.ownsItself(element.name)) return false;
  if (kind !== 'member' || analysis.model.role !== 'constructor') return kind === 'local';
  return classCode
    .destruction()
    .some(
      ({ analysis: { graph } }) =>
        graph.members.some((each) => each.name === name) && nodesOfKind(graph, 'delete').length > 0,
    );
}

/** The arguments that the function frees or adopts whenever it returns, and that their callers have given up. */
function lostArguments(context: RuleContext, throws: readonly Throw[]): Loss[] {
  const { analysis } = context;
  const { graph, summary, model } = analysis;
  const adopted = graph.parameters.flatMap((place, index) => {
    const use = summary.args[index];
    const isTaken = (use?.onReturn === 'destroys' || use?.onReturn === 'takes') && !use.outcomes;
    return place && isTaken && isPointer(place.type) && throws.length > 0 && context.isGivenUp(index) ? place : [];
  });
  const losses = adopted.map((place) => ({ place, sites: new Set<Site>() }));
  if (losses.length > 0)
    analysis.retrace(({ node, state }) => {
      for (const { place, sites } of throws.some((thrown) => thrown.node === node) ? losses : []) {
        const resource = [...state.resources.values()].find(({ holder }) => holder?.place === place);
        const holders = resource ? state.holdersOf(resource) : [];
        // The destructor that would free a member does not run if the constructor throws.
        const isOrphaned =
          model.role === 'constructor' && !delegates(model) && holders.some((each) => isRawMember(context, each));
        const isHeld = resource?.status === 'foreign' ? !resource.isShared : resource?.status === 'given' && isOrphaned;
        const isPassedOn =
          effectAt(analysis, node, (each) => each !== undefined && holders.includes(each)) !== undefined;
        if (isHeld && !isPassedOn && !isFreedIfOwned(analysis, holders, node)) sites.add(node.site);
      }
    });
  return losses.map(({ place, sites }) => ({
    kind: 'argument',
    span: place.declaredAt ?? model.nameSpan,
    name: place.name,
    sites: [...sites],
  }));
}

/** Whether the branch that throws first frees the object under a test of its own, which says whether it is owned. */
function isFreedIfOwned(analysis: Analysis, holders: readonly Place[], { index, site }: Node): boolean {
  const frees = (node: Node): boolean =>
    effectAt(analysis, node, (each) => each !== undefined && holders.includes(each)) === 'frees';
  const before = site.guards.length > 0 ? analysis.graph.nodes.slice(0, index) : [];
  return before.some((node) => liesUnderGuardsOf(node.site, site) && frees(node));
}

function isRawMember({ classCode, names }: RuleContext, { kind, name, type }: Place): boolean {
  return kind === 'member' && isPointer(type) && names.variableNamed(name)?.owner === classCode.className;
}

function lostMembers(context: RuleContext, throws: readonly Throw[]): Loss[] {
  const { analysis, classCode, names } = context;
  if (analysis.model.role !== 'constructor' || throws.length === 0 || delegates(analysis.model)) return [];
  return analysis.graph.nodes.flatMap((call) =>
    classCode.calledAt(call).flatMap(({ analysis: helper }) =>
      [...helper.kept].flatMap(([store, { origin, status }]): Loss | [] => {
        const member = store.operation.kind === 'assign' ? store.operation.target : undefined;
        if (!member || status !== 'ours' || origin.site.operation?.kind !== 'allocate' || !isRawMember(context, member))
          return [];
        if (!['destroys', 'closes'].includes(names.memberCare(classCode.className, member.name))) return [];
        const [inHelper, inConstructor] = [nodesAfter(store), nodesAfter(call)];
        const throwsInHelper = helper.reach.likelyThrows.some(({ node, stop }) => !stop && inHelper.has(node));
        const later = throws.filter(({ node }) => inConstructor.has(node) || (node === call && throwsInHelper));
        const isFreed =
          later.length > 0 &&
          (does(analysis, member.name, 'frees') ||
            isFreedByMethod(context, member.name) ||
            isFreedByHandler(context, member.name));
        return isFreed ? [] : { kind: 'member', span: call.site.span, name: member.name, sites: sitesOf(later) };
      }),
    ),
  );
}

/** Whether the function calls a method of its own object that frees the member, as one that cleans up does. */
export function isFreedByMethod({ analysis, classCode }: RuleContext, member: string): boolean {
  return isDoneByMethod(classCode, analysis.graph.nodes, member, 'frees');
}

/** A handler has no other reason than freeing a member to have it, or its address, passed to code that we cannot see. */
export function isFreedByHandler({ analysis, classCode }: RuleContext, member: string): boolean {
  const handling = analysis.graph.nodes.filter(({ site }) => site.handler);
  return isDoneByMethod(classCode, handling, member, 'hands-on');
}

export function isDoneByMethod(
  code: RuleContext['classCode'],
  calls: readonly Node[],
  member: string,
  effect: Effect,
): boolean {
  const methods = code.withCallees(calls.flatMap((node) => code.calledAt(node)));
  return methods.some((method) => does(method.analysis, member, effect));
}

function does(analysis: Analysis, member: string, effect: Effect): boolean {
  return analysis.graph.nodes.some((node) => effectAt(analysis, node, isMemberNamed(member)) === effect);
}

/** Whether a method that a call runs frees the member in a handler, before it lets the exception go on. */
export function isFreedByCalleesHandler({ analysis, classCode }: RuleContext, member: string, call: Site): boolean {
  const callees = analysis.graph.nodes.filter(({ site }) => site === call).flatMap((node) => classCode.calledAt(node));
  return callees.some((callee) =>
    callee.analysis.graph.nodes.some(
      (node) => node.site.handler && effectAt(callee.analysis, node, isMemberNamed(member)) === 'frees',
    ),
  );
}
