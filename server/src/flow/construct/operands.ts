// Makes operands, and emits the simplest operations on them.
import type { Scalar } from '../../domain/scalars';
import { LIST, type Term } from '../../domain/terms';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { callNamed, callOn } from '../../semantics/callees';
import { isDirectoryIterator } from '../../platform/known-types';
import type { Callee } from '../../semantics/names';
import { typeWith, type Expression, type Span, type Type } from '../../syntax/model';
import type { Formula, Operand, Place } from '../graph/graph';
import type { Builder } from './builder';

export function unknownValue(span: Span, type?: Type): Operand {
  return { span, type, place: undefined, form: 'value', constant: undefined, callable: undefined };
}

export function constantValue(span: Span, constant: Scalar | undefined): Operand {
  return { span, type: undefined, place: undefined, form: 'value', constant, callable: undefined };
}

export function computed(span: Span, formula: Formula, type?: Type): Operand {
  return { ...unknownValue(span, type), formula };
}

export function termValue(span: Span, term: Term, type?: Type): Operand {
  return computed(span, { kind: 'term', term }, type);
}

/** An operand with the same value, through which no object's ownership passes. */
export function copyOf(operand: Operand): Operand {
  return computed(operand.span, { kind: 'same', operand }, operand.type);
}

/** A braced list, which may keep what its parts point to. */
export function listOf(builder: Builder, span: Span, operands: readonly Operand[]): Operand {
  for (const part of operands) escape(builder, part);
  return computed(span, { kind: 'operation', operator: LIST, operands });
}

export function valueIn(place: Place, span: Span, callable = place.callable): Operand {
  return { span, type: place.type, place, form: 'value', constant: undefined, callable };
}

export function assign(builder: Builder, target: Operand, value: Operand): void {
  if (target.place && target.form === 'value') {
    builder.parts.delete(target.place);
    target.place.source = value.form === 'value' ? value.place?.source : undefined;
    builder.emit({ kind: 'assign', target: target.place, value }, target.span, target.place.name);
  } else if (value.form !== 'pointee') {
    escape(builder, value);
  }
}

export function adjust(
  builder: Builder,
  { place, form, span }: Operand,
  by: number | undefined,
  operator?: string,
  amount?: Operand,
): void {
  if (!place || form !== 'value') return;
  builder.parts.delete(place);
  builder.emit({ kind: 'adjust', target: place, by, operator, amount }, span);
}

export function escape(builder: Builder, operand: Operand): void {
  if (operand.place) builder.emit({ kind: 'escape', operand }, operand.span);
}

/** Whatever refers to a pointer variable sees each object that is later put there, and may end it. */
export function bindReference(builder: Builder, operand: Operand): void {
  escape(builder, isPointerVariable(operand) ? { ...operand, form: 'address' } : operand);
}

export function isPointerVariable({ form, place }: Operand): boolean {
  return form === 'value' && place?.kind === 'local' && isPointer(place.type);
}

export function dereference(builder: Builder, operand: Operand): void {
  if (
    operand.form === 'value' &&
    operand.place &&
    (operand.place.kind !== 'derived' || operand.place.whole?.field !== undefined) &&
    operand.place !== builder.places.self
  ) {
    builder.emit({ kind: 'dereference', operand }, operand.span, operand.place.name);
  }
}

/** If the number from `thread.Handle()` is stored or returned, another object may take over closing the handle. */
export function handOverHandle(builder: Builder, kept: Expression | undefined): void {
  const access = kept?.kind === 'call' && kept.callee.kind === 'member' ? kept.callee : undefined;
  if (access?.member.name === 'Handle' && access.object.kind === 'name')
    escape(builder, builder.evaluate(access.object));
}

/** The class whose members `operand.x` or `operand->x` reaches. A template with an arrow is taken for a smart pointer. */
export function classReached({ names }: Builder, { type }: Operand, isArrow: boolean): Type | undefined {
  if (!isArrow || type?.pointers !== 0) return type;
  const returns = names.isClass(type.name)
    ? names.resolveCall({ ...callOn(type), name: 'operator->', isQualified: false }).returns
    : undefined;
  if (returns?.pointers === 1 && names.isClass(returns)) return returns;
  return isDirectoryIterator(type.name) ? elementType(type) : type.templateArguments[0];
}

export function elementType(container: Type | undefined): Type | undefined {
  if (!container) return undefined;
  if (container.isArray) return typeWith(container, { isArray: false });
  if (container.pointers > 0) return pointee(container);
  if (isDirectoryIterator(container.name)) return typeWith(container, { name: 'directory_entry' });
  const element = container.templateArguments[looksLike.map(container.name) ? 1 : 0];
  return element && looksLike.containerOfPointers(container.name)
    ? typeWith(element, { pointers: element.pointers + 1 })
    : element;
}

export function pointee(type: Type | undefined): Type | undefined {
  return type && type.pointers > 0 ? typeWith(type, { pointers: type.pointers - 1, isReference: false }) : undefined;
}

/** The function that is named, or the `operator()` of an object. */
export function functionBehind({ names }: Builder, { callable, type }: Operand): Callee | undefined {
  if (callable?.kind === 'name') {
    return names.resolveCall(callNamed(callable));
  }
  return !callable && type ? names.resolveCall({ ...callOn(type), name: 'operator()', isQualified: false }) : undefined;
}

/** Notes that a name which is no variable's stands for a function of the project, if it does. */
export function referTo(builder: Builder, operand: Operand): Operand {
  const callee = functionBehind(builder, operand);
  if (!operand.place || callee?.definitions.length !== 1) return operand;
  const call = { kind: 'call', callee, args: [], isConstructor: false } as const;
  builder.emit({ kind: 'refer', place: operand.place, call }, operand.span, callee.name);
  return operand;
}
