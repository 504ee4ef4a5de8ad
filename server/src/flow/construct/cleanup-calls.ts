// The calls that work on the cleanup stack directly.
import { isInteger, isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { plainType, type Call, type Name } from '../../syntax/model';
import type { CallOperation, Cleanup, Operand } from '../graph/graph';
import type { Builder } from './builder';
import { functionBehind, unknownValue } from './operands';

const HELPERS = new Map<string, Cleanup>([
  ['CleanupDeletePushL', 'delete'],
  ['CleanupArrayDeletePushL', 'array-delete'],
  ['CleanupClosePushL', 'close'],
  ['CleanupReleasePushL', 'close'],
  ['CleanupResetAndDestroyPushL', 'destroy-elements'],
]);

/** Builds a push, a pop, a check or a `TCleanupItem`. Returns undefined for any other call. */
export function evaluateCleanupCall(builder: Builder, call: Call, callee: Name): Operand | undefined {
  const { name, qualifier } = callee;
  const evaluateArguments = (): Operand[] => call.args.map((argument) => builder.evaluate(argument));

  if (name === 'TCleanupItem') return cleanupItem(evaluateArguments(), call);
  const cleanup = cleanupOf(callee, call.args.length);
  if (cleanup) {
    const [operand = unknownValue(call)] = evaluateArguments();
    const isItem =
      operand.type?.name === 'TCleanupItem' ||
      (cleanup === 'by-overload' && operand.type?.pointers === 0 && !operand.type.isArray);
    const itemCall = isItem ? callOfItem(builder, operand) : undefined;
    builder.emit({ kind: 'push', operand, cleanup: isItem ? 'custom' : cleanup, itemCall, call }, callee, name);
  } else if (qualifier === 'CleanupStack' && (name === 'Pop' || name === 'PopAndDestroy')) {
    const [first, second] = evaluateArguments();
    const count = first && (second || isCount(first)) ? first : undefined;
    if (count?.place) count.place.isPopCount = true;
    builder.emit(
      { kind: 'pop', destroys: name !== 'Pop', count, expected: count ? second : first, call },
      callee,
      name,
    );
  } else if (qualifier === 'CleanupStack' && name === 'Check') {
    const [expected = unknownValue(call)] = evaluateArguments();
    builder.emit({ kind: 'check', expected }, callee, name);
  } else {
    return undefined;
  }
  return unknownValue(call);
}

/**
 * The operand for a `TCleanupItem` has the value of the pointer that it holds,
 * and its `callable` is the cleanup operation.
 */
export function cleanupItem(args: readonly Operand[], call: Operand['span']): Operand {
  return { ...(args[1] ?? unknownValue(call)), type: plainType('TCleanupItem'), callable: args[0]?.callable };
}

function callOfItem(builder: Builder, item: Operand): CallOperation | undefined {
  const callee = item.callable && functionBehind(builder, item);
  return callee && { kind: 'call', callee, args: [item], isConstructor: false };
}

function cleanupOf({ name, qualifier }: Name, argumentCount: number): Cleanup | undefined {
  if (qualifier === 'CleanupStack') return name === 'PushL' ? 'by-overload' : undefined;
  // `CleanupClose<T>::PushL` is what `CleanupClosePushL` calls.
  const helper = name === 'PushL' ? `${qualifier ?? ''}PushL` : name;
  if (argumentCount !== 1 || !looksLike.pushHelper(helper)) return undefined;
  return HELPERS.get(helper) ?? (looksLike.destroying(helper) ? 'destroy-elements' : 'custom');
}

function isCount({ type, constant, place, form }: Operand): boolean {
  if (constant) return true;
  if (form !== 'value' || isPointer(type)) return false;
  return isInteger(type) || !place || place.kind === 'temporary' || looksLike.count(place.name);
}
