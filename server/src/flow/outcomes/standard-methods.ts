// What the methods of standard classes do with sizes, keys and emptiness, and the throws that depend on those.
import { type Fact } from '../../domain/outcomes';
import { complement, FALSE, NOT_NEGATIVE, TRUE } from '../../domain/ranges';
import {
  ALTERNATIVE,
  HAS,
  NOT,
  NPOS,
  number,
  operandsOf,
  operation,
  readFrom,
  SEARCH,
  SIZE,
  sourcesOf,
  splitOffset,
  type Term,
} from '../../domain/terms';
import {
  APPENDING,
  CHANGING,
  INSERTING,
  POSITIONED,
  REMOVING,
  SEARCHING,
  type Family,
} from '../../platform/standard-values';
import { UNLIKELY } from './causes';
import { WORK } from './constructions';
import { forgetExposed } from './effects';
import { type Method, type Result, refuses } from './modelled-call';
import { normalized, type Known } from './path';
import { invoke, throwHere } from './raise';
import { sizeAfter } from './sizes';
import { made, type Step } from './step';
import { comparisonOf } from './tests';
import { JOINABLE } from './threads';
import { change, store } from './values';

export function callMethod(method: Method, family: Family): Result {
  const size = family === 'text' || family === 'sequence' ? sizeAfter(method, family) : undefined;
  const result = MODELS[family](method) ?? callAny(method);
  if (size) method.path.write(method.object, SIZE, size);
  return result;
}

const MODELS: Readonly<Record<Family, (method: Method) => Result | undefined>> = {
  sequence: callSequence,
  text: (method) => callText(method) ?? callSequence(method),
  keyed: callKeyed,
  optional: callOptional,
  holder: callHolder,
  future: ({ name, object, ...step }) => {
    if (name === 'get') invoke(step, step.path.stateOf(object), []);
    return name === 'share' ? step.path.stateOf(object) : undefined;
  },
  // What it runs is thrown by its future, and not by its call.
  task: ({ name, object, path }) => (name === 'get_future' ? path.read(object, WORK) : undefined),
  thread: (method) => {
    const { name, object, path } = method;
    if (name === 'join') forgetExposed(method);
    if (name === 'join' || name === 'detach') path.write(object, JOINABLE, number(0));
    return name === 'joinable' ? path.read(object, JOINABLE) : undefined;
  },
  plain: (method) => {
    // Code that asks a variant for its index, or has just filled it, knows more than we can follow.
    if (method.name !== 'index' && method.name !== 'emplace') return undefined;
    const result = callAny(method);
    method.path.write(method.object, ALTERNATIVE, made(method, ALTERNATIVE));
    return result;
  },
};

export function measure({ name, args, path, object }: Method): Result | undefined {
  if (args.length > 0) return undefined;
  if (name === 'size' || name === 'length') return path.read(object, SIZE);
  return name === 'empty' ? operation(NOT, [path.read(object, SIZE)]) : undefined;
}

/** What every standard object does. A method that is not known to change it is taken only to look at it. */
function callAny(method: Method): Result {
  const { name, path, object, args } = method;
  if (name === 'clear') return resize(method, number(0));
  if (!CHANGING.has(name)) {
    const looked = name.replace(/^c(?=begin|end)/, '');
    return (
      measure(method) ??
      operation(
        looked,
        [object, ...args].map((each) => path.stateOf(each)),
      )
    );
  }
  if (name === 'swap' && args[0]) change(method, args[0], [object]);
  change(method, object, readFrom(args.map((argument) => path.stateOf(argument))));
  return made(method, 'result', [object, ...args]);
}

function resize(method: Method, size: Term): Term {
  change(method, method.object, method.args);
  method.path.write(method.object, SIZE, size);
  return method.object;
}

function callSequence(method: Method): Result | undefined {
  const { name, path, object, args } = method;
  const [first] = args;
  const size = path.read(object, SIZE);
  if (APPENDING.has(name) || REMOVING.has(name)) {
    resize(method, operation(APPENDING.has(name) ? '+' : '-', [size, number(1)]));
    return made(method, 'result', args);
  }
  if (name === 'front') return operation('[]', [path.stateOf(object), number(0)]);
  if (name === 'resize' && first) return resize(method, first);
  if (name !== 'at' || !first) return undefined;
  const negative = { term: first, range: complement(NOT_NEGATIVE) };
  const beyond = path.shows(negative) || isFromEnd(first, size) ? negative : comparisonOf(first, '>=', size);
  return refuses(method, 'std::out_of_range', beyond) ? 'throws' : operation('[]', [path.stateOf(object), first]);
}

/** Whether a position is `size() - n`, which wraps round if there are too few elements. */
function isFromEnd(position: Term, size: Term): boolean {
  const [base, offset] = splitOffset(position);
  return base?.key === size.key && offset < 0;
}

