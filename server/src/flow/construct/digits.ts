// The two usual ways to ask whether a text holds only digits. A loop is followed once, so neither would show that by itself.
import { exactly } from '../../domain/scalars';
import { ALL_DIGITS, NOT } from '../../domain/terms';
import type { Call, Expression, Loop, Name, Statement } from '../../syntax/model';
import { calleeName, holds, walk, type Part } from '../../syntax/walk';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { computed, constantValue } from './operands';

const ZERO = '0'.charCodeAt(0);

/** The result of an algorithm that only asks of each character of a variable whether it is a digit. */
export function askedByAlgorithm(builder: Builder, call: Call, { name }: Name): Operand | undefined {
  const [first] = call.args;
  const range = first?.kind === 'call' && first.callee.kind === 'member' ? first.callee.object : first;
  const acceptsDigits = answerForDigit(call.args.at(-1));
  if (range?.kind !== 'name' || acceptsDigits === undefined) return undefined;
  const apply = (operator: string, ...operands: Operand[]): Operand =>
    computed(call, { kind: 'operation', operator, operands });
  if (name === (acceptsDigits ? 'all_of' : 'none_of')) return allDigits(builder, range);
  if (name === 'any_of' && !acceptsDigits) return apply(NOT, allDigits(builder, range));
  if (name !== (acceptsDigits ? 'find_if_not' : 'find_if')) return undefined;
  // It differs from the end exactly if there is another character.
  return apply('+', apply('end', builder.evaluate(range)), apply(NOT, allDigits(builder, range)));
}

/** True for `isdigit`, false for its opposite, and undefined for any other predicate. */
function answerForDigit(predicate: Expression | undefined): boolean | undefined {
  const only = predicate?.kind === 'lambda' ? onlyStatement(predicate.body) : undefined;
  const answer = only?.kind === 'return' ? only.value : undefined;
  const isNegated = answer?.kind === 'unary' && answer.operator === '!';
  const question = isNegated ? answer.operand : answer;
  const asked = question?.kind === 'call' ? question.callee : predicate;
  return asked?.kind === 'name' && asked.name === 'isdigit' ? !isNegated : undefined;
}

/** Notes what has been shown by a loop that has ended, if all it does is to give up at anything but a digit. */
export function noteAskedByLoop(builder: Builder, loop: Loop): void {
  const only = onlyStatement(loop.body);
  if (only?.kind !== 'if' || only.no || !givesUp(onlyStatement(only.yes)) || !holds(only.test, refusesOthers)) return;
  let text: Expression | undefined;
  walk(loop.element && loop.setup ? loop.setup : only.test, (part) => {
    if (part.kind === 'index') text = part.object;
    else if (part.kind === 'unary' && part.operator === 'each') text = part.operand;
  });
  if (text?.kind !== 'name') return;
  const against = [constantValue(loop, exactly(0))];
  builder.emit({ kind: 'test', subject: allDigits(builder, text), comparison: '!=', against }, loop);
}

function allDigits(builder: Builder, text: Name): Operand {
  return computed(text, { kind: 'operation', operator: ALL_DIGITS, operands: [builder.evaluate(text)] });
}

function onlyStatement(statement: Statement): Statement | undefined {
  if (statement.kind !== 'block') return statement;
  return statement.body.length === 1 ? statement.body[0] : undefined;
}

function givesUp(statement: Statement | undefined): boolean {
  return statement?.kind === 'return' || (statement?.kind === 'expression' && statement.expression.kind === 'throw');
}

/** Whether it is `!isdigit(c)` or `c < '0'`. */
function refusesOthers(part: Part): boolean {
  if (part.kind === 'binary')
    return part.operator === '<' && part.right.kind === 'literal' && part.right.value === ZERO;
  if (part.kind !== 'unary' || part.operator !== '!') return false;
  return part.operand.kind === 'call' && calleeName(part.operand.callee) === 'isdigit';
}
