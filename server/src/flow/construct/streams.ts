// What the operators and methods of streams do besides giving their results.
import { toSummary } from '../../domain/api-summaries';
import { isPlainData, smallestSizeOf } from '../../platform/known-types';
import { isStream, STREAM_FAILURE, transfers } from '../../platform/libraries/streams';
import { callOn } from '../../semantics/callees';
import type { Callee } from '../../semantics/names';
import { asksForThrows } from '../../semantics/stream-masks';
import type { Call, Name, Span } from '../../syntax/model';
import type { Operand, Place } from '../graph/graph';
import type { Builder } from './builder';
import { copyOf } from './operands';

const FAILS = toSummary({ throws: STREAM_FAILURE });

/** Builds `<<` or `>>`, and gives the stream again. Undefined if the operator shifts a number. */
export function shiftStream(
  builder: Builder,
  operator: '<<' | '>>',
  at: Span,
  [stream, value]: readonly [Operand, Operand],
): Operand | undefined {
  // Nothing can be read into a number, so `bits >> 1` is a shift whatever `bits` is.
  const isByNumber = value.constant !== undefined && !value.place;
  if (!mayBeStream(stream) || (isByNumber && (operator === '>>' || !stream.type || stream.type.name === 'auto')))
    return undefined;
  if (operator === '>>') extractDocument(builder, at, value);
  mayFail(builder, stream, `operator${operator}`, at);
  builder.emit({ kind: 'change', operand: stream }, at);
  if (operator === '>>') builder.emit({ kind: 'change', operand: value, isExtracted: true }, at);
  return copyOf(stream);
}

/** Notes that a stream is asked to throw when it fails, or builds the throw of one that has been. */
export function callStream(builder: Builder, stream: Operand, method: Name, call: Call): void {
  if (!stream.place || !isStream(stream.type?.name)) return;
  if (method.name !== 'exceptions') return mayFail(builder, stream, method.name, method);
  const throws = asksForThrows(call);
  if (throws !== undefined) builder.throwingStreams.set(stream.place, throws);
}

function mayFail(builder: Builder, stream: Operand, name: string, at: Span): void {
  const place = placeOf(stream);
  if (!place || !isStream(place.type?.name) || !transfers(name)) return;
  const throws =
    builder.throwingStreams.get(place) ?? (place.kind === 'member' && builder.names.isThrowingStream(place.name));
  if (!throws) return;
  emitBare(builder, { name, lineage: [], isOwnMethod: false, definitions: [], overrides: [], conventional: FAILS }, at);
}

/** A library's table lists the `>>` that parses one of its documents under the document's class. */
function extractDocument(builder: Builder, at: Span, { type }: Operand): void {
  if (type?.pointers !== 0 || isPlainData(type.name)) return;
  const callee = builder.names.resolveCall({ ...callOn(type), name: 'operator>>', isQualified: false });
  if (callee.conventional && callee.definitions.length === 0) emitBare(builder, callee, at);
}

function emitBare(builder: Builder, callee: Callee, at: Span): void {
  builder.emit({ kind: 'call', callee, args: [], isConstructor: false }, at, callee.name);
}

function mayBeStream(operand: Operand): boolean {
  const { type } = operand;
  return (
    placeOf(operand) !== undefined && !(type && (isPlainData(type.name) || smallestSizeOf(type.name) !== undefined))
  );
}

/** The variable at the start of a chain of such operators. */
function placeOf({ place, formula }: Operand): Place | undefined {
  return formula?.kind === 'same' ? placeOf(formula.operand) : place;
}
