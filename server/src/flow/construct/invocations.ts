// The calls of constructors, and of values that hold something to call.
import { isPointer } from '../../domain/types';
import { isPlainData } from '../../platform/known-types';
import { callOn } from '../../semantics/callees';
import { typeWith, type Span, type Type } from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { isObjectOf, isProjectObject } from './conversions';
import { runDefaults } from './emit-call';
import { runElsewhere } from './lambdas';
import { bindReference, copyOf, escape, isPointerVariable, unknownValue, valueIn } from './operands';
import { callOperator } from './operators';
import { constructImplicitly, copyImplicitly, destroyNow } from './special-members';
import { isThread, start } from './threads';

/** Calls the constructor of `object`, which may keep the pointers that it is given. */
export function construct(builder: Builder, type: Type, object: Operand, args: readonly Operand[]): void {
  if (isPlainData(type.name) || isPointer(type) || type.name === '') {
    for (const argument of args) if (isPointer(argument.type)) escape(builder, argument);
    return;
  }
  if (isThread(type) && !isThread(args[0]?.type)) start(builder, object.span, type.name, args, { what: 'thread' });
  if (/^(unique|shared)_ptr$/.test(type.name) && args.length > 0) runDeleter(builder, type, object.span, args[1]);
  const argumentTypes = args.map((argument) => argument.type);
  const callee = builder.names.resolveCall({
    ...callOn(type),
    name: type.name,
    isQualified: true,
    argumentTypes,
  });
  const [only] = args.length === 1 ? args : [];
  // No constructor that takes something else can outrank the copy constructor, even one that the compiler writes.
  if (
    only &&
    isObjectOf(only, type) &&
    callee.definitions.length > 0 &&
    callee.parameters?.[0]?.type.name !== type.name
  )
    return copyImplicitly(builder, type, only, object.span);
  runDefaults(builder, callee, args.length, object.span);
  if (args.length > 0 || callee.definitions.length > 0 || callee.stated || callee.conventional) {
    builder.emit({ kind: 'call', callee, receiver: object, args, isConstructor: true }, object.span, type.name);
  } else {
    constructImplicitly(builder, type, object);
  }
  // A constructor or an aggregate that is given a pointer variable itself may keep it, as a guard does.
  args.forEach((argument, index) => {
    if (argument.form === 'address' && isPointer(argument.place?.type) && builder.names.specialMembers.areFollowed)
      escape(builder, argument);
    if (!isPointerVariable(argument)) return;
    const takers = callee.parameters ?? builder.names.classModel(type.name)?.fields;
    if (takers?.[index]?.type.isReference) bindReference(builder, argument);
  });
}

/** A smart pointer's destructor is `noexcept`, and calls its deleter at some later time. */
export function runDeleter(builder: Builder, pointer: Type, at: Span, given?: Operand): void {
  const how = { border: 'noexcept', surrounds: 'deleter', start: builder.site(at, pointer.name) } as const;
  if (given?.callable?.kind === 'lambda') return runElsewhere(builder, given.callable, how);
  const later = (work: () => void): void => {
    const run = (): void => {
      builder.inside({ kind: 'border', ...how, ...builder.barrierAt(at, pointer.name) }, work);
      builder.current = undefined;
    };
    builder.fork(at, [() => undefined, run]);
  };
  const [object, deleter = given?.type] = pointer.templateArguments;
  const isPlainDelete = !given && !deleter;
  if (isProjectObject(builder, deleter))
    later(() => void callOperator(builder, '()', at, unknownValue(at, deleter), [unknownValue(at)]));
  if (isPlainDelete && isProjectObject(builder, object) && builder.names.specialMembers.mayThrowWhenDestroyed(object))
    later(() => destroyNow(builder, object, at));
}

/** Calls the default constructor for the elements of an array. */
export function constructElements(builder: Builder, array: Type, at: Span): void {
  const element = typeWith(array, { isArray: false });
  if (builder.names.specialMembers.areFollowed) construct(builder, element, unknownValue(at, element), []);
}

/** Calls a value, such as a `std::function` or a pointer to a function. */
export function invoke(
  builder: Builder,
  at: Span,
  target: Operand,
  args: readonly Operand[],
  isDeferred = false,
): Operand {
  const result = builder.places.temporary(undefined);
  const label = target.formula?.kind === 'field' ? target.formula.name : target.place?.name;
  builder.emit({ kind: 'invoke', target, args, result, isDeferred }, at, label);
  return copyOf(valueIn(result, at));
}
