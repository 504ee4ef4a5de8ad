// The calls of overloaded operators, and those that a range `for` makes.
import { isPlainData } from '../../platform/known-types';
import { callOn } from '../../semantics/callees';
import type { Span, Type } from '../../syntax/model';
import type { Formula, Operand, Test } from '../graph/graph';
import type { Builder } from './builder';
import { isProjectObject } from './conversions';
import { dynamicTypeOf } from './dynamic-types';
import { emitCall } from './emit-call';
import { computed, copyOf, unknownValue, valueIn } from './operands';

/** Calls an overloaded operator, if the operand's class is known to have one. */
export function callOperator(
  builder: Builder,
  operator: string,
  at: Span,
  receiver: Operand,
  args: readonly Operand[],
): Operand | undefined {
  const { type } = receiver;
  if (!type || type.pointers > 0 || type.isArray || isPlainData(type.name)) return undefined;
  const argumentTypes = args.map((argument) => argument.type);
  const callee = builder.names.resolveCall({
    ...callOn(type),
    name: `operator${operator}`,
    dynamicType: dynamicTypeOf(receiver, false),
    isQualified: false,
    argumentTypes,
  });
  if (callee.definitions.length + callee.overrides.length === 0 && !callee.stated && !callee.conventional)
    return undefined;
  const { place } = emitCall(builder, at, at, { callee, receiver, args }, operator === '()', undefined);
  // Stream operators return their stream, so that they can be chained.
  if (operator === '<<' || operator === '>>') return receiver;
  const formula: Formula = place
    ? { kind: 'same', operand: valueIn(place, at) }
    : { kind: 'unknown', operands: [receiver, ...args] };
  return computed(at, formula, type.templateArguments.length > 0 ? undefined : callee.returns);
}

/** Calls an operator that is no member, if the project has one for these very classes. Gives the type of its result. */
export function callFreeOperator(
  builder: Builder,
  operator: string,
  at: Span,
  args: readonly Operand[],
): Type | undefined {
  const { names } = builder;
  const argumentTypes = args.map(({ type }) => type);
  // A macro for a scope guard adds a lambda to a value of some type that is made for the purpose.
  const isGivenLambda = args[1]?.callable?.kind === 'lambda';
  if (!isGivenLambda && !argumentTypes.some((type) => isProjectObject(builder, type))) return undefined;
  const callee = names.resolveCall({
    name: `operator${operator}`,
    hasReceiver: false,
    isQualified: false,
    argumentTypes,
  });
  // The best of the operators in sight may be meant for quite other classes.
  const fits = callee.parameters?.every(({ type }, index) => {
    const given = argumentTypes[index];
    if (!isProjectObject(builder, given)) return !isProjectObject(builder, type);
    return names.lineage(given).names.includes(type.name);
  });
  if (!fits || callee.definitions.length === 0) return undefined;
  emitCall(builder, at, at, { callee, args }, false, undefined);
  return callee.returns;
}

/** Calls what `++`, `--` or `*` means for an object of the project, or what a range `for` calls to go through one. */
export function callUnaryOperator(builder: Builder, operator: string, at: Span, operand: Operand): void {
  if (/^(\+\+|--|\*)$/.test(operator)) callOwnMethod(builder, `operator${operator}`, at, operand);
  if (operator !== 'each') return;
  const iterator = unknownValue(at, callOwnMethod(builder, 'begin', at, operand)?.type);
  for (const name of ['operator*', 'operator++']) callOwnMethod(builder, name, at, iterator);
}

/** Calls a comparison of the project's objects. Its result is still taken to be that of comparing their values. */
export function callComparison(builder: Builder, operator: string, at: Span, left: Operand, right: Operand): void {
  if (![left, right].some(({ type }) => isProjectObject(builder, type))) return;
  if (!callOperator(builder, operator, at, copyOf(left), [copyOf(right)]))
    callFreeOperator(builder, operator, at, [left, right].map(copyOf));
}

/** What a test of a value for truth asks: its own `operator bool`, the opposite of its `operator!`, or the value itself. */
export function truthOf(builder: Builder, at: Span, operand: Operand): Pick<Test, 'subject' | 'comparison'> {
  const truth = callOwnMethod(builder, 'operator bool', at, operand);
  const denial = truth ? undefined : callOwnMethod(builder, 'operator!', at, operand);
  return { subject: truth ?? denial ?? operand, comparison: denial ? '==' : '!=' };
}

/** Undefined unless the project has the method's body. */
function callOwnMethod(builder: Builder, name: string, at: Span, object: Operand): Operand | undefined {
  if (!isProjectObject(builder, object.type)) return undefined;
  const callee = builder.names.resolveCall({ ...callOn(object.type), name, isQualified: false, argumentTypes: [] });
  if (callee.definitions.length === 0) return undefined;
  return copyOf(emitCall(builder, at, at, { callee, receiver: copyOf(object), args: [] }, true, callee.returns));
}