function callText(method: Method): Result | undefined {
  const { name, path, object, args } = method;
  const [position] = args;
  if (name === 'c_str' || name === 'data') return path.stateOf(object);
  if (name === 'compare' && args.length === 1 && position?.kind === 'text')
    return comparisonOf(path.stateOf(object), '==', position).term;
  if (SEARCHING.has(name))
    return operation(
      `${SEARCH}${name}`,
      [object, ...args].map((each) => path.stateOf(each)),
    );
  if (!POSITIONED.has(name) || !position || (name === 'compare' && args.length < 3)) return undefined;
  // One past `npos` is zero, which is in every string.
  const [found, offset] = splitOffset(position);
  const isFound = found?.kind === 'operation' ? found.operator.startsWith(SEARCH) : found?.key === NPOS.key;
  if (found && isFound && offset === 0) {
    const missing = comparisonOf(found, '==', NPOS);
    // Any other test of the position, or of a search for the same thing from the other end, is meant to rule `npos` out.
    const [own, sought] = [normalized(missing).term.key, found.key.slice(found.key.indexOf('('))];
    const isCompared = [...path.facts.keys()].some((known) => known !== own && known.includes(sought));
    return refuses(method, 'std::out_of_range', missing, isCompared ? 'unlikely' : 'likely') ? 'throws' : undefined;
  }
  const size = path.read(object, SIZE);
  if (found && isFound) {
    const beyond = comparisonOf(position, '>', size);
    const isTested = [...path.facts.keys()].some((known) => known.includes(size.key));
    return offset > lengthSought(found) && !isTested && refuses(method, 'std::out_of_range', beyond)
      ? 'throws'
      : undefined;
  }
  const outside = isFromEnd(position, size)
    ? { term: position, range: complement(NOT_NEGATIVE) }
    : comparisonOf(position, '>', size);
  const { key } = path.stateOf(object);
  // A question about the text may have been put to a function whose answer is not followed.
  const isAboutText = ({ term, isTested }: Known): boolean =>
    term.key !== size.key &&
    (term.key.includes(key) || (isTested && sourcesOf([term]).some((source) => source.key === key)));
  const isBlind =
    (position.kind === 'number' || isFromEnd(position, size)) && ![...path.facts.values()].some(isAboutText);
  if (isBlind) return refuses(method, 'std::out_of_range', outside) ? 'throws' : undefined;
  // Any other position has nearly always been worked out from the text, in ways that are not followed.
  const beyond = path.supposing([outside]);
  if (beyond) throwHere({ ...method, path: beyond }, 'std::out_of_range', UNLIKELY);
  return undefined;
}

/** How far past a position that `find` has given the text is sure to go on. */
function lengthSought(found: Term): number {
  const [, sought] = operandsOf(found, `${SEARCH}find`);
  return sought?.kind === 'text' ? sought.text.length : sought?.kind === 'number' ? 1 : Infinity;
}

function callKeyed(method: Method): Result | undefined {
  const { name, path, object, args } = method;
  const [key] = args.map((argument) => path.stateOf(argument));
  if (!key) return undefined;
  const has = (): Term => operation(HAS, [path.stateOf(object), key]);
  if (name === 'count' || name === 'contains') return has();
  if (name === 'at') {
    // A table that is keyed by an enumeration is written to hold all its values.
    const type = method.call.args[0]?.type;
    const verdict = type && method.walk.names.enumeratorsOf(type) ? 'unlikely' : undefined;
    return refuses(method, 'std::out_of_range', { term: has(), range: FALSE }, verdict) ? 'throws' : undefined;
  }
  if (name === 'erase') {
    change(method, object, []);
    path.assume({ term: has(), range: FALSE });
    return made(method, 'result', [object]);
  }
  if (!INSERTING.has(name)) return undefined;
  insert(method, object, key, args);
  return made(method, 'result', [object, key]);
}

export function insert(step: Step, container: Term, key: Term, from: readonly Term[]): void {
  const has = (): Fact => ({ term: operation(HAS, [step.path.stateOf(container), key]), range: TRUE });
  if (step.path.shows(has())) return;
  change(step, container, [key, ...from]);
  step.path.assume(has());
}

function callOptional(method: Method): Result | undefined {
  const { name, path, object, call } = method;
  const size = path.read(object, SIZE);
  if (name === 'has_value') return size;
  if (name === 'reset' || name === 'emplace') return resize(method, number(name === 'reset' ? 0 : 1));
  if (name !== 'value') return undefined;
  const type = `std::bad_${call.callee.lineage[0] ?? ''}_access`;
  // A test of what `value_or` gives is meant to tell the fallback from a value.
  const hasAsked = [...path.facts.keys()].some((known) => known.includes(`value_or(${path.stateOf(object).key},`));
  return refuses(method, type, { term: size, range: FALSE }, hasAsked ? 'unlikely' : undefined) ? 'throws' : undefined;
}

function callHolder(method: Method): Result | undefined {
  const { name, object, args, call } = method;
  const place = call.receiver?.place;
  if (name === 'get' || name === 'load' || name === 'count') return object;
  if (!place || !CHANGING.has(name)) return undefined;
  const isSet = name === 'reset' || name === 'store' || name === 'release';
  store(method, place, isSet ? (args[0] ?? number(0)) : made(method, 'held', [object, ...args]));
  return isSet ? object : made(method, 'result', [object]);
}
