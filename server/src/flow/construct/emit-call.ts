// Emits a call whose operands have been evaluated.
import { callNamed } from '../../semantics/callees';
import type { Callee } from '../../semantics/names';
import type { Span, Type } from '../../syntax/model';
import type { CallOperation, Operand } from '../graph/graph';
import type { Builder } from './builder';
import { convert, isProjectObject } from './conversions';
import { unknownValue, valueIn } from './operands';

export function emitCall(
  builder: Builder,
  name: Span,
  whole: Span,
  { callee, receiver, args }: Pick<CallOperation, 'callee' | 'receiver' | 'args'>,
  isUsed: boolean,
  type: Type | undefined,
): Operand {
  if (!callee.isTemplate)
    args.forEach((argument, index) => convert(builder, argument, callee.parameters?.[index]?.type));
  runDefaults(builder, callee, args.length, name);
  const result = isUsed ? builder.places.temporary(type) : undefined;
  if (result) result.source = callee;
  const emit = (): void =>
    builder.emit({ kind: 'call', callee, receiver, args, result, isConstructor: false }, name, callee.name);
  // A coroutine that starts suspended does not run here if what it gives is dropped or returned.
  const isReturned = builder.statement?.kind === 'return' && builder.statement.value === whole;
  const isNeverResumed =
    (!isUsed || (isReturned && builder.names.isNoexcept)) &&
    isProjectObject(builder, callee.returns) &&
    builder.names.promiseBehaviourOf(callee.returns) === 'rethrows-when-resumed';
  if (isNeverResumed) builder.within({ ignoresThrows: true }, emit);
  else emit();
  return result ? valueIn(result, whole) : unknownValue(whole, type);
}

/** A default argument is worked out by the caller. Only the outermost call in it is followed. */
export function runDefaults(builder: Builder, { parameters = [] }: Callee, given: number, at: Span): void {
  const { names } = builder;
  for (let index = given; index < parameters.length && names.specialMembers.areFollowed; index++) {
    const call = parameters[index]?.defaultArgument;
    if (call?.kind !== 'call' || call.callee.kind !== 'name') continue;
    const args = call.args.map(() => unknownValue(at));
    const callee = names.resolveCall({ ...callNamed(call.callee), argumentTypes: args.map(({ type }) => type) });
    if (callee.definitions.length > 0)
      builder.emit({ kind: 'call', callee, args, isConstructor: false }, at, callee.name);
  }
}
