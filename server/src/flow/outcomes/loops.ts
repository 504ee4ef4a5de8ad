// A loop's body is followed once, for all its rounds: whatever it can change is unknown from its start.
import { between, highest, lowest, TRUE } from '../../domain/ranges';
import { ANSWER, holdsAnswer, isArgument, SIZE, sourcesOf, WORLD, type Term } from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import { APPENDING, changesObject, familyOf } from '../../platform/standard-values';
import type { CallOperation, Node, Place } from '../graph/graph';
import { forEachRead } from '../graph/reads';
import { typeOfParameter } from './causes';
import { disturbOperands, disturbScalars, forgetExposed, forgetSharedConstants } from './effects';
import { comparisonOf } from './tests';
import { made, type Step } from './step';
import { change, isObject, overwrite, store, valueIn, valueOf } from './values';

/** For each node that a jump leads back to, the index of the last such jump. */
export function loopEnds(nodes: readonly Node[]): Map<Node, number> {
  const ends = new Map<Node, number>();
  for (const { index, next } of nodes) for (const target of next) if (target.index <= index) ends.set(target, index);
  return ends;
}

export function enterLoop(step: Step, body: readonly Node[]): void {
  const { path } = step;
  step.walk.log.loops = true;
  /** The directions in which each variable moves. 0 stands for any other change. */
  const moves = new Map<Place, Set<number>>();
  const elements = new Set<Place>();
  const from: Term[] = [];
  for (const { operation } of body) {
    forEachRead(operation, (place) => isSet(step, place) && from.push(path.stateOf(valueIn(step, place))));
    if (operation.kind === 'call' && readsWorld(step, operation)) from.push(WORLD);
    if ((operation.kind !== 'assign' && operation.kind !== 'adjust') || !isSet(step, operation.target)) continue;
    if (operation.kind === 'adjust' && operation.isNextElement) elements.add(operation.target);
    const direction = operation.kind === 'adjust' ? Math.sign(operation.by ?? 0) : 0;
    moves.set(operation.target, (moves.get(operation.target) ?? new Set<number>()).add(direction));
  }

  // A call that reads the world does not make the whole state of an object depend on it.
  const own = from.filter(({ kind }) => kind !== 'world');
  const asksWorld = body.some((node) => takesInput(step, node));
  for (const [place, directions] of moves) {
    const [direction] = directions.size === 1 && !isObject(step, place.type) ? directions : [0];
    // A local flag or tally tells how the loop's input or output went.
    const sources = asksWorld && place.kind === 'local' ? [ANSWER, ...from] : from;
    if (direction) count(step, place, direction, boundsOf(step, place, body) ?? sources);
    // What a range holds does not depend on what the loop does with it.
    else if (elements.has(place))
      overwrite(step, place, isObject(step, place.type) ? [] : from.filter(({ kind }) => kind === 'world'));
    else overwrite(step, place, isObject(step, place.type) ? own : sources);
  }
  const isReading = asksWorld || from.some(holdsAnswer);
  for (const { operation } of body) {
    if (operation.kind === 'call') {
      // A local container that is filled while input is read holds that input.
      const isFilled = isReading && isLocalContainer(operation.receiver?.place);
      repeatCall(step, operation, isFilled ? [ANSWER, ...own] : own);
    } else if (operation.kind === 'change') {
      const changed = operation.operand.place;
      if (changed && isSet(step, changed)) overwrite(step, changed, operation.key ? from : [ANSWER, ...from]);
    }
  }
  forgetSharedConstants(step);
  forgetExposed(step);
  if (elements.size > 0 && body.some(({ operation }) => operation.kind === 'return')) noteSearch(step, from);
}

/** A loop over a range ends with no test. If it is a search, what follows runs because of what was looked for. */
function noteSearch(step: Step, read: readonly Term[]): void {
  // A table whose keys are enumerators is written to cover them, as a `switch` is.
  const isEnumeration = (source: Term): boolean => {
    const type = typeOfParameter(source, step.walk.names);
    return type !== undefined && step.walk.names.enumeratorsOf(type) !== undefined;
  };
  const sought = sourcesOf(read).filter(
    (source) => (isArgument(source) && !isEnumeration(source)) || holdsAnswer(source),
  );
  step.path.assume({ term: made(step, 'searched', sought), range: TRUE }, {});
}

/** Whether the place has a value before the loop begins. */
function isSet(step: Step, place: Place): boolean {
  const object = place.whole?.object.place;
  if (object) return isSet(step, object);
  return (
    place.kind === 'member' || place.kind === 'global' || place === step.walk.graph.self || step.path.values.has(place)
  );
}

function readsWorld({ walk }: Step, call: CallOperation): boolean {
  return (
    call.result !== undefined && (walk.summaryOf(call).behaviour?.callsUnknown ?? !familyOf(call.callee.lineage[0]))
  );
}

function takesInput({ walk }: Step, { operation }: Node): boolean {
  if (operation.kind !== 'call') return operation.kind === 'change' && !operation.key;
  return walk.summaryOf(operation).behaviour?.givesAnswer ?? looksLike.inputOrOutput(operation.callee.name);
}

function isLocalContainer(place: Place | undefined): boolean {
  return place?.kind === 'local' && familyOf(place.type?.name) !== undefined;
}

/** What a counter is compared with in the loop's first test. Undefined if that test is of something else. */
function boundsOf(step: Step, counter: Place, body: readonly Node[]): Term[] | undefined {
  const test = body.map(({ operation }) => operation).find((operation) => operation.kind === 'test');
  if (test?.subject.place !== counter) return undefined;
  const bounds: Term[] = [];
  const tested = body.findIndex(({ operation }) => operation === test);
  for (const { operation } of body.slice(0, tested + 1))
    forEachRead(operation, (place) => place !== counter && isSet(step, place) && bounds.push(valueIn(step, place)));
  return bounds;
}

/** A counter never goes back past where it began. */
function count(step: Step, place: Place, direction: number, from: readonly Term[]): void {
  const { path } = step;
  const first = valueIn(step, place);
  const current = made(step, place.id, [first, ...from]);
  const range = path.rangeOf(first);
  store(step, place, current);
  path.assume(comparisonOf(current, direction > 0 ? '>=' : '<=', first));
  path.assume({
    term: current,
    range: direction > 0 ? between(lowest(range), Infinity) : between(-Infinity, highest(range)),
  });
}

function repeatCall(step: Step, call: CallOperation, from: readonly Term[]): void {
  const { receiver, callee } = call;
  const { behaviour } = step.walk.summaryOf(call);
  const isOlder = ({ place }: { place?: Place }): boolean => place !== undefined && isSet(step, place);
  const outer = {
    ...call,
    receiver: receiver && isOlder(receiver) ? receiver : undefined,
    args: call.args.map((argument) => (isOlder(argument) ? argument : { span: argument.span, form: 'value' as const })),
  };
  if (behaviour?.returns?.every(({ writes }) => writes.length === 0)) return disturbScalars(step, outer, from);
  if (behaviour ?? !familyOf(callee.lineage[0])) return disturbOperands(step, outer, from);

  if (!outer.receiver?.place || !changesObject(callee.name)) return;
  const object = valueOf(step, outer.receiver);
  const size = step.path.read(object, SIZE);
  if (isObject(step, outer.receiver.place.type)) change(step, object, from);
  else overwrite(step, outer.receiver.place, from);
  if (APPENDING.has(callee.name)) step.path.assume(comparisonOf(step.path.read(object, SIZE), '>=', size));
}
