// Reduces what the paths showed to what a caller needs: few outcomes, in terms of the function's inputs.
import { groupsOf } from '../../../../common/groups';
import { remember } from '../../../../common/remember';
import {
  callable,
  mapTerms,
  type Behaviour,
  type Cause,
  type Fact,
  type Outcome,
  type Return,
  type Write,
} from '../../domain/outcomes';
import { EVERY_NUMBER, negated, sum } from '../../domain/ranges';
import {
  field,
  holdsAnswer,
  inputBehind,
  isConstant,
  isExpressible,
  operandsOf,
  operation,
  unknown,
  type Term,
} from '../../domain/terms';
import { isPointer } from '../../domain/types';
import { isBoolean } from '../../platform/known-types';
import { familyOf } from '../../platform/standard-values';
import type { Names } from '../../semantics/names';
import type { Graph } from '../graph/graph';
import { RESULT } from './execute';
import { mergePaths } from './merge';
import type { OutcomeLog } from './outcome-log';
import { CONTENTS, Path } from './path';
import { isSelector, MAX_ALIKE, reduced } from './reduce';
import { withFewTypes } from './thrown-types';

const MAX_OTHER_FACTS = 4;
const MAX_RETURNS = 4;
/** A predicate's ways are all that it tells, and a test of a rectangle already has five. */
const MAX_RETURNS_OF_PREDICATE = 6;
/** A function that returns no value gives its caller little reason to tell its paths apart. */
const MAX_RETURNS_OF_NOTHING = 1;
const MAX_WRITES = 12;
/** A path is explained exactly for this many calls, and by the shortest way after that. */
const MAX_ROUTE = 8;
/** The result of a function that gives none. That of a coroutine holds no exception. */
const NOTHING = callable([], []);
const RESULT_KEY = `${RESULT.key}.${RESULT.key}`;

/** All that one call throws on one path shares its conditions, and goes on doing so in the summary. */
const DECISIVE = new WeakMap<readonly Fact[], readonly Fact[]>();

export function behaviourOf(log: OutcomeLog, graph: Graph, names: Names): Behaviour {
  const outcomes = reduced(withFewTypes(log.escaping, names), (outcome) => new Renumbering().outcome(outcome));
  for (const path of log.returning) dropPrivate(path, graph);
  const hasResult = log.returning.some(({ memory }) => memory.has(RESULT_KEY));
  const isPredicate = isBoolean(names.caller.returns?.name) && !log.callsUnknown;
  const limit = isPredicate ? MAX_RETURNS_OF_PREDICATE : hasResult ? MAX_RETURNS : MAX_RETURNS_OF_NOTHING;
  const returns = mergePaths(log.returning, limit, 'return').map(returnOf);
  return {
    outcomes,
    isNoexcept: names.isNoexcept,
    returns,
    onlyThrows: returns.length === 0 && !log.loops,
    callsUnknown: log.callsUnknown,
    givesAnswer: returns.some(passesAnswerOn),
  };
}

/** A constant stands for the test that chose it. */
function passesAnswerOn({ value, cause: { test } }: Return): boolean {
  return holdsAnswer(test && isConstant(value) ? test.term : value);
}

/** Numbers the unknowns in the order of their use, so that a summary stays the same when code is moved. */
class Renumbering {
  private readonly numbers = new Map<string, number>();

  readonly term = (term: Term): Term => {
    switch (term.kind) {
      case 'unknown':
        return unknown(String(remember(this.numbers, term.key, () => this.numbers.size)), term.sources.map(this.term));
      case 'field':
        return field(this.term(term.of), term.name);
      case 'operation':
        return operation(term.operator, term.operands.map(this.term));
      case 'callable':
        return callable(term.parameters, term.outcomes.slice(0, MAX_ALIKE).map(this.outcome));
      default:
        return term;
    }
  };

  readonly fact = ({ term, range }: Fact): Fact => ({ term: this.term(term), range });

  /** The conditions that are kept for callers hold no unknowns. */
  readonly outcome = (own: Outcome): Outcome => {
    const outcome = forCallers(own);
    const hasUnknowns = outcome.kind === 'invocation' || outcome.cause.test !== undefined;
    return hasUnknowns ? { ...mapTerms({ ...outcome, when: [] }, this.term), when: outcome.when } : outcome;
  };

