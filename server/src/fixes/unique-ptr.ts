// Handing a raw resource to an object whose destructor frees it.
import type { RuleContext } from '../diagnostics/context';
import type { Fix } from '../diagnostics/diagnostic';
import type { Site } from '../flow/graph/graph';
import type { Subject } from '../flow/interpret/observations';
import { isBuiltIn } from '../platform/fundamental-types';
import { insertion, replacement, type Edit } from '../syntax/edits';
import { looksLike } from '../platform/guesses';
import { macroBehind } from '../syntax/macro-expansion';
import { contains, type Name, type Statement } from '../syntax/model';
import { scan } from '../syntax/tokens';
import { calleeName, holds, type Part } from '../syntax/walk';
import { auditEnding } from './audit/audit';
import { DELETES } from './audit/audited-object';
import { doubtOfOrder, objectsAfter } from './destruction-order';
import { doubtOfThrow } from './early-destruction';
import type { Target } from './editing/proposal';
import { StatementEditor } from './editing/statement-editor';
import { isCallTo, treeOf } from './editing/tree';
import { firstThatWorks } from './editing/trial';

/** Puts `T* p = new T(…)` in a `std::unique_ptr`, if `p` is deleted or returned, and never assigned again. */
export function uniquePtrFix(
  context: RuleContext,
  target: Target,
  { holder, origin }: Subject,
  throws: readonly Site[],
): Fix | undefined {
  const { analysis, layout } = context;
  const declaration = holder?.site.statement;
  const [variable, another] = declaration?.kind === 'declaration' ? declaration.variables : [];
  const [creation] = variable?.args ?? [];
  if (context.isSymbian || !declaration || !variable || another || creation?.kind !== 'new' || holder.site.isInMacro)
    return undefined;
  const handovers = analysis.handovers.get(origin.site) ?? [];
  const isReturned = ({ site }: (typeof handovers)[number]): boolean =>
    site.operation?.kind === 'return' && !site.isInMacro;
  const declaredType = layout
    .slice({ start: declaration.start, end: variable.name.start })
    .replace(/\s*\*\s*(const\s*)?$/, '');
  if (['auto', 'void'].includes(variable.type.name) || variable.type.pointers !== 1) return undefined;
  if (!handovers.every((handover) => ['deleted', 'escaped', 'lost'].includes(handover.how) || isReturned(handover)))
    return undefined;

  // If the function neither deletes the object nor returns it, whatever it is given to is its owner.
  const isEndedHere = handovers.some((handover) => handover.how === 'deleted' || isReturned(handover));
  if (!isEndedHere && handovers.some(({ how }) => how === 'escaped')) return undefined;
  if (context.names.classModel(variable.type.name)?.hidesDestructor) return undefined;

  const tree = treeOf(analysis.model);
  const { name } = variable.name;
  const editor = new StatementEditor(context).edit(
    replacement(
      declaration,
      `std::unique_ptr<${declaredType}${origin.isArray ? '[]' : ''}> ${layout.call(name, layout.slice(creation))};`,
    ),
  );
  const scope = tree.parentOf(declaration) ?? declaration;
  const uses = tree.find(
    (part): part is Name =>
      part.kind === 'name' && part.name === name && part.start > declaration.end && contains(scope, part),
  );
  // The name may also stand where it is not evaluated, as in `sizeof`, or be declared again.
  const isHidden = analysis.graph.locals.some(
    (other) => other.name === name && other !== holder.place && contains(scope, other.declaredAt ?? analysis.model),
  );
  if (isHidden || timesNamed(layout.slice({ start: declaration.end, end: scope.end }), name) > uses.length)
    return undefined;
  const deletions: Statement[] = [];
  const later = objectsAfter(context, declaration);
  for (const use of uses) {
    const parent = tree.parentOf(use);
    const [statement] = tree.enclosingStatements(use);
    if (macroBehind(use) || macroBehind(parent ?? use)) return undefined;
    if (!parent || needsVariable(parent, use) || tree.ancestry(use).some(({ kind }) => kind === 'lambda'))
      return undefined;
    if (isOwnerMadeBy(parent)) return undefined;
    if (parent.kind === 'delete' && parent.isArray !== (origin.isArray === true)) return undefined;
    if (parent.kind === 'delete' && statement && isCallTo(statement, 'delete')) deletions.push(statement);
    else if (tree.ancestry(use).some(({ kind }) => kind === 'delete')) return undefined;
    else if (parent.kind === 'return') editor.edit(insertion(use.end, '.release()'));
    else if (
      !worksOnSmartPointer(parent, use, origin.isArray === true) ||
      /^\s*->\*/.test(layout.text.slice(use.end, parent.end))
    )
      editor.edit(insertion(use.end, '.get()'));
  }
  const runsCode = context.names.hasDestructor(variable.type.name) || !context.names.isClass(variable.type);
  const mayNoticeEnd = ({ kind }: Part): boolean =>
    kind === 'call' || (kind === 'name' && runsCode && !isBuiltIn(variable.type.name));
  for (const deletion of deletions) {
    // A `delete` at the end of the scope is dropped. Any other becomes `reset`, since what follows may see its effect.
    const next = tree.siblingsOf(deletion)?.find(({ start }) => start > deletion.start);
    const isLast = next
      ? next.kind === 'return' && !(next.value && holds(next.value, mayNoticeEnd))
      : tree.parentOf(deletion) === scope;
    if (isLast && later.length === 0) editor.remove(deletion);
    else editor.replace(deletion, `${name}.reset();`);
  }

  const isOwnedThroughout = deletions.length > 0 && handovers.every(({ how }) => how !== 'lost' && how !== 'escaped');
  const proposal = {
    title: `Hold \`${name}\` in a \`std::unique_ptr\``,
    doubt: isOwnedThroughout
      ? (doubtOfOrder(context, variable, later, deletions) ??
        doubtOfThrow(context, variable, uses, throws) ??
        (isCpp11(context) ? undefined : 'the compiler may not have `std::unique_ptr`'))
      : 'something else may own it',
    edits: editor.edits(),
    audit: isBuiltIn(variable.type.name) ? undefined : auditEnding(context, origin.site, name, DELETES, throws),
  };
  return withInclude(context, firstThatWorks(context, target, [proposal]), 'unique_ptr', 'memory');
}

