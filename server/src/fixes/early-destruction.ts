// A smart pointer destroys its object at a throw, where the function had not yet done with it.
import type { RuleContext } from '../diagnostics/context';
import { isThread } from '../flow/construct/threads';
import type { Throw } from '../flow/graph/exceptions';
import type { Site } from '../flow/graph/graph';
import { isBuiltIn } from '../platform/fundamental-types';
import { callOn } from '../semantics/callees';
import type { Names } from '../semantics/names';
import type { Name, Type, Variable } from '../syntax/model';
import type { Part } from '../syntax/walk';
import { treeOf } from './editing/tree';

/** Why the object may be unfit to be destroyed at one of the throws. `uses` are those of its pointer. */
export function doubtOfThrow(
  context: RuleContext,
  { type }: Variable,
  uses: readonly Name[],
  throws: readonly Site[],
): string | undefined {
  const { analysis, names } = context;
  const tree = treeOf(analysis.model);
  if (uses.some((use) => tree.ancestry(use).some(({ kind }) => kind === 'throw')))
    return 'what is thrown may point into it';

  const lastThrow = Math.max(...throws.map(({ span }) => span.end));
  if (uses.some((use) => use.start < lastThrow && mayLendPart(context, type, use)))
    return 'something may still point into it after a throw';
  const isOwnCall = ({ node: { operation } }: Throw): boolean =>
    operation.kind === 'call' && uses.some(({ start }) => start === operation.receiver?.span.start);
  if (
    analysis.reach.likelyThrows.some(
      (thrown) => isOwnCall(thrown) && holdsPointer(names, names.typeOfIdentity(thrown.type)),
    )
  )
    return 'what is thrown may point into it';

  const fields = names.lineage(type).names.flatMap((name) => names.classModel(name)?.fields ?? []);
  if ([type, ...fields.flatMap((field) => [field.type, ...field.type.templateArguments])].some(isThread))
    return 'its thread may still be joinable';

  // A method with no arguments, whose result is dropped, is there for its effect on the object.
  const commands = uses.flatMap((use) => {
    const [statement] = tree.enclosingStatements(use);
    const call = statement?.kind === 'expression' ? statement.expression : undefined;
    return call?.kind === 'call' &&
      call.args.length === 0 &&
      call.callee.kind === 'member' &&
      call.callee.object === use
      ? call.callee.member
      : [];
  });
  const firstThrow = Math.min(...throws.map(({ span }) => span.end));
  const skipped = commands.find(({ start }) => start > firstThrow);
  const mayMatter =
    names.hasDestructor(type.name) || !names.isClass(type) || uses.some(({ start }) => start < firstThrow);
  return skipped && mayMatter ? `a throw would destroy it with no call of \`${skipped.name}\`` : undefined;
}

/** Whether a member, or a method's result, is stored or passed on, and is not known to be a mere value. */
function mayLendPart({ analysis, names }: RuleContext, owner: Type, use: Name): boolean {
  const tree = treeOf(analysis.model);
  const access = tree.parentOf(use);
  if (access?.kind !== 'member') return false;
  let whole: Part = access;
  let parent = tree.parentOf(whole);
  while (
    (parent?.kind === 'member' && parent.object === whole) ||
    (parent?.kind === 'call' && parent.callee === whole)
  ) {
    whole = parent;
    parent = tree.parentOf(whole);
  }
  const isHandedOn =
    parent?.kind === 'assign' ? parent.value === whole : parent?.kind === 'call' || parent?.kind === 'declaration';
  const isDirect = whole === access || (whole.kind === 'call' && whole.callee === access);
  const { name } = access.member;
  const type =
    names.fieldType(owner, name) ?? names.resolveCall({ ...callOn(owner), name, isQualified: false }).returns;
  const isValue = isDirect && type?.pointers === 0 && !type.isArray && !type.isReference && isBuiltIn(type.name);
  return (parent?.kind === 'unary' && parent.operator === '&') || (isHandedOn && !isValue);
}

function holdsPointer(names: Names, type: Type): boolean {
  const fields = names.classModel(type.name)?.fields ?? [];
  return [type, ...fields.map((field) => field.type)].some(
    ({ pointers, name }) => pointers > 0 || name.endsWith('string_view'),
  );
}
