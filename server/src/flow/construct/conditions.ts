import { ANY_SIGN, anythingBut, meet, NEGATIVE, NON_ZERO, POSITIVE, ZERO, type Scalar } from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { isBoolean } from '../../platform/known-types';
import type { Expression } from '../../syntax/model';
import type { Node, Operand, Place, Tested } from '../graph/graph';
import type { Builder } from './builder';
import { spell } from './spelling';

/** What is known of a value when a test of it holds, and when it fails. */
type Outcomes = readonly [yes: Scalar, no: Scalar];

const TRUTH: Outcomes = [{ signs: NON_ZERO }, { signs: ZERO }];
const SIGNS_AGAINST_ZERO: Readonly<Partial<Record<string, number>>> = {
  '==': ZERO,
  '!=': NON_ZERO,
  '<': NEGATIVE,
  '<=': NEGATIVE | ZERO,
  '>': POSITIVE,
  '>=': POSITIVE | ZERO,
};

export function isCondition(expression: Expression): boolean {
  if (expression.kind === 'unary') return expression.operator === '!';
  return (
    expression.kind === 'binary' &&
    (expression.operator in SIGNS_AGAINST_ZERO || ['&&', '||'].includes(expression.operator))
  );
}

export interface Branch {
  readonly yes: Node;
  readonly no: Node;
  /**
   * A loop repeats its test because the answer may change, so only what it shows about local variables is remembered.
   */
  readonly isLoopTest?: boolean;
}

/** Sends control to one of two labels, and notes on each branch what the test has shown. */
export function branchOn(builder: Builder, test: Expression, branch: Branch): void {
  builder.countTerm();
  if (test.kind === 'unary' && test.operator === '!') {
    branchOn(builder, test.operand, { ...branch, yes: branch.no, no: branch.yes });
  } else if (test.kind === 'binary' && (test.operator === '&&' || test.operator === '||')) {
    const second = builder.label(test);
    branchOn(builder, test.left, test.operator === '&&' ? { ...branch, yes: second } : { ...branch, no: second });
    builder.append(second);
    branchOn(builder, test.right, branch);
  } else if (test.kind === 'binary' && test.operator === ',') {
    builder.evaluateForEffect(test.left);
    branchOn(builder, test.right, branch);
  } else if (test.kind === 'binary' && test.operator in SIGNS_AGAINST_ZERO) {
    branchOnComparison(builder, test, branch);
  } else {
    const operand = builder.evaluate(test);
    // A variable that is passed to a predicate, as in `if (is_empty(value))`, counts as tested.
    for (const argument of test.kind === 'call' ? test.args : []) {
      const local = argument.kind === 'name' ? builder.places.local(argument.name) : undefined;
      if (local) local.isExamined = true;
    }
    emitBranch(builder, test, placesHolding(builder, test, operand, branch), operand.constant, TRUTH, branch);
  }
}

function branchOnComparison(builder: Builder, test: Expression & { kind: 'binary' }, branch: Branch): void {
  const [left, right] = [builder.evaluate(test.left), builder.evaluate(test.right)];
  for (const { place } of [left, right]) if (place) place.isExamined = true;
  const isReversed = !right.constant;
  const [subject, expression, constant] = isReversed
    ? [right, test.right, left.constant]
    : [left, test.left, right.constant];
  const operator = isReversed ? test.operator.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<')) : test.operator;
  const outcomes = constant && outcomesOf(operator, constant, subject);
  if (outcomes) {
    emitBranch(builder, test, placesHolding(builder, expression, subject, branch), subject.constant, outcomes, branch);
    return;
  }

  // Code that compares two pointers expects that they may be the same object.
  for (const operand of [left, right]) {
    if (isPointer(operand.type)) builder.emit({ kind: 'escape', operand }, test);
  }
  const negated = { '!=': '==', '>=': '<', '<=': '>' }[test.operator];
  const place = branch.isLoopTest
    ? undefined
    : conditionPlace(builder, { ...test, operator: negated ?? test.operator });
  emitBranch(builder, test, place ? [place] : [], undefined, negated ? [TRUTH[1], TRUTH[0]] : TRUTH, branch);
}

function outcomesOf(operator: string, constant: Scalar, subject: Operand): Outcomes | undefined {
  if (constant.signs === ZERO) {
    const signs = SIGNS_AGAINST_ZERO[operator] ?? ANY_SIGN;
    return [{ signs }, { signs: ANY_SIGN & ~signs }];
  }
  if (constant.is === undefined || (operator !== '==' && operator !== '!=')) return undefined;
  const isTruthTest = constant.is === 1 && isBoolean(subject.type?.name);
  const [equal, unequal] = isTruthTest ? TRUTH : [constant, anythingBut(constant.is)];
  return operator === '==' ? [equal, unequal] : [unequal, equal];
}

/** The places that a test of this value gives information about. */
export function placesHolding(builder: Builder, expression: Expression, operand: Operand, branch?: Branch): Place[] {
  const own = operand.form === 'value' ? operand.place : undefined;
  if (branch?.isLoopTest) return own && ['local', 'parameter', 'temporary'].includes(own.kind) ? [own] : [];
  const outcome = own && own.kind !== 'temporary' ? undefined : conditionPlace(builder, expression);
  return [own, outcome].filter((place) => place !== undefined);
}

function conditionPlace(builder: Builder, expression: Expression): Place | undefined {
  const spelling = spell(builder.places, expression);
  const place = spelling && builder.places.condition(spelling.text, spelling.variables);
  if (place) place.tests++;
  return place;
}

function emitBranch(
  builder: Builder,
  test: Expression,
  places: readonly Place[],
  constant: Scalar | undefined,
  outcomes: Outcomes,
  { yes, no }: Branch,
): void {
  const origin = builder.current;
  for (const place of places) place.isExamined = true;
  const tests = whatIsTested(places[0], outcomes);
  outcomes.forEach((value, index) => {
    if (constant && !meet(constant, value)) return;
    builder.current = origin;
    const decision = { kind: 'branch', span: builder.site(test).span, holds: index === 0, tests } as const;
    places.forEach((place, position) =>
      builder.emit({ kind: 'assume', place, value, decision: position === 0 ? decision : undefined }, test),
    );
    builder.jump(index === 0 ? yes : no);
  });
}

function whatIsTested(place: Place | undefined, outcomes: Outcomes): Tested {
  if (place?.kind === 'member' || place?.kind === 'derived') return 'field';
  const isTruthTest = outcomes.some(({ signs }) => signs === ZERO);
  return isTruthTest && (place?.kind === 'parameter' || place?.kind === 'local') ? place.kind : 'computation';
}

export function buildIf(builder: Builder, test: Expression, whenTrue: () => void, whenFalse?: () => void): void {
  const [yes, no, end] = [builder.label(test), builder.label(test), builder.label(test)];
  branchOn(builder, test, { yes, no });
  builder.append(yes);
  builder.guardedBy(test, whenTrue);
  builder.jump(end);
  builder.append(no);
  if (whenFalse) builder.guardedBy(test, whenFalse);
  builder.append(end);
}