  knows = (term: Term): boolean =>
    term.kind === 'field' ? this.knows(term.of) : term.kind === 'input' || this.numbers.has(term.key);
}

function forCallers(outcome: Outcome): Outcome {
  // No caller is blamed for a check that none can be seen to break, so its conditions are not worth carrying.
  const { test } = outcome.cause;
  if (outcome.kind === 'throw' && outcome.isPrecondition && !(test && isExpressible(test.term)))
    return { ...outcome, when: [], cause: { test: undefined, verdict: 'unlikely' }, route: [] };
  const general = { ...outcome, when: remember(DECISIVE, outcome.when, decisive), cause: settled(outcome) };
  return general.kind === 'throw' ? { ...general, route: general.route.slice(0, MAX_ROUTE) } : general;
}

/** The facts that most likely settle an outcome: those on the parameters themselves, and the latest of the others. */
function decisive(known: readonly Fact[]): Fact[] {
  const facts = onInputs(known);
  return facts.filter(({ term }, index) => facts.length - index <= MAX_OTHER_FACTS || isSelector(term));
}

/** No caller has a say in a test of what the world has answered. */
function settled({ cause: { test, verdict } }: Outcome): Cause {
  return test && holdsAnswer(test.term) ? { test: undefined, verdict: verdict ?? 'likely' } : { test, verdict };
}

/** What some facts say of the inputs. A bound on an unknown is also one on an input that it is compared with. */
export function onInputs(facts: readonly Fact[]): Fact[] {
  const kept = new Path();
  for (const { term, range } of facts) {
    const [left, right] = operandsOf(term, '-');
    const known = (side: Term): Fact['range'] =>
      facts.find((fact) => fact.term.key === side.key)?.range ?? EVERY_NUMBER;
    if (isExpressible(term)) kept.assume({ term, range });
    else if (left && right && isExpressible(left)) kept.assume({ term: left, range: sum(range, known(right)) });
    else if (left && right && isExpressible(right))
      kept.assume({ term: right, range: sum(negated(range), known(left)) });
  }
  return [...kept.facts.values()].map(({ term, range }) => ({ term, range }));
}

/** Drops what no caller can see: the variables, and what was written in objects that end with the function. */
function dropPrivate({ values, memory }: Path, { parameters }: Graph): void {
  const copies = parameters.flatMap((place, index) =>
    place?.type?.isReference === false && !isPointer(place.type) && familyOf(place.type.name) !== 'holder'
      ? `$${index}`
      : [],
  );
  values.clear();
  const reachable = new Set<string>();
  const isVisible = (object: Term): boolean =>
    object.kind === 'field'
      ? isVisible(object.of)
      : object.kind === 'input'
        ? !copies.includes(object.key)
        : reachable.has(object.key);
  for (let count = -1; count < reachable.size;) {
    count = reachable.size;
    for (const { object, value } of memory.values()) if (isVisible(object)) reachable.add(value.key);
  }
  for (const [key, { object }] of memory) if (!isVisible(object)) memory.delete(key);
}

function returnOf(path: Path): Return {
  const numbering = new Renumbering();
  const result = path.memory.get(RESULT_KEY);
  const value = numbering.term(result?.value ?? NOTHING);
  const all = [...path.memory.values()].filter((write) => write !== result);
  const writes = (all.length > MAX_WRITES ? wholesale(all) : all).map((write) => ({
    object: numbering.term(write.object),
    name: write.name,
    value: numbering.term(write.value),
  }));
  const facts = [...path.facts.values()];
  const onUnknowns = facts.filter(({ term }) => !isExpressible(term) && numbering.knows(term)).map(numbering.fact);
  const { test, verdict } = path.cause;
  return {
    value,
    writes,
    when: [...onInputs(facts), ...onUnknowns],
    cause: { test: test && numbering.fact(test), verdict },
  };
}

/** Says only which inputs were written. */
function wholesale(writes: readonly Write[]): Write[] {
  const inputs = groupsOf(
    writes.flatMap(({ object }) => inputBehind(object) ?? []),
    ({ key }) => key,
  );
  return inputs.map(([object]) => ({ object, name: CONTENTS, value: unknown(object.key, [object]) }));
}
