import { remember } from '../../../../common/remember';
import { between, TRUE } from '../../domain/ranges';
import { callable } from '../../domain/outcomes';
import { NEGATIVE } from '../../domain/scalars';
import {
  ACTIVE_EXCEPTION,
  ALTERNATIVE,
  ANSWER,
  input,
  isParameter,
  number,
  operation as operate,
  SIZE,
  WORLD,
} from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import { isPlainData } from '../../platform/known-types';
import { catcherOfLeave, isTracerPush, type Operation, type Place } from '../graph/graph';
import { call } from './calls';
import { disturbOperands, forgetEverything, forgetExposed, forgetSharedConstants } from './effects';
import { noteKeptInMember } from './kept';
import type { Path } from './path';
import { invoke, leaveIf, mayThrowAnything, throwHere } from './raise';
import { lengthOf } from './sizes';
import { insert } from './standard-methods';
import { made, type Step } from './step';
import { functionValue } from './summarized-calls';
import { assumeTest } from './tests';
import { handOverThread } from './threads';
import { activeException, change, converted, familyIn, isObject, overwrite, store, valueIn, valueOf } from './values';

type Kind<K extends Operation['kind']> = Operation & { kind: K };

/** A returning path holds its result in this object's field of the same name. */
export const RESULT = input('result');

/** Carries out a node's operation, and returns the paths that go on. */
export function execute(step: Step): Path[] {
  const { path, node, walk } = step;
  const { operation } = node;
  switch (operation.kind) {
    case 'test':
      return assumeTest(step, operation) ? [path] : [];
    case 'call':
      mayBeTrapped(step);
      return call(step, operation);
    case 'invoke':
      invokeValue(step, operation);
      break;
    case 'start':
      forgetExposed(step);
      if (!operation.entry?.definitions.length && operation.target.callable?.kind !== 'lambda')
        invoke(step, valueOf(step, operation.target), [], { border: operation.what });
      break;
    case 'change':
      changeOperand(step, operation);
      break;
    case 'dereference':
      forgetExposed(step);
      break;
    case 'refer':
      path.values.set(operation.place, functionValue(step, operation.call));
      break;
    case 'push':
    case 'reserve':
      mayBeTrapped(step);
      if (!isTracerPush(node)) leaveIf(step, []);
      break;
    case 'allocate':
      path.values.set(operation.result, made(step, 'object'));
      if (
        operation.leaves ||
        (operation.expression.placement.length === 0 && !looksLike.symbianClass(operation.expression.type.name))
      )
        path.assume({ term: made(step, 'object'), range: TRUE });
      break;
    case 'declare':
      declare(step, operation.place);
      break;
    case 'assign':
      assign(step, operation);
      break;
    case 'adjust':
      adjust(step, operation);
      break;
    case 'escape':
      handOverThread(step, operation.operand);
      break;
    case 'end-scope':
      for (const place of operation.places) path.values.delete(place);
      break;
    case 'forget':
      // A handler is entered from the calls that may throw, with the values that they had.
      if (operation.before === 'handler') return [];
      if (operation.before === 'lambda') enterLambda(step);
      else forgetEverything(step);
      if (!operation.before) mayThrowAnything(step, {});
      break;
    case 'return':
      if (operation.value) {
        const { returns } = walk.names.caller;
        const type = returns && { ...walk.names.expandAlias(returns), isReference: true };
        path.write(RESULT, RESULT.key, converted(step, operation.value, type, 'result'));
      }
      walk.log.returning.push(path);
      return [];
    case 'throw':
      if (operation.type === undefined) rethrow(step);
      else if (operation.type !== 'XLeaveException') throwHere(step, operation.type, path.cause, { isExplicit: true });
      return [];
    default:
      break;
  }
  return [path];
}

/** A lambda runs because something calls it, and not because of the tests that came before it was made. */
function enterLambda(step: Step): void {
  forgetExposed(step);
  step.path.forgetCause();
}

function rethrow(step: Step): void {
  const { node, path, walk } = step;
  // Code that asks whether an exception is active knows better than we do.
  const facts = [...path.facts.values()];
  const hasAsked = facts.some(({ term }) => term.key === ACTIVE_EXCEPTION.key);
  if (!node.site.handler && !hasAsked) remember(walk.log.bareRethrows, node, () => []).push(facts);
  invoke(step, activeException(step), []);
}

