// Types as a fix writes them.
import type { NodeOf } from '../../flow/graph';
import { isDescriptor, isPlainData } from '../../flow/naming';
import { plainType, type Type } from '../../syntax/model';
import type { RuleContext } from '../rule';

/** The platform's functions that return a new buffer. Their headers are seldom in a project. */
const MAKES_BUFFER = /^(Alloc(Read(Resource(AsDes(8|16))?)?)?|Load)(LC?)?$/;

export interface WrittenType {
  readonly type: Type;
  readonly text: string;
  /** Why the compiler may not take it. */
  readonly doubt?: string;
}

export function spellType({ isConst, qualifier, name, templateArguments, pointers, isReference }: Type): string {
  const args = templateArguments.map(spellType).join(', ');
  // Symbian's compilers read `>>` as a shift.
  const brackets = args === '' ? '' : `<${args}${args.endsWith('>') ? ' ' : ''}>`;
  return `${isConst ? 'const ' : ''}${qualifier ? `${qualifier}::` : ''}${name}${brackets}${'*'.repeat(pointers)}${isReference ? '&' : ''}`;
}

/** The type for a variable that is to hold what a call or a `new` gives. `wanted` is what its user takes. */
export function typeOfResult(
  context: RuleContext,
  { operation }: NodeOf<'call' | 'allocate'>,
  wanted?: Type,
): WrittenType | undefined {
  const written = (type: Type, isShown: boolean): WrittenType => ({
    type,
    text: spellType(type),
    doubt: isShown ? undefined : `\`${spellType(type)}\` is a guess at the type`,
  });
  const own = operation.result?.type;
  if (own && own.name !== 'auto') return written(own, isNamedEverywhere(context, own));
  if (operation.kind === 'call' && MAKES_BUFFER.test(operation.callee.name)) {
    const text =
      operation.callee.name === 'AllocL' || operation.callee.name === 'AllocLC'
        ? [operation.receiver?.type, wanted].find((type) => isDescriptor(type?.name ?? ''))
        : undefined;
    const isNarrow = (text?.name ?? operation.callee.name).includes('8');
    return written(plainType(isNarrow ? 'HBufC8' : 'HBufC', 1), text !== undefined);
  }
  return wanted && written(wanted, false);
}

/** A type that is declared inside a class needs that class's name, which its own methods leave out. */
function isNamedEverywhere({ names }: RuleContext, type: Type): boolean {
  if (type.templateArguments.length > 0) return false;
  const model = names.classModel(type.name);
  return model
    ? model.owner === ''
    : isPlainData(type.name) || isDescriptor(type.name) || (type.pointers === 1 && type.name.startsWith('C'));
}
