// How many elements a string or a sequence has, once it has been made or changed.
import { field, number, operandsOf, operation, SIZE, type Term } from '../../domain/terms';
import { isNumberType } from '../../platform/known-types';
import type { Family } from '../../platform/standard-values';
import type { Operand } from '../graph/graph';
import type { Method } from './modelled-call';
import type { Step } from './step';
import { familyIn, valueOf } from './values';

/** What the arguments of a constructor, of `assign` or of `append` amount to. Undefined if that is not known. */
export function sizeGiven(method: Method, family: Family, operands = method.call.args): Term | undefined {
  const [first, second, third] = operands;
  if (!first || third) return undefined;
  if (isCount(method, first) && (second ?? family === 'sequence')) return valueOf(method, first);
  if (!second) return family === 'text' ? lengthOf(method, first) : undefined;
  // A string and a number are that string from a position on.
  if (isCount(method, second)) return family === 'text' && isCharacters(first) ? valueOf(method, second) : undefined;
  return distance(valueOf(method, first), valueOf(method, second));
}

/** The length of a text, or of a character that is added to one. */
export function lengthOf(step: Step, operand: Operand): Term | undefined {
  const value = valueOf(step, operand);
  if (value.kind === 'number' || (operand.type?.name === 'char' && !isCharacters(operand))) return number(1);
  const isText = value.kind === 'text' || familyIn(step, operand.type) === 'text';
  return isText ? step.path.read(value, SIZE) : undefined;
}

/** Undefined if the method is not known to leave a size that follows from the one before. */
export function sizeAfter(method: Method, family: Family): Term | undefined {
  const { name, path, object, call } = method;
  const size = path.read(object, SIZE);
  if (name === 'assign') return sizeGiven(method, family);
  if (name === 'erase' && family === 'sequence' && call.args.length === 1) return operation('-', [size, number(1)]);
  if (family !== 'text' || (name !== 'append' && name !== 'insert')) return undefined;
  const added = sizeGiven(method, family, call.args.slice(Number(name === 'insert')));
  return added && operation('+', [size, added]);
}

/** Arithmetic has no known type, and is a count if its first operand is. */
function isCount(step: Step, operand: Operand): boolean {
  const { type, formula } = operand;
  if (type) return isNumberType(type.name) && type.pointers === 0 && !type.isArray;
  const [left] = formula?.kind === 'operation' && /^[-+*/]$/.test(formula.operator) ? formula.operands : [];
  const value = valueOf(step, operand);
  return left ? isCount(step, left) : value.kind === 'number' || (value.kind === 'field' && value.name === SIZE);
}

function isCharacters({ type }: Operand): boolean {
  return type !== undefined && (type.pointers > 0 || type.isArray);
}

/** The length of a whole container, or of the range from a pointer to that pointer plus a count. */
function distance(first: Term, last: Term): Term | undefined {
  const [[begun], [ended], [base, count]] = [
    operandsOf(first, 'begin'),
    operandsOf(last, 'end'),
    operandsOf(last, '+'),
  ];
  if (begun && begun.key === ended?.key) return field(begun, SIZE);
  return base?.key === first.key ? count : undefined;
}
