import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import type { Rule } from '../../diagnostics/rule';
import { isHandle } from '../../domain/types';
import { auditPush } from '../../fixes/audit/audit';
import { CLOSES, DELETES } from '../../fixes/audit/audited-object';
import { hidesDestructor } from '../../fixes/cleanup-stack/push-styles';
import { functionsReached } from '../../fixes/editing/callees';
import { firstThatWorks } from '../../fixes/editing/trial';
import { nodesOfKind, type CallOperation, type Node, type Operand, type Site } from '../../flow/graph/graph';
import { looksLike } from '../../platform/guesses';
import { replacement } from '../../syntax/edits';

/** What the object needs, and the push that gives it that. */
interface Need {
  readonly what: string;
  readonly helper?: string;
  readonly isCertain: boolean;
}

export const pushSkipsDestructor: Rule = {
  name: 'push-skips-destructor',
  severity: 'warning',
  summary: 'A push only frees memory, but the object needs a destructor, `delete[]` or `Close`.',
  reason: `\`CleanupStack::PushL\` runs a destructor only for a pointer to a class derived from \`CBase\`. For anything else the compiler picks the \`TAny*\` overload, which calls \`User::Free\` on the address. An M-class pointer or an array may not even point to the start of a heap cell, and a local never does: panic USER 42. An R-object on the heap needs \`Close\` as well as \`delete\`. An array of plain numbers or
pointers is let pass, since freeing it does all that \`delete[]\` would. So is an object whose destructor the function calls by name.

The fix uses \`CleanupDeletePushL\`, \`CleanupArrayDeletePushL\` or \`CleanupClosePushL\`.`,
  example: {
    before: `void CStore::ReadL(RFs& aFs)
    {
    RFile file;
    User::LeaveIfError(file.Open(aFs, KPath, EFileRead));
    CleanupStack::PushL(&file);
    ParseL(file);
    CleanupStack::PopAndDestroy(&file);
    }`,
    after: `void CStore::ReadL(RFs& aFs)
    {
    RFile file;
    User::LeaveIfError(file.Open(aFs, KPath, EFileRead));
    CleanupClosePushL(file);
    ParseL(file);
    CleanupStack::PopAndDestroy(&file);
    }`,
  },
  codeScanner: ['pushaddrvar', 71],

  check(context) {
    const diagnostics = nodesOfKind(context.analysis.graph, 'push').flatMap(({ operation, site }) => {
      if (operation.cleanup !== 'by-overload' && operation.cleanup !== 'delete') return [];
      const { operand, call, cleanup } = operation;
      const need =
        arrayNeed(context, site) ??
        heapHandleNeed(context, operand, site) ??
        (cleanup === 'by-overload' ? needOf(context, operand) : undefined);
      const isAlwaysNull = [...(context.analysis.pushed.get(site) ?? [])].every((value) => value === 'null');
      if (!need || isAlwaysNull || isDestructedByHand(context, operand)) return [];
      const name = operand.place?.name ?? '';
      const dropsAmpersand = need.helper === 'CleanupClosePushL' ? [replacement(operand.span, name)] : [];
      const edits =
        need.helper && !site.isInMacro ? [replacement(call.callee, need.helper), ...dropsAmpersand] : undefined;
      return {
        span: site.span,
        subject: name,
        message: `${name ? `\`${name}\`` : 'This object'} ${need.what}, but this push ${cleanup === 'delete' ? 'uses a plain `delete`' : 'only calls `User::Free` on it'}.`,
        related: [],
        builds: site.builds,
        fixes: () => [
          firstThatWorks(context, { rule: this.name, subject: name }, [
            {
              title: `Use \`${need.helper ?? ''}\``,
              doubt: need.isCertain ? doubtOfDestructor(context, operand) : 'it may be ended in another way',
              edits,
              audit: auditPush(context, {
                name,
                steps: need.helper === 'CleanupClosePushL' ? CLOSES : DELETES,
                writes: 'kind',
              }),
            },
          ]),
        ],
      };
    });
    return groupsOf(diagnostics, ({ span }) => span.start).map(([diagnostic]) => diagnostic);
  },
};

