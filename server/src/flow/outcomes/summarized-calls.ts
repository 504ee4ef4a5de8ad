// Applies a callee's outcomes and its ways of returning to the caller's path.
import { callable, mapTerms, type Behaviour, type Cause, type Fact, type Return } from '../../domain/outcomes';
import { between } from '../../domain/ranges';
import {
  ANSWER,
  applied,
  GLOBALS,
  input,
  isConstant,
  isExpressible,
  readFrom,
  WORLD,
  type Term,
} from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import type { CallOperation } from '../graph/graph';
import { inputsOf } from './arguments';
import { disturbOperands, disturbScalars, forgetSharedConstants } from './effects';
import { noteKeptByCall } from './kept';
import { isOfSibling } from './object-classes';
import { CONTENTS, type Path } from './path';
import { mayThrowAnything, raiseAll } from './raise';
import { made, type Step } from './step';
import { Substitution } from './substitution';
import { valueOf } from './values';

export function callKnown(step: Step, operation: CallOperation, behaviour: Behaviour, args: readonly Term[]): Path[] {
  const { path, walk, node } = step;
  const { callee, receiver, result } = operation;
  const { outcomes, returns, onlyThrows, callsUnknown, givesAnswer } = behaviour;
  const inputs = inputsOf(step, operation, args);
  const into = new Substitution(path, inputs, `${node.index}:`);
  const states = [...(receiver ? [valueOf(step, receiver)] : []), ...args].map((operand) => path.stateOf(operand));
  const from = givesAnswer ? [ANSWER, ...states] : callsUnknown ? [WORLD, ...states] : states;
  const unwound = (landed: Step): void => {
    if (returns?.every(({ writes }) => writes.length === 0)) disturbScalars(landed, operation, from);
    else disturbOperands(landed, operation, from);
  };

  const reaching = outcomes.filter((each) =>
    behaviour.isNoexcept ? each.kind === 'invocation' : !isOfSibling(step, operation, each),
  );
  raiseAll(step, reaching, into, {
    isExplicit: returns?.length === 0 && callee.isNoReturn,
    onlyThrows,
    mayReturn: () => returns?.some(({ when }) => path.supposing(when.map(into.fact))) ?? true,
    isExempt: (type) => looksLike.assertion(callee.name) || (looksLike.badTextException(type) && args.some(isPattern)),
    isWrittenOut: ({ key }) => key.startsWith('$') && !operation.args[Number(key.slice(1))]?.place,
    unwound,
  });
  if (callsUnknown && !behaviour.isNoexcept) mayThrowAnything(step, { unwound });
  walk.log.callsUnknown ||= callsUnknown && !node.site.ignoresThrows;
  walk.log.loops ||= returns?.length === 0 && !onlyThrows;
  noteKeptByCall(step, operation, behaviour, into);

  // Two calls of a function that changes nothing agree, so that a test of one settles the other.
  const isPure =
    !callsUnknown && !givesAnswer && (returns?.every(({ writes }) => writes.length === 0) ?? callee.isConst === true);
  const answer = isPure
    ? applied(`${callee.name}()`, states.length > 0 ? states : [path.stateOf(GLOBALS)])
    : made(step, 'result', from);
  if (!returns) {
    disturbOperands(step, operation, from);
    if (callsUnknown) forgetSharedConstants(step);
    if (result) path.values.set(result, answer);
    return [path];
  }

  return returns.flatMap((way, index) => {
    const returned = {
      ...step,
      path: returns.length === 1 && way.writes.length === 0 && !callsUnknown ? path : path.clone(),
    };
    if (callsUnknown) forgetSharedConstants(returned);
    const blame = returns.length > 1 && isTelling(step, operation, way, into) ? way.cause : undefined;
    if (!comeBack(returned.path, way, into, returns.length === 1, blame)) return [];
    const isChoice = returns.length > 1 && !(way.cause.test && isExpressible(way.cause.test.term));
    if (isChoice && !choose(returned, isPure ? answer : undefined, returns, index, into, blame)) return [];
    disturbScalars(returned, operation, from);
    const isVague = isPure && returns.length === 1 && !isExpressible(way.value) && way.when.length === 0;
    if (result) returned.path.values.set(result, isVague ? answer : into.term(way.value));
    return returned.path;
  });
}

/**
 * Whether the callee's test stands for a later one of the caller's. A test of a constant that it gives adds no fact, so
 * nothing else would tell why that holds.
 */
function isTelling({ node }: Step, { result }: CallOperation, { value, writes }: Return, into: Substitution): boolean {
  const becomesConstant = (term: Term): boolean => term.kind !== 'unknown' && isConstant(into.term(term));
  if (node.site.ignoresThrows) return false;
  return (result !== undefined && becomesConstant(value)) || writes.some((write) => becomesConstant(write.value));
}

/** Applies one way of returning, and returns false if this path's values rule it out. */
function comeBack(
  path: Path,
  { when, cause, writes }: Return,
  into: Substitution,
  isOnlyWay: boolean,
  blame?: Cause,
): boolean {
  const holds = (fact: Fact): boolean => (isOnlyWay ? path.note(fact) : path.assume(fact));
  if (!when.map(into.fact).every(holds)) return false;
  if (!isOnlyWay && cause.test && isExpressible(cause.test.term)) path.assume(into.fact(cause.test), blame);
  for (const { object, name, value } of writes) {
    // An object that is filled from another gets what that holds at the time.
    const written = name === CONTENTS ? path.stateOf(into.term(value)) : into.term(value);
    path.write(into.term(object), name, written);
  }
  return true;
}

/** Notes which way of returning the callee took, where that hangs on a test that the caller cannot express. */
function choose(
  step: Step,
  answer: Term | undefined,
  ways: readonly Return[],
  index: number,
  into: Substitution,
  blame: Cause | undefined,
): boolean {
  const tests = ways.flatMap(({ cause }) => (cause.test ? into.term(cause.test.term) : []));
  const term = answer ? applied('way', [answer]) : made(step, 'way', readFrom(tests));
  // The ranges cover every number between them, so nothing is left of them when the paths are merged again.
  const range = between(index === 0 ? -Infinity : index, index === ways.length - 1 ? Infinity : index);
  return step.path.assume({ term, range }, blame && { verdict: blame.verdict });
}

function isPattern(term: Term): boolean {
  return term.kind === 'text' && /%.|\{.*\}/.test(term.text);
}

/** The value of a function's name. Its parameters are renamed, so that they cannot be taken for the caller's. */
export function functionValue(step: Step, operation: CallOperation): Term {
  const { behaviour } = step.walk.summaryOf(operation);
  const parameters = (operation.callee.parameters ?? []).map((_, index) => input(`#${operation.callee.name}.${index}`));
  const into = new Substitution(undefined, inputsOf(step, {}, parameters), `${step.node.index}:`);
  const outcomes = behaviour?.isNoexcept === false ? behaviour.outcomes.map((each) => mapTerms(each, into.term)) : [];
  for (const outcome of outcomes) step.walk.log.origins.set(outcome, operation.callee);
  return callable(parameters, outcomes);
}
