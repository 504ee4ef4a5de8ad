import type { Sighting } from '../../flow/observations';
import { contains, type Call, type New } from '../../syntax/model';
import type { Fix, RuleContext } from '../rule';
import { replacement } from './edits';
import { deletingPush } from './push-styles';
import { StatementEditor } from './statement-editor';
import { Tree } from './tree';
import { firstThatWorks, type Target } from './trial';

/** Gives an object that has no variable one, so that it can be pushed. It changes the order of evaluation. */
export function hoistFix(
  context: RuleContext,
  target: Target,
  { subject: { birth } }: Sighting<'exposed'>,
): Fix | undefined {
  const { analysis, layout } = context;
  const { site, type } = birth;
  const tree = new Tree(analysis.model);
  const [creation] = tree.find(
    (part): part is Call | New =>
      (part.kind === 'call' && part.callee.end === site.span.end) ||
      (part.kind === 'new' && part.start === site.span.start),
  );
  const { statement } = site;
  if (!creation || !type || type.templateArguments.length > 0 || site.isInMacro || statement?.kind !== 'expression')
    return undefined;
  const isConditional = tree
    .ancestry(creation)
    .some((part) => contains(statement, part) && (part.kind === 'choice' || part.kind === 'binary'));
  if (isConditional) return undefined;

  const stem = type.name.startsWith('HBufC')
    ? 'buffer'
    : type.name.replace(/^[CMTR](?=[A-Z])/, '').replace(/^[A-Z]+/, (capitals) => capitals.toLowerCase());
  const name = [stem, `new${type.name}`].find((candidate) => !context.mentions(candidate));
  if (!name) return undefined;
  const isKept = analysis.handovers.get(site)?.every(({ how }) => how === 'given-last') === true;
  const editor = new StatementEditor(context, tree)
    .insertBefore(statement, `${type.name}* ${name} = ${layout.slice(creation)};`)
    .insertBefore(statement, `${layout.call(deletingPush(context, type, birth.isArray === true), name)};`)
    .edit(replacement(creation, name))
    .insertAfter(statement, `${layout.call(isKept ? 'CleanupStack::Pop' : 'CleanupStack::PopAndDestroy', name)};`);
  return firstThatWorks(context, target, [
    {
      title: `Keep it in a variable \`${name}\`, and push that`,
      doubt: 'it changes the order of evaluation',
      edits: editor.edits(),
    },
  ]);
}