/** The object whose destructor a node calls by name, as in `item->~TItem()`. */
function destructedAt({ operation }: Node): Operand | undefined {
  return operation.kind === 'call' && operation.callee.name.startsWith('~') ? operation.receiver : undefined;
}

/** If the function calls the destructor by name, freeing the memory is all that is left for the push to do. */
function isDestructedByHand({ analysis }: RuleContext, { place }: Operand): boolean {
  return place !== undefined && analysis.graph.nodes.some((node) => destructedAt(node)?.place === place);
}

/** A destructor that is called by name through another pointer, or in a callee, may be that of the same object. */
function doubtOfDestructor(context: RuleContext, { type }: Operand): string | undefined {
  const { nodes } = context.analysis.graph;
  const passesPointer = ({ receiver, args }: CallOperation): boolean =>
    [receiver, ...args].some((operand) => operand?.place !== undefined);
  const callees = functionsReached(context, nodes, passesPointer) ?? [];
  const mayBeIt = (node: Node): boolean => {
    const object = destructedAt(node);
    const name = object?.type?.name ?? '';
    const { names } = context;
    return object !== undefined && (!names.isClass(name) || names.lineage(type?.name ?? name).names.includes(name));
  };
  return nodes.some(mayBeIt) || callees.some(({ graph }) => graph.nodes.some(mayBeIt))
    ? 'a destructor is called by name, so it may run twice'
    : undefined;
}

function arrayNeed({ analysis }: RuleContext, site: Site): Need | undefined {
  return analysis.pushed.get(site)?.has('array')
    ? { what: 'needs `delete[]`', helper: 'CleanupArrayDeletePushL', isCertain: true }
    : undefined;
}

/** An R-object on the heap needs `Close`, unless nothing uses it before its pop, or another item closes it. */
function heapHandleNeed(
  { analysis, names }: RuleContext,
  { type, form, place }: Operand,
  push: Site,
): Need | undefined {
  if (form !== 'value' || type?.pointers !== 1 || !isHandle({ ...type, pointers: 0 }) || names.hasDestructor(type.name))
    return undefined;
  const end = Math.max(...[...(analysis.popsOf.get(push)?.keys() ?? [])].map(({ span }) => span.start));
  const uses = analysis.graph.nodes.filter(
    ({ operation, site }) =>
      'operand' in operation && operation.operand.place === place && site !== push && site.span.start < end,
  );
  const isClosed = uses.some(({ operation }) => operation.kind === 'push');
  return !isClosed && uses.some(({ operation }) => operation.kind === 'dereference')
    ? { what: 'needs `Close`', isCertain: false }
    : undefined;
}

function needOf({ names }: RuleContext, { type, form, place }: Operand): Need | undefined {
  if (!type || names.caller.templateParameters.includes(type.name)) return undefined;
  if (form === 'address' && place?.kind === 'local' && !place.type?.isReference) {
    return isHandle(place.type)
      ? { what: 'needs `Close`', helper: 'CleanupClosePushL', isCertain: true }
      : { what: 'is not on the heap', isCertain: false };
  }
  const { names: lineage, isComplete } = names.lineage(type.name);
  if (type.pointers !== 1 || lineage.includes('CBase') || (!isComplete && lineage.some(looksLike.cClass)))
    return undefined;
  if (isHandle({ ...type, pointers: 0 }) && !names.hasDestructor(type.name))
    return form === 'address' ? { what: 'needs `Close`', helper: 'CleanupClosePushL', isCertain: false } : undefined;

  const hasDestructor = names.hasDestructor(type.name) || lineage.some(looksLike.qtClass);

  if (!hasDestructor && !looksLike.mClass(type.name)) return undefined;
  const helper = hidesDestructor(names, type.name) ? undefined : 'CleanupDeletePushL';
  const isCertain =
    !names.ownsItself(type.name) && (!looksLike.mClass(type.name) || names.hasVirtualDestructor(type.name));
  return { what: 'needs its destructor', helper, isCertain };
}