/** How often a word stands in the text, other than as a member of something. */
function timesNamed(text: string, name: string): number {
  const { tokens } = scan(text);
  return tokens.filter((token, index) => token.text === name && !/^(\.|->|::)$/.test(tokens[index - 1]?.text ?? ''))
    .length;
}

/** Whether the use needs a raw pointer variable: it assigns it, increments or decrements it, or takes its address. */
function needsVariable(parent: Part, use: Name): boolean {
  return (
    (parent.kind === 'assign' && parent.target === use) ||
    (parent.kind === 'unary' && ['&', '++', '--'].includes(parent.operator))
  );
}

/** Another smart pointer would free the object a second time. */
function isOwnerMadeBy(part: Part): boolean {
  const names =
    part.kind === 'call'
      ? [calleeName(part.callee)]
      : part.kind === 'declaration'
        ? part.variables.map(({ type }) => type.name)
        : [];
  return names.some((name) => name === 'reset' || looksLike.smartPointer(name));
}

function worksOnSmartPointer(parent: Part, use: Name, isArray: boolean): boolean {
  if (parent.kind === 'if' || (parent.kind === 'unary' && parent.operator === '!')) return true;
  return isArray
    ? parent.kind === 'index' && parent.object === use
    : parent.kind === 'member' || (parent.kind === 'unary' && parent.operator === '*');
}

/** Whether the file shows that it is built as C++11 or later. */
function isCpp11(context: RuleContext): boolean {
  return (
    ['unique_ptr', 'nullptr', 'constexpr'].some((word) => context.mentions(word)) ||
    includes(context, 'array|atomic|chrono|future|mutex|optional|string_view|thread|tuple|unordered_(map|set)')
  );
}

/** `headers` is a pattern. */
function includes({ layout }: RuleContext, headers: string): boolean {
  return new RegExp(`^[ \\t]*#[ \\t]*include[ \\t]*<(${headers})>`, 'm').test(layout.text);
}

function withInclude(context: RuleContext, fix: Fix | undefined, word: string, header: string): Fix | undefined {
  if (!fix || context.mentions(word) || includes(context, header)) return fix;
  const include: Edit = insertion(context.layout.offsetForInclude(), `#include <${header}>${context.layout.lineEnd}`);
  return { ...fix, edits: [{ ...include, file: context.path }, ...fix.edits] };
}
