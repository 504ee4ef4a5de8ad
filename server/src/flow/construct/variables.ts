import { isHandle } from '../../domain/types';
import { isBuiltIn } from '../../platform/fundamental-types';
import { looksLike } from '../../platform/guesses';
import { isMadeOnlyExplicitly } from '../../platform/known-types';
import { familyOf } from '../../platform/standard-values';
import { typeWith, type Type, type Variable } from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { cleanupItem } from './cleanup-calls';
import { sizeOrValueOf } from './constants';
import { convert, isObjectOf, isProjectObject } from './conversions';
import { nullTypeOf } from './deduction';
import { dynamicTypeOfVariable } from './dynamic-types';
import { construct, constructElements } from './invocations';
import { assign, bindReference, escape, isPointerVariable, listOf, valueIn } from './operands';
import { copyImplicitly, destroyWithScope } from './special-members';
import { partTypes, typeBehindIterator } from './standard-types';

export function declare(builder: Builder, variable: Variable): void {
  if (variable.isStatic) builder.within({ ignoresThrows: true }, () => buildDeclaration(builder, variable));
  else buildDeclaration(builder, variable);
}

function buildDeclaration(builder: Builder, variable: Variable): void {
  const declared = builder.names.expandAlias(variable.type);
  const isDeduced = declared.name === 'auto';
  const wanted =
    !isDeduced && variable.args.length === 1 && (isScalar(declared) || isHandle(declared)) ? declared : undefined;
  builder.elided = variable.args[0];
  const isCopy = variable.isAssigned === true && isMadeOnlyExplicitly(declared.name);
  const given = variable.args
    .map((argument) => builder.evaluate(argument, wanted))
    .map((value) => (isCopy && !value.type ? { ...value, type: declared } : value));
  const isList = variable.isBraced && familyOf(declared.name) === 'sequence' && given[0]?.type?.name !== declared.name;
  const values = isList && given.length > 0 ? [listOf(builder, variable.name, given)] : given;
  const isIterator = looksLike.deducedType(declared.name) && typeBehindIterator(values[0]?.type) !== undefined;
  const deduced = isDeduced || isIterator ? (values[0]?.type ?? nullTypeOf(variable.args[0])) : undefined;
  const type = deduced
    ? typeWith(deduced, {
        isReference: declared.isReference,
        isConst:
          deduced.pointers > 0 ? deduced.isConst || (declared.isConst && declared.pointers > 0) : declared.isConst,
      })
    : builder.names.specialMembers.withDeducedArguments(
        declared,
        values.map((value) => value.type),
      );

  const isElsewhere = variable.isStatic || mayReferToPointer(type);
  const place = builder.places.declare(variable.name, type, isElsewhere ? 'global' : 'local');
  if (!isElsewhere) builder.emit({ kind: 'declare', place }, variable.name, place.name);
  const [referent] = mayReferToPointer(type) ? values.filter(isPointerVariable) : [];
  place.hasCleanup = variable.hasCleanup === true;
  if (place.hasCleanup) bindReference(builder, valueIn(place, variable.name));
  if (referent) bindReference(builder, referent);
  else initialize(builder, valueIn(place, variable.name), type, values);
  place.holdsLiteral = type.isConst && type.pointers === 0 && variable.args[0]?.kind === 'literal';
  place.sizeOrValue = sizeOrValueOf(builder, variable, type);
  const parts = variable.bindings ? partTypes(builder.names, type) : [];
  variable.bindings?.forEach((name, index) => {
    const part = builder.places.declare(name, parts[index], 'global');
    builder.parts.set(part, { kind: 'field', object: valueIn(place, variable.name), name: `[${index}]` });
  });
  if (isElsewhere) return;
  place.dynamicType = dynamicTypeOfVariable(builder, variable, type, values);
  destroyWithScope(builder, valueIn(place, variable.name));
  place.isScopeGuard = !isScalar(type) && builder.names.isScopeGuard(type.name);
  builder.places.markConstructed(place);
}

/** Gives a variable or a member its first value. */
export function initialize(
  builder: Builder,
  target: Operand,
  type: Type | undefined,
  values: readonly Operand[],
): void {
  const [only] = values.length === 1 ? values : [];
  // A class may do anything around a callable that it is made from, as a `packaged_task` keeps what that throws.
  const isWrapped = familyOf(type?.name) === 'task' || isProjectObject(builder, type);
  if (target.place) target.place.callable = isWrapped ? undefined : only?.callable;
  if (only && type && isScalar(type)) convert(builder, only, type);
  if (only && type && isCopyOf(only, type)) copyImplicitly(builder, type, only, target.span);
  if (type?.name === 'TCleanupItem') assign(builder, target, only ?? cleanupItem(values, target.span));
  else if (only && (!type || isCopyOf(only, type))) assign(builder, target, only);
  else if (type?.pointers === 0 && !type.isArray) construct(builder, type, target, values);
  else if (type?.pointers === 0 && values.length === 0) constructElements(builder, type, target.span);
  else for (const value of values) escape(builder, value);
}

/** What is stored through such a reference outlives it. */
function mayReferToPointer({ name, pointers, isReference, isConst }: Type): boolean {
  return isReference && (pointers > 0 || (name === 'auto' && !isConst));
}

function isScalar(type: Type): boolean {
  return !type.isArray && (type.pointers > 0 || type.isReference || isBuiltIn(type.name) || type.name === 'auto');
}

function isCopyOf(value: Operand, type: Type): boolean {
  const isEnumerator = value.constant !== undefined && looksLike.tClass(type.name);
  return isScalar(type) || isEnumerator || isObjectOf(value, type);
}
