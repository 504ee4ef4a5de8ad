// The constructors and conversion operators that are called to make a value of the type that is wanted.
import { callOn } from '../../semantics/callees';
import { typeWith, type Span, type Type } from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { copyOf, unknownValue } from './operands';

export function isProjectObject({ names }: Builder, type: Type | undefined): type is Type {
  return type?.pointers === 0 && !type.isArray && names.specialMembers.areFollowed && names.isClass(type);
}

/** Whether the value is itself an object of the type, from which another can be copied. */
export function isObjectOf({ type: own }: Operand, type: Type): boolean {
  return own?.name === type.name && own.pointers === 0;
}

/** Converts a value to `wanted`, if its own type is known to be another. */
export function convert(builder: Builder, value: Operand, wanted: Type | undefined): void {
  const { type, span } = value;
  if (!type || !wanted || type.name === wanted.name || (wanted.isReference && !wanted.isConst)) return;
  if (isProjectObject(builder, type) && wanted.pointers === 0) {
    const name = `operator ${wanted.name}`;
    const callee = builder.names.resolveCall({ ...callOn(type), name, isQualified: false, argumentTypes: [] });
    if (callee.definitions.length > 0)
      return builder.emit(
        { kind: 'call', callee, receiver: copyOf(value), args: [], isConstructor: false },
        span,
        name,
      );
  }
  constructFrom(builder, wanted, [value], value);
}

/** Builds an object from a braced list. Gives it if its class has no constructor, so that the list fills its fields. */
export function constructFromList(
  builder: Builder,
  type: Type,
  parts: readonly Operand[],
  at: Span,
): Operand | undefined {
  if (!isProjectObject(builder, type)) return undefined;
  const callee = builder.names.resolveCall({ ...callOn(type), name: type.name, isQualified: true });
  if (callee.parameters ?? callee.definitions.length > 0) {
    constructFrom(builder, type, parts, { span: at });
    return undefined;
  }
  const receiver = unknownValue(at, type);
  builder.emit({ kind: 'call', callee, receiver, args: parts.map(copyOf), isConstructor: true }, at, type.name);
  return copyOf(receiver);
}

/** Calls the constructor that makes a new object of other things. Who owns those is settled by the code around. */
export function constructFrom(
  builder: Builder,
  wanted: Type | undefined,
  args: readonly Operand[],
  { span }: Pick<Operand, 'span'>,
): void {
  if (!isProjectObject(builder, wanted)) return;
  const { names } = builder;
  const [only] = args.length === 1 ? args : [];
  // A single argument of unknown type may well be an object that is only moved.
  if (only && (!only.type || (only.type.pointers === 0 && names.lineage(only.type).names.includes(wanted.name))))
    return;
  const argumentTypes = args.map(({ type }) => type);
  const callee = names.resolveCall({ ...callOn(wanted), name: wanted.name, isQualified: true, argumentTypes });
  if (callee.definitions.length === 0 || !callee.parameters || callee.parameters[0]?.type.name === wanted.name) return;
  const receiver = unknownValue(span, typeWith(wanted, { isReference: false }));
  builder.emit({ kind: 'call', callee, receiver, args: args.map(copyOf), isConstructor: true }, span, wanted.name);
}
