import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic, Related } from '../../diagnostics/diagnostic';
import { isNamedAsLeaving } from '../../diagnostics/leaves';
import { at } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { looksLike } from '../../platform/guesses';
import { suffixOf } from '../../platform/suffixes';
import { ownerOf, type Span, type Type } from '../../syntax/model';

const isCleanedup = (type: Type | undefined): boolean => type?.name.startsWith('LCleanedup') === true;
const isLeavingClass = (type: Type | undefined): boolean =>
  type?.pointers === 0 && !type.isReference && /^(LCleanedup|LString(8|16)?$|LData$)/.test(type.name);

export const euserhlMisuse: Rule = {
  name: 'euserhl-misuse',
  severity: 'warning',
  summary: "One of EUserHL's L-classes is used where it cannot work.",
  reason: `An \`LCleanedup\` object pushes itself when it is constructed and pops itself when its scope ends. So it cannot be a data member (use \`LManaged\`), cannot be mixed with \`CleanupStack\` or LC calls, whose items would be popped in its place, and cannot be used in an LC function, which must leave its own item on top.

Constructing or copying an \`LCleanedup\` object or an \`LString\` can leave. So a function that takes or returns one by value needs an L. One that has such a local is reported by \`missing-l\`.`,
  example: {
    before: `void CStore::CopyL()
    {
    LCleanedupPtr<CItem> source(CItem::NewL());
    CItem* copy = source->CloneLC();
    CleanupStack::PopAndDestroy(copy);
    }`,
    after: `void CStore::CopyL()
    {
    LCleanedupPtr<CItem> source(CItem::NewL());
    LCleanedupPtr<CItem> copy(source->CloneL());
    }`,
  },

  check(context) {
    return [...checkSignature(context), ...checkLocals(context)];
  },

  checkClass({ name, fields }) {
    return fields
      .filter(({ type }) => isCleanedup(type))
      .map((field) =>
        diagnostic(
          field.name,
          field.name.name,
          `\`${name}::${field.name.name}\` would stay on the cleanup stack for as long as its owner lives; use an \`LManaged\` class.`,
        ),
      );
  },
};

function diagnostic({ start, end }: Span, subject: string, message: string, related: Related[] = []): Diagnostic {
  return { span: { start, end }, subject, message, related };
}

function checkSignature(context: RuleContext): Diagnostic[] {
  const { model } = context.analysis;
  if (model.role !== 'function' || isNamedAsLeaving(context) || looksLike.lClass(ownerOf(model))) return [];
  const passed = [model.returns, ...model.parameters.map(({ type }) => type)].find(isLeavingClass);
  const verb = passed === model.returns ? 'returns' : 'takes';
  return passed
    ? [
        diagnostic(
          model.nameSpan,
          passed.name,
          `\`${model.name}\` ${verb} an \`${passed.name}\` by value, which can leave, but its name does not say so.`,
        ),
      ]
    : [];
}

function checkLocals({ analysis: { graph, model } }: RuleContext): Diagnostic[] {
  const guard = graph.locals.find(({ kind, type }) => kind === 'local' && isCleanedup(type) && isLeavingClass(type));
  if (!guard?.declaredAt) return [];
  const { name, declaredAt } = guard;
  if ((suffixOf(model.name)?.pushes ?? 0) > 0) {
    return [
      diagnostic(
        declaredAt,
        name,
        `\`${name}\` pops the top item as \`${model.name}\` returns, which is the one that it must leave there (panic E32USER-CBase 90).`,
      ),
    ];
  }
  const classic = graph.nodes.filter(({ operation }) =>
    operation.kind === 'call'
      ? (suffixOf(operation.callee.name)?.pushes ?? 0) > 0
      : operation.kind === 'push' || operation.kind === 'pop',
  );
  const related = classic.map(({ site }) => at(site, `${site.label} uses the cleanup stack here`));
  return classic[0]
    ? [
        diagnostic(
          declaredAt,
          name,
          `\`${name}\` is mixed with \`${classic[0].site.label}\`, so either may pop the other's item.`,
          related,
        ),
      ]
    : [];
}
