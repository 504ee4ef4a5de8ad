// What the standard library's free functions give and throw.
import { callable } from '../../domain/outcomes';
import { FALSE, TRUE } from '../../domain/ranges';
import {
  ALTERNATIVE,
  constant,
  FITS,
  inputBehind,
  IS_SEEN,
  MATCHED,
  NOT,
  number,
  operandsOf,
  operation,
  readFrom,
  SIZE,
  sourcesOf,
  STARTS_WITH_NUMBER,
  type Term,
} from '../../domain/terms';
import { isNumberType } from '../../platform/known-types';
import { COMPUTING_FUNCTIONS, familyOf, PARSING, PURE_FUNCTIONS } from '../../platform/standard-values';
import { isLocal, nodesOfKind, type CallOperation, type Operand, type Place } from '../graph/graph';
import { UNKNOWN_TYPE } from '../graph/handlers';
import { LIKELY, UNLIKELY } from './causes';
import { type Result, refuses } from './modelled-call';
import { normalized } from './path';
import { invoke, throwHere } from './raise';
import { made, type Step } from './step';
import { comparisonOf } from './tests';
import { activeException, store } from './values';

export function callFunction(
  step: Step,
  { callee: { name }, args: operands }: CallOperation,
  args: readonly Term[],
): Result | undefined {
  const states = args.map((argument) => step.path.stateOf(argument));
  const [first] = states;
  if (name === 'current_exception' || name.startsWith('uncaught_exception')) return activeException(step);
  // With no argument, these are the limits of a type.
  if (!first) return ['min', 'max', 'lowest'].includes(name) ? constant(`limit:${name}`) : undefined;
  if (operands[0]?.type?.name === 'variant' && args[0] && args[1]) return readVariant(step, name, args[0], args[1]);
  const size = args.length === 1 && /^(s?size|empty)$/.test(name) ? step.path.read(args[0] ?? first, SIZE) : undefined;
  if (size) return name === 'empty' ? operation(NOT, [size]) : size;
  if (name === 'clamp') return operation('min', [operation('max', states.slice(0, 2)), ...states.slice(2, 3)]);
  if (name === 'strcmp' && states[1]?.kind === 'text') return comparisonOf(first, '==', states[1]).term;
  if (PURE_FUNCTIONS.has(name)) return operation(name.toLowerCase(), states);
  if (COMPUTING_FUNCTIONS.has(name)) return made(step, 'result', readFrom(states));
  if (familyOf(name) === 'text' || familyOf(name) === 'holder' || isNumberType(name)) return first;
  if (name === 'rethrow_exception') return rethrow(step, first, operands[0]?.place);
  if (name === 'make_exception_ptr') {
    const type = operands[0]?.type?.name ?? UNKNOWN_TYPE;
    return callable([], [{ kind: 'throw', type, when: [], cause: {}, route: [] }]);
  }
  if (/^regex_(match|search)$/.test(name)) return match(step, operands, states);
  return PARSING.has(name) ? parseNumber(step, name, first, states[2]) : undefined;
}

function match(step: Step, operands: readonly Operand[], states: readonly Term[]): Result {
  const pieces = operands.find(({ type }) => /^(w?[sc]match|match_results)$/.test(type?.name ?? ''))?.place;
  if (pieces) store(step, pieces, made(step, 'pieces', [MATCHED, ...readFrom(states)]));
  return made(step, 'result', readFrom(states));
}

function parseNumber(step: Step, name: string, text: Term, base = number(10)): Result {
  const cause = sourcesOf([text]).some(({ key }) => key === MATCHED.key) ? UNLIKELY : LIKELY;
  const throwUnless = (term: Term, type: string): void => {
    const path = step.path.supposing([{ term, range: FALSE }]);
    if (path) throwHere({ ...step, path }, type, cause);
    step.path.note({ term, range: TRUE });
  };
  if (operandsOf(text, 'to_string').length === 0) {
    throwUnless(operation(STARTS_WITH_NUMBER, [text, base]), 'std::invalid_argument');
    throwUnless(operation(FITS, [text, number(digitsThatFit(name, base))]), 'std::out_of_range');
  }
  return operation(name, [text]);
}

function digitsThatFit(parser: string, base: Term): number {
  const bits = parser === 'stoi' ? 31 : 63;
  return Math.floor(bits / Math.log2(base.key === '16' ? 16 : 10));
}

function readVariant(step: Step, name: string, variant: Term, wanted: Term): Result | undefined {
  const mismatch = comparisonOf(step.path.read(variant, ALTERNATIVE), '!=', wanted);
  if (name === 'holds_alternative' || name === 'get_if') return operation(NOT, [mismatch.term]);
  if (name !== 'get') return undefined;
  // Code that has asked about another alternative has ruled the rest out, in a way that is not followed.
  const hasAsked = step.path.facts.has(normalized(mismatch).term.key);
  return refuses(step, 'std::bad_variant_access', mismatch, hasAsked ? 'unlikely' : undefined)
    ? 'throws'
    : made(step, 'result', [variant]);
}

/** If no function on the way sees what was caught, something of an unknown type is thrown. */
function rethrow(step: Step, pointer: Term, place: Place | undefined): Result {
  // The test for whether there is an exception did not cause it, so one with no cause of its own counts.
  const holding = step.path.clone();
  holding.assume({ term: made(step, 'held'), range: TRUE }, LIKELY);
  invoke({ ...step, path: holding }, pointer, []);
  const path = step.path.supposing([{ term: operation(IS_SEEN, [pointer]), range: FALSE }]);
  const holders = sourcesOf([pointer]).filter(inputBehind);
  const unseen = path?.supposing(holders.map((holder) => ({ term: operation(IS_SEEN, [holder]), range: FALSE })));
  // A variable that was lent out only hands on the failure of other code, and no throw is seen there.
  const isLent =
    place !== undefined &&
    isLocal(place) &&
    nodesOfKind(step.walk.graph, 'call').some(({ operation: { args } }) =>
      args.some((each) => each.form === 'address' && each.place === place),
    );
  if (unseen) throwHere({ ...step, path: unseen }, UNKNOWN_TYPE, isLent ? UNLIKELY : LIKELY);
  return 'throws';
}