/** Any call may leave for all we know, so the code that handles a trapped error is always followed. */
function mayBeTrapped(step: Step): void {
  const { node, walk } = step;
  const catcher = catcherOfLeave(node);
  if (catcher?.kind === 'try' && (node.operation.kind !== 'call' || walk.summaryOf(node.operation).leaves !== 'never'))
    mayThrowAnything(step, {});
  if (catcher?.kind !== 'trap') return;
  const landed = { ...step, path: step.path.clone() };
  if (node.operation.kind === 'call') disturbOperands(landed, node.operation, [WORLD]);
  forgetSharedConstants(landed);
  walk.resume(landed.path, catcher.landing);
}

function invokeValue(step: Step, { target, args, result, isDeferred }: Kind<'invoke'>): void {
  const { path, walk } = step;
  const [value, values] = [valueOf(step, target), args.map((argument) => valueOf(step, argument))];
  if (isDeferred && result) {
    const later = { kind: 'invocation', target: value, args: values, filters: [], when: [], cause: {} } as const;
    path.values.set(result, callable([], [later]));
    return;
  }
  invoke(step, value, values);
  if (value.kind !== 'callable') mayThrowAnything(step, {});
  walk.log.callsUnknown ||= value.kind !== 'callable';
  for (const { place, form } of args)
    if (place?.kind === 'local' && (form === 'address' || isObject(step, place.type))) overwrite(step, place, [WORLD]);
  forgetSharedConstants(step);
  forgetExposed(step);
  // A function that is passed in to be called, as to one that retries it, may well be the system's.
  if (result) path.values.set(result, made(step, 'result', [isParameter(value) ? ANSWER : WORLD]));
}

/** A standard container begins empty, and a smart pointer null. A constructor that is given more follows this. */
function declare(step: Step, place: Place): void {
  const family = place.type?.isReference ? undefined : familyIn(step, place.type);
  step.path.values.delete(place);
  if (family === 'holder') return void step.path.values.set(place, number(0));
  if (place.type?.isReference !== false || !(isObject(step, place.type) || place.type.isArray)) return;
  const object = made(step, 'object');
  step.path.values.set(place, object);
  if (family && family !== 'plain') step.path.write(object, SIZE, number(0));
}

function assign(step: Step, { target, value }: Kind<'assign'>): void {
  const { path } = step;
  const { type } = target;
  const held = converted(step, value, type, 'copy');
  // A static variable is initialized only once, so in a later call it may hold anything.
  const isStatic = target.kind === 'global' && target.declaredAt?.start === step.node.site.span.start;
  if (isStatic && !type?.isConst && !type?.isReference) return;
  if (held.kind === 'callable' && type?.name === 'exception_ptr' && step.walk.exposed.has(target))
    remember(step.walk.log.stashed, target, () => []).push(...held.outcomes);
  noteKeptInMember(step, target, [held]);
  if (value.place?.kind !== 'temporary') handOverThread(step, value);
  if (type?.isReference && isObject(step, type) && path.values.has(target)) {
    change(step, valueIn(step, target), [held]);
    if (familyIn(step, type) === 'optional') path.write(valueIn(step, target), SIZE, path.read(held, SIZE));
    if (type.name === 'variant') path.write(valueIn(step, target), ALTERNATIVE, path.read(held, ALTERNATIVE));
  } else {
    store(step, target, held);
  }
  if (type?.isReference) forgetExposed(step);
  // A TRAP's error is known by its sign alone.
  if (value.constant?.signs === NEGATIVE && held.kind === 'unknown')
    path.assume({ term: held, range: between(-Infinity, -1) });
}

function changeOperand(step: Step, { operand, key, isExtracted }: Kind<'change'>): void {
  const { place, type } = operand;
  if (key) insert(step, valueOf(step, operand), step.path.stateOf(valueOf(step, key)), []);
  else if (place && (!type || isPlainData(type.name))) overwrite(step, place, [ANSWER]);
  else change(step, valueOf(step, operand), [ANSWER]);
  // A word is never empty. Whether one was read at all, the program asks the stream.
  if (isExtracted && familyIn(step, type) === 'text')
    step.path.note({ term: step.path.read(valueOf(step, operand), SIZE), range: between(1, Infinity) });
}

function adjust(step: Step, { target, by, operator, amount }: Kind<'adjust'>): void {
  const operand = amount ? valueOf(step, amount) : by === undefined ? undefined : number(by);
  if (operand && !isObject(step, target.type))
    return store(step, target, operate(operator ?? '+', [valueIn(step, target), operand]));
  const added = amount && familyIn(step, target.type) === 'text' ? lengthOf(step, amount) : undefined;
  const size = added && operate('+', [step.path.read(valueIn(step, target), SIZE), added]);
  overwrite(step, target, [operand ?? WORLD]);
  if (size) step.path.write(valueIn(step, target), SIZE, size);
}
