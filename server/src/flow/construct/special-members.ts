// The calls of constructors and destructors that no code spells out.
import type { Callee } from '../../semantics/names';
import type { Construction } from '../../semantics/special-members';
import { typeNamed, typeWith, type Call, type Span, type Type } from '../../syntax/model';
import type { CallOperation, Operand } from '../graph/graph';
import type { Builder } from './builder';
import { computed, copyOf, valueIn } from './operands';

function callsOf(callees: readonly Callee[], receiver?: Operand): CallOperation[] {
  return callees.map((callee) => ({ kind: 'call', callee, receiver, args: [], isConstructor: false }));
}

function constructorCalls(constructions: readonly Construction[], whole: Operand): CallOperation[] {
  return constructions.map(({ callee, members }) => {
    const receiver = members.reduce(
      (object, name) => computed(whole.span, { kind: 'field', object, name }),
      copyOf(whole),
    );
    return { kind: 'call', callee, receiver, args: [], isConstructor: true };
  });
}

function emitAll(builder: Builder, calls: readonly CallOperation[], at: Span): void {
  for (const call of calls) builder.emit(call, at, call.callee.name);
}

/** Calls what the compiler's own default constructor of a class would. */
export function constructImplicitly(builder: Builder, type: Type, object: Operand): void {
  emitAll(builder, constructorCalls(builder.names.specialMembers.implicitConstruction(type), object), object.span);
}

/** Calls the copy constructor, if an object is made from another that has a name. A temporary is built in place. */
export function copyImplicitly(builder: Builder, type: Type, source: Operand, at: Span): void {
  const isCopied = source.isMoved
    ? builder.names.specialMembers.copiesWhenMoved(type)
    : source.place && source.place.kind !== 'temporary';
  if (!isCopied || type.isArray) return;
  const args = [copyOf(source)];
  for (const callee of builder.names.specialMembers.copyConstruction(type))
    builder.emit({ kind: 'call', callee, args, isConstructor: true }, at, callee.name);
}

/** Builds a constructor's initializers, and among them the bases and members that it does not name. */
export function initializeParts(builder: Builder, buildInitializer: (initializer: Call) => void): void {
  const { names } = builder;
  const { role, initializers, nameSpan } = names.caller;
  const parts = role === 'constructor' ? names.specialMembers.defaultInitializations(names.ownClass) : [];
  const positions = initializers.map(({ callee }) => {
    const own = callee.kind === 'name' ? [callee.name, names.expandAlias(typeNamed(callee)).name] : [];
    return parts.findIndex(({ name }) => own.includes(name));
  });
  // An initializer that names no part delegates to another constructor, or stands for parts that are unknown.
  let next = positions.includes(-1) ? parts.length : 0;
  const self = valueIn(builder.places.self, nameSpan);
  const initializeUpTo = (end: number): void => {
    for (; next < end; next++)
      if (!positions.includes(next))
        emitAll(builder, constructorCalls(parts[next]?.constructions ?? [], self), nameSpan);
  };
  const written = initializers.map((initializer, index) => ({ initializer, position: positions[index] ?? 0 }));
  // They run in the order of the declarations, however they are written.
  if (!positions.includes(-1)) written.sort((a, b) => a.position - b.position);
  for (const { initializer, position } of written) {
    initializeUpTo(position);
    buildInitializer(initializer);
  }
  initializeUpTo(parts.length);
}

/** Notes that a variable's destructor may throw where its scope ends. */
export function destroyWithScope(builder: Builder, variable: Operand): void {
  const { place, type } = variable;
  const callees = type ? builder.names.specialMembers.destruction(type, false) : [];
  // Only the class's own destructor is called on the variable itself.
  const receiver = callees.every(({ name }) => name === `~${type?.name ?? ''}`) ? variable : undefined;
  if (place && callees.length > 0)
    builder.destructors.set(place, { calls: callsOf(callees, receiver), barrier: builder.context.barrier });
}

/** Notes that a destructor goes on to destroy its members and bases, wherever it returns. */
export function destroyPartsAtEnd(builder: Builder): void {
  const { names, places, context } = builder;
  const callees = names.caller.role === 'destructor' ? names.specialMembers.destructionOfParts(names.ownClass) : [];
  if (callees.length > 0) builder.destructors.set(places.self, { calls: callsOf(callees), barrier: context.barrier });
}

/** Calls the destructors that may throw as the function returns. A variable that is returned lives on as the result. */
export function destroyAtReturn(builder: Builder, at: Span, value: Operand | undefined): void {
  if (builder.destructors.size === 0) return;
  const kept = value?.form === 'value' && !builder.names.caller.returns?.isReference ? value.place : undefined;
  for (const { places } of builder.places.scopesAbove(0))
    builder.destroy(
      places.filter((place) => place !== kept),
      at,
    );
  builder.destroy([builder.places.self], at);
}

/** Ends a temporary, or with `delete` what a pointer leads to. */
export function destroyNow(builder: Builder, type: Type | undefined, at: Span): void {
  if (!type || type.pointers > 1) return;
  const object = typeWith(type, { pointers: 0, isReference: false });
  emitAll(builder, callsOf(builder.names.specialMembers.destruction(object, type.pointers === 1)), at);
}
