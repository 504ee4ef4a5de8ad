// Types as a fix writes them.
import type { RuleContext } from '../../diagnostics/context';
import type { CallOperation, NodeOf } from '../../flow/graph/graph';
import { looksLike } from '../../platform/guesses';
import { isDescriptor, isPlainData } from '../../platform/known-types';
import { ownerOf, plainType, typeWith, type Call, type New, type Type } from '../../syntax/model';
import { standsForType } from '../../syntax/spellings';
import { bodiesOf } from './callees';

export interface WrittenType {
  readonly type: Type;
  readonly text: string;
  /** Why it may not compile. */
  readonly doubt?: string;
}

export function spellType({ isConst, qualifier, name, templateArguments, pointers, isReference }: Type): string {
  const args = templateArguments.map(spellType).join(', ');
  // Symbian's compilers read `>>` as a shift.
  const brackets = args === '' ? '' : `<${args}${args.endsWith('>') ? ' ' : ''}>`;
  return `${isConst ? 'const ' : ''}${qualifier ? `${qualifier}::` : ''}${name}${brackets}${'*'.repeat(pointers)}${isReference ? '&' : ''}`;
}

/**
 * The type for a variable that is to hold the result of a call or a `new`.
 * `wanted` is the type that the surrounding code expects.
 */
export function typeOfResult(
  context: RuleContext,
  { operation }: NodeOf<'call' | 'allocate'>,
  expression: Call | New,
  wanted?: Type,
): WrittenType | undefined {
  const own = operation.result?.type;
  if (own && own.name !== 'auto') {
    return operation.kind === 'call' && expression.kind === 'call'
      ? typeOfCall(context, operation, expression, own)
      : written(own, isNamedEverywhere(context, own));
  }
  if (operation.kind === 'call' && looksLike.bufferFactory(operation.callee.name)) {
    const text =
      operation.callee.name === 'AllocL' || operation.callee.name === 'AllocLC'
        ? [operation.receiver?.type, wanted].find((type) => isDescriptor(type?.name ?? ''))
        : undefined;
    const isNarrow = (text?.name ?? operation.callee.name).includes('8');
    return written(plainType(isNarrow ? 'HBufC8' : 'HBufC', 1), text !== undefined);
  }
  return wanted && written(wanted, false);
}

function written(type: Type, isShown: boolean, text = spellType(type)): WrittenType {
  return { type, text, doubt: isShown ? undefined : `\`${text}\` is a guess at the type` };
}

/**
 * A callee spells its result type for its own scope, so this spells it for the caller's.
 * Undefined if that cannot be done.
 */
function typeOfCall(context: RuleContext, call: CallOperation, { callee }: Call, type: Type): WrittenType | undefined {
  const { names, layout } = context;
  const model = names.classModel(type.name);
  const bodies = bodiesOf(context, call).map((analysis) => analysis.model);
  const parameters = bodies.flatMap(({ templateParameters }) => templateParameters);
  const isDependent = ({ name, templateArguments }: Type): boolean =>
    parameters.includes(name) || templateArguments.some(isDependent);

  // In `Ui::CBox<TInt>::NewL()` the caller has spelled the class out already.
  const isOwnClass = !type.qualifier && type.templateArguments.every(isDependent);
  if (
    callee.kind === 'name' &&
    callee.qualifier &&
    isOwnClass &&
    names.expandAlias(plainType(callee.qualifier)).name === type.name
  ) {
    const name = layout.slice(callee).replace(new RegExp(`\\s*::\\s*${callee.name}\\b[^:]*$`), '');
    const isShown =
      type.templateArguments.length === 0 &&
      !/>\s*::/.test(name) &&
      (model !== undefined || isNamedEverywhere(context, type));
    return written(type, isShown, spellType(typeWith(type, { name, templateArguments: [] })));
  }
  if (isDependent(type)) return undefined;

  // Inside a template, the bare name of the class implies its template arguments, which the caller must spell out.
  const object = call.receiver?.type;
  const instance = [
    ...(object ? [object] : []),
    ...call.callee.lineage.flatMap((name) => names.classModel(name)?.bases ?? []),
  ].find(({ name, templateArguments }) => name === type.name && templateArguments.length > 0);
  if (type.templateArguments.length === 0) {
    if (instance)
      return written(
        typeWith(type, { qualifier: instance.qualifier, templateArguments: instance.templateArguments }),
        false,
      );
    const isTemplate = bodies.some((body) => body.templateParameters.length > 0 && ownerOf(body) === type.name);
    if (isTemplate && ownerOf(names.caller) !== type.name) return undefined;
  }

  const inScope = ['', ...names.caller.scope, ...names.lineage(ownerOf(names.caller)).names];
  if (model && !type.qualifier && !inScope.includes(model.owner)) {
    const scope = bodies.find((body) => body.scope.includes(model.owner))?.scope ?? [model.owner];
    return written(typeWith(type, { qualifier: scope.slice(0, scope.indexOf(model.owner) + 1).join('::') }), false);
  }
  // The callee's namespace may declare its own class of that name, without the project defining it.
  const [owner = ''] = call.callee.lineage;
  const namespace = names.classModel(owner)?.owner ?? owner;
  const mayBeLocal =
    call.callee.returns !== undefined &&
    !inScope.includes(namespace) &&
    !isPlainData(type.name) &&
    !isDescriptor(type.name);
  return written(type, !mayBeLocal && isNamedEverywhere(context, type));
}

/** Whether the type's bare name works in any scope. That of a nested type works only inside its class. */
function isNamedEverywhere({ names, layout }: RuleContext, type: Type): boolean {
  if (type.templateArguments.length > 0 || standsForType(type.name, layout.slice(names.caller))) return false;
  const model = names.classModel(type.name);
  return model
    ? model.owner === ''
    : isPlainData(type.name) ||
        isDescriptor(type.name) ||
        (type.pointers === 1 && looksLike.platformPointee(type.name));
}
