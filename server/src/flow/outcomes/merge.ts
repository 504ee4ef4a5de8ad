// Where paths meet. Those that differ in one fact are merged, since nothing is lost by it. Others are kept apart up to
// a limit, and past it the two that are most alike give up what they disagree on.
import type { Fact, Write } from '../../domain/outcomes';
import { EVERY_NUMBER, includes, union } from '../../domain/ranges';
import { isConstant, readFrom, unknown, type Term } from '../../domain/terms';
import { intrinsicRange } from './intrinsic';
import { CONTENTS, Path, type Caught } from './path';

/** Giving up a variable's value loses more than giving up a fact. */
const COST_OF_VALUE = 100;
/** A long try block may throw one type from hundreds of places, and a few of them can stand for the rest in a rethrow. */
const MAX_CAUGHT_ALIKE = 6;

/** `at` names the unknowns that merging makes. */
export function mergePaths(arrivals: readonly Path[], limit: number, at: string): Path[] {
  const kept: Path[] = [];
  for (let path of arrivals) {
    for (;;) {
      const distances = kept.map((other) => distance(other, path));
      const least = Math.min(...distances);
      const [nearest] = least <= 1 || kept.length >= limit ? kept.splice(distances.indexOf(least), 1) : [];
      if (!nearest) break;
      path = joined(nearest, path, at);
    }
    kept.push(path);
  }
  return kept;
}

/** At most 1 if the two can be merged with no loss. */
function distance(a: Path, b: Path): number {
  let values = a.caught.length === b.caught.length && a.caught.every((each) => b.caught.includes(each)) ? 0 : 1;
  values += entriesApart(a.values, b.values, (x, y) => x.key === y.key);
  values += entriesApart(a.memory, b.memory, (x, y) => x.value.key === y.value.key);
  return values > 0 ? values * COST_OF_VALUE : factsApart(a.facts, b.facts);
}

function entriesApart<K, V>(a: ReadonlyMap<K, V>, b: ReadonlyMap<K, V>, isSame: (x: V, y: V) => boolean): number {
  let apart = a.size + b.size;
  a.forEach((own, key) => {
    const other = b.get(key);
    if (other !== undefined) apart -= own === other || isSame(own, other) ? 2 : 1;
  });
  return apart;
}

/** In how many terms two conditions differ. It is at most 1 if their union is a condition too. */
export function factsApart(a: ReadonlyMap<string, Fact>, b: ReadonlyMap<string, Fact>): number {
  let [differing, isAWider, isBWider] = [0, true, true];
  const compare = (key: string): void => {
    const [inA, inB] = [a.get(key)?.range ?? EVERY_NUMBER, b.get(key)?.range ?? EVERY_NUMBER];
    if (inA === inB) return;
    const [aHoldsB, bHoldsA] = [includes(inA, inB), includes(inB, inA)];
    if (!aHoldsB || !bHoldsA) differing++;
    isAWider &&= aHoldsB;
    isBWider &&= bHoldsA;
  };
  for (const key of a.keys()) compare(key);
  for (const key of b.keys()) if (!a.has(key)) compare(key);
  return isAWider || isBWider ? 0 : differing;
}

/** What holds if either condition does. */
export function eitherOf<T extends Fact>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, Fact>): Map<string, T> {
  const either = new Map<string, T>();
  for (const [key, fact] of a) {
    const other = b.get(key)?.range ?? EVERY_NUMBER;
    const range = other === fact.range ? other : union(fact.range, other);
    const saysNothing =
      range !== fact.range &&
      includes(
        range,
        intrinsicRange(fact.term, () => EVERY_NUMBER),
      );
    if (!saysNothing) either.set(key, range === fact.range ? fact : { ...fact, range });
  }
  return either;
}

function eitherCaught(a: readonly Caught[], b: readonly Caught[]): readonly Caught[] {
  const [more, fewer] = a.length < b.length ? [b, a] : [a, b];
  const adds = (caught: Caught): boolean =>
    !more.includes(caught) && more.filter((other) => isAlike(other, caught)).length < MAX_CAUGHT_ALIKE;
  const added = fewer.filter(adds);
  return added.length === 0 ? more : more === a ? [...a, ...added] : [...added, ...b];
}

function isAlike({ handler, outcome }: Caught, other: Caught): boolean {
  if (handler !== other.handler || outcome.kind !== 'throw' || other.outcome.kind !== 'throw') return false;
  return outcome.type === other.outcome.type && outcome.isPrecondition === other.outcome.isPrecondition;
}

function joined(a: Path, b: Path, at: string): Path {
  const both = new Path(undefined, undefined, eitherOf(a.facts, b.facts), eitherCaught(a.caught, b.caught));
  // Which of two values it is depends on what chose the paths.
  const tests = [a, b].flatMap(({ cause }) => cause.test?.term ?? []);
  const either = (name: string | number, inA: Term, inB: Term, from = tests): Term => {
    if (inA.key === inB.key) return inA;
    // A flag only records the test that set it.
    const isFlag = [inA, inB].every(isConstant);
    const term = unknown(`${at}/${name}`, isFlag ? readFrom(from) : [...readFrom([inA, inB]), ...from]);
    both.facts.delete(term.key);
    both.assume({ term, range: union(a.rangeOf(inA), b.rangeOf(inB)) });
    return term;
  };
  a.values.forEach((value, place) => both.values.set(place, either(place.id, value, b.values.get(place) ?? value)));
  b.values.forEach((value, place) => a.values.has(place) || both.values.set(place, value));
  const joinWrite = (write: Write, key: string): void => {
    if (both.memory.has(key)) return;
    const { object, name } = write;
    const isShared = a.memory.get(key) === b.memory.get(key);
    // A branch changes few of the fields of a given object, so the rest do not come to depend on its test.
    const from = name === CONTENTS && object.kind === 'input' ? [] : tests;
    both.memory.set(
      key,
      isShared ? write : { object, name, value: either(key, a.read(object, name), b.read(object, name), from) },
    );
  };
  a.memory.forEach(joinWrite);
  b.memory.forEach(joinWrite);
  return both;
}
