// A smart pointer destroys its object at a throw, where the function had not yet done with it.
import type { RuleContext } from '../diagnostics/context';
import { isThread } from '../flow/construct/threads';
import type { Site } from '../flow/graph/graph';
import type { Name, Variable } from '../syntax/model';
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
