import {
  ANY_SIGN,
  anythingBut,
  exactly,
  meet,
  NEGATIVE,
  NON_ZERO,
  POSITIVE,
  ZERO,
  type Scalar,
} from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { isBoolean } from '../../platform/known-types';
import type { Expression } from '../../syntax/model';
import type { Comparison, Node, Operand, Place, Test, Tested } from '../graph/graph';
import type { Builder } from './builder';
import { constantValue } from './operands';
import { callComparison, truthOf } from './operators';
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

const OPPOSITES = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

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
  } else if (test.kind === 'cast' && test.type.name === 'bool' && test.type.pointers === 0) {
    branchOn(builder, test.operand, branch);
  } else if (test.kind === 'binary' && test.operator === ',') {
    builder.evaluateForEffect(test.left);
    branchOn(builder, test.right, branch);
  } else if (test.kind === 'binary' && test.operator in SIGNS_AGAINST_ZERO) {
    branchOnComparison(builder, test, branch);
  } else {
    const operand = builder.evaluate(test);
    const places = placesHolding(builder, test, operand, branch);
    const compared = {
      kind: 'test',
      ...truthOf(builder, test, operand),
      against: [constantValue(test, exactly(0))],
    } as const;
    emitBranch(builder, test, { places, constant: operand.constant, outcomes: TRUTH, compared }, branch);
  }
}

function branchOnComparison(builder: Builder, test: Expression & { kind: 'binary' }, branch: Branch): void {
  const [left, right] = [builder.evaluate(test.left), builder.evaluate(test.right)];
  callComparison(builder, test.operator, test, left, right);
  const compared = { kind: 'test', subject: left, comparison: test.operator as Comparison, against: [right] } as const;
  const isReversed = !right.constant;
  const [subject, expression, constant] = isReversed
    ? [right, test.right, left.constant]
    : [left, test.left, right.constant];
  const operator = isReversed ? test.operator.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<')) : test.operator;
  const outcomes = constant && outcomesOf(operator, constant, subject);
  if (outcomes) {
    const places = placesHolding(builder, expression, subject, branch);
    emitBranch(builder, test, { places, constant: subject.constant, outcomes, compared }, branch);
    return;
  }

  // Code that compares two pointers expects that they may be the same object. Such a test of a descriptor may be one
  // for failure.
  for (const operand of [left, right]) {
    if (isPointer(operand.type) || operand.place?.source?.conventional?.result === 'file-descriptor')
      builder.emit({ kind: 'escape', operand }, test);
  }
  const negated = { '!=': '==', '>=': '<', '<=': '>' }[test.operator];
  const place = branch.isLoopTest
    ? undefined
    : conditionPlace(builder, { ...test, operator: negated ?? test.operator });
  const truth: Outcomes = negated ? [TRUTH[1], TRUTH[0]] : TRUTH;
  emitBranch(builder, test, { places: place ? [place] : [], outcomes: truth, compared }, branch);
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

/** What a test shows: of the places that hold its subject, and as a comparison of values. */
interface Shown {
  readonly places: readonly Place[];
  readonly constant?: Scalar;
  readonly outcomes: Outcomes;
  readonly compared: Test;
}

function emitBranch(builder: Builder, test: Expression, shown: Shown, { yes, no }: Branch): void {
  const { places, constant, outcomes, compared } = shown;
  const origin = builder.current;
  const tests = whatIsTested(places[0], outcomes);
  outcomes.forEach((value, index) => {
    if (constant && !meet(constant, value)) return;
    builder.current = origin;
    const decision = { kind: 'branch', span: builder.site(test).span, holds: index === 0, tests } as const;
    places.forEach((place, position) =>
      builder.emit({ kind: 'assume', place, value, decision: position === 0 ? decision : undefined }, test),
    );
    if (test.kind !== 'literal')
      builder.emit(index === 0 ? compared : { ...compared, comparison: OPPOSITES[compared.comparison] }, test);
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
