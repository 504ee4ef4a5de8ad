import { isFloating } from '../../domain/arithmetic';
import { exactly, numberOf } from '../../domain/scalars';
import { applied, constant, number, realNumber, SIZE_OF, text } from '../../domain/terms';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { isDescriptor, isNumberType, smallestSizeOf } from '../../platform/known-types';
import { familyOf } from '../../platform/standard-values';
import { plainType, typeWith, type Expression, type Name, type New, type Type } from '../../syntax/model';
import { isLocal, type Operand, type Whole } from '../graph/graph';
import type { Builder } from './builder';
import { evaluateCall } from './calls';
import { buildIf, isCondition } from './conditions';
import { thrownIdentity } from './deduction';
import { construct, constructElements } from './invocations';
import { defineLambda } from './lambdas';
import {
  adjust,
  assign,
  classReached,
  computed,
  constantValue,
  copyOf,
  dereference,
  elementType,
  escape,
  handOverHandle,
  listOf,
  pointee,
  referTo,
  termValue,
  unknownValue,
  valueIn,
} from './operands';
import { callFreeOperator, callOperator, callUnaryOperator } from './operators';
import { destroyNow } from './special-members';
import { spell } from './spelling';
import { mayRunOutOfMemory } from './standard-calls';
import { iteratedType, joinedText, memberType, typeBehindIterator } from './standard-types';
import { shiftStream } from './streams';
import { tableValue } from './tables';
import { noteStackSize } from './threads';
import { buildThrow } from './traps';

type Kind<K extends Expression['kind']> = Expression & { kind: K };

export function evaluateForEffect(builder: Builder, expression: Expression): void {
  if (expression.kind === 'call') evaluateCall(builder, expression, { isUsed: false });
  else if (expression.kind === 'cast') evaluateForEffect(builder, expression.operand);
  else evaluate(builder, expression);
}

export function evaluate(builder: Builder, expression: Expression, wanted?: Type): Operand {
  builder.countTerm();
  if (isCondition(expression)) {
    const { start, end } = expression;
    const literal = (value: number): Expression => ({ kind: 'literal', value, start, end });
    return evaluateChoice(builder, { kind: 'choice', test: expression, yes: literal(1), no: literal(0), start, end });
  }
  switch (expression.kind) {
    case 'literal':
      if (expression.text !== undefined) return termValue(expression, text(expression.text));
      if (isFloating(expression.type)) return floatingValue(expression);
      return constantValue(expression, expression.value === undefined ? undefined : exactly(expression.value));
    case 'this':
      return valueIn(builder.places.self, expression);
    case 'name':
      return evaluateName(builder, expression);
    case 'member':
      return evaluateMember(builder, expression);
    case 'index':
      return evaluateIndex(builder, expression);
    case 'call':
      return evaluateCall(builder, expression, { isUsed: true, wanted });
    case 'new':
      return evaluateNew(builder, expression);
    case 'cast':
      return evaluateCast(builder, expression);
    case 'unary':
      return evaluateUnary(builder, expression);
    case 'binary':
      return evaluateBinary(builder, expression, wanted);
    case 'assign':
      return evaluateAssignment(builder, expression);
    case 'choice':
      return evaluateChoice(builder, expression, wanted);
    case 'delete': {
      const operand = evaluate(builder, expression.operand);
      builder.emit({ kind: 'delete', operand, isArray: expression.isArray }, expression, 'delete');
      if (isPointer(operand.type)) destroyNow(builder, operand.type, expression);
      return unknownValue(expression);
    }
    case 'throw':
      buildThrow(builder, expression, expression.operand && thrownType(builder, expression.operand));
      return unknownValue(expression);
    case 'lambda':
      return defineLambda(builder, expression);
    case 'sizeof':
      return sizeOfType(expression);
    case 'statements':
      for (const statement of expression.body.body) builder.buildStatement(statement);
      return unknownValue(expression);
    case 'aggregate':
      return listOf(
        builder,
        expression,
        expression.parts.map((part) => evaluate(builder, part)),
      );
  }
}

function sizeOfType(expression: Kind<'sizeof'>): Operand {
  const { name } = expression;
  if (name === '') return unknownValue(expression);
  const exact = /^(char|u?int\d+_t)$/.test(name) ? smallestSizeOf(name) : undefined;
  return termValue(expression, exact === undefined ? applied(SIZE_OF, [constant(name)]) : number(exact));
}

function floatingValue(literal: Kind<'literal'>): Operand {
  const { value, real = NaN, type = '' } = literal;
  if (value === undefined && Number.isFinite(real)) return termValue(literal, realNumber(real), plainType(type));
  return { ...constantValue(literal, value === undefined ? undefined : exactly(value)), type: plainType(type) };
}

/** A `dynamic_cast` that gives null does not show that its variable is null. */
function evaluateCast(builder: Builder, expression: Kind<'cast'>): Operand {
  const type = builder.names.expandAlias(expression.type);
  const operand = { ...evaluate(builder, expression.operand, type), type };
  if (!expression.mayFail || !isPointer(type) || expression.operand.kind !== 'name') return operand;
  const result = valueIn(builder.places.temporary(type), expression);
  const fail = (): void => {
    // The author may know that the cast cannot fail, and free the object through its result alone.
    escape(builder, operand);
    const zero = constantValue(expression, exactly(0));
    builder.emit(
      { kind: 'test', subject: unknownValue(expression), comparison: '==', against: [zero], isFailedCast: true },
      expression,
    );
    assign(builder, result, zero);
  };
  builder.fork(expression, [() => assign(builder, result, operand), fail]);
  return result;
}

function thrownType(builder: Builder, thrown: Expression): string {
  const operand = builder.within({ ignoresThrows: true }, () => evaluate(builder, thrown));
  escape(builder, operand);
  return thrownIdentity(builder, thrown, operand);
}

function evaluateName(builder: Builder, name: Name): Operand {
  const local = name.qualifier === undefined ? builder.places.local(name.name) : undefined;
  if (local) {
    local.reads++;
    const formula = builder.parts.get(local);
    return formula ? { ...valueIn(local, name), formula } : valueIn(local, name);
  }
  const value = builder.names.numberOf(name);
  const formula = value === undefined ? undefined : ({ kind: 'term', term: number(value) } as const);
  if (looksLike.constant(name.name) || looksLike.macro(name.name) || builder.names.isEnumerator(name))
    return { ...constantValue(name, exactly(name.name)), formula };
  const place = builder.places.outside(name.name);
  if (formula) return { ...valueIn(place, name), formula };
  const table = place.kind === 'global' && place.type ? tableValue(builder, place, name) : undefined;
  if (table) return table;
  // What is not known to be a variable may be a function, and so may an `auto` at file scope that holds a lambda.
  const mayBeFunction = place.kind !== 'member' && (place.type?.name ?? 'auto') === 'auto';
  return mayBeFunction ? referTo(builder, valueIn(place, name, name)) : valueIn(place, name);
}

function evaluateMember(builder: Builder, expression: Kind<'member'>): Operand {
  const { member, isArrow } = expression;
  if (expression.object.kind === 'this') return valueIn(builder.places.outside(member.name), expression);
  const object = evaluate(builder, expression.object);
  if (isArrow) dereference(builder, object);
  const reached = classReached(builder, object, isArrow);
  const type = reached?.name ? memberType(builder.names, reached, member.name) : undefined;
  const formula = { kind: 'field', object, name: member.name } as const;
  return { ...derivedValue(builder, expression, type, { object, field: member.name }), formula };
}

function evaluateIndex(builder: Builder, expression: Kind<'index'>): Operand {
  const object = evaluate(builder, expression.object);
  const index = evaluate(builder, expression.index);
  if (isPointer(object.type)) dereference(builder, object);
  else if (familyOf(object.type?.name) === 'keyed')
    builder.emit({ kind: 'change', operand: object, key: index }, expression);
  const type = callOperator(builder, '[]', expression, object, [index])?.type ?? elementType(object.type);
  const formula = { kind: 'operation', operator: '[]', operands: [object, index] } as const;
  return { ...derivedValue(builder, expression, type, { object }), formula };
}

function derivedValue(builder: Builder, expression: Expression, type: Type | undefined, whole?: Whole): Operand {
  const spelling = spell(builder.places, expression);
  const place = spelling
    ? builder.places.derived(spelling.text, type, spelling.variables)
    : builder.places.unspellable(type);
  place.whole = whole;
  return valueIn(place, expression);
}

function evaluateUnary(builder: Builder, expression: Kind<'unary'>): Operand {
  const operand = evaluate(builder, expression.operand);
  const { place, type, form } = operand;
  const dependent = { kind: 'unknown', operands: [operand] } as const;
  callUnaryOperator(builder, expression.operator, expression, operand);
  switch (expression.operator) {
    case '&': {
      const pointer = type && typeWith(type, { pointers: type.pointers + 1, isReference: false });
      return {
        span: expression,
        type: pointer,
        place,
        callable: operand.callable,
        formula: place && !place.whole ? undefined : { kind: 'unknown', operands: [operand] },
        form: form === 'pointee' ? 'value' : 'address',
      };
    }
    case '*':
      dereference(builder, operand);
      if (form === 'pointee' || isPointer(pointee(type))) return derivedValue(builder, expression, pointee(type));
      return {
        span: expression,
        type: pointee(type) ?? typeBehindIterator(type),
        place,
        form: form === 'address' ? 'value' : 'pointee',
        formula: place ? undefined : operand.formula,
      };
    case '+':
      return { ...copyOf(operand), span: expression, callable: operand.callable };
    case '...':
      escape(builder, operand);
      return unknownValue(expression);
    case 'each':
      return computed(expression, dependent, iteratedType(type));
    case '++':
    case '--': {
      const by = expression.operator === '++' ? 1 : -1;
      adjust(builder, operand, by);
      // The result is read after the variable has changed.
      const operands = [operand, constantValue(expression, exactly(expression.isPostfix ? by : 0))];
      const isCounter = form === 'value' && type?.pointers === 0 && isNumberType(type.name);
      return computed(expression, isCounter ? { kind: 'operation', operator: '-', operands } : dependent, type);
    }
    default: {
      const value = expression.operator === '-' && operand.constant ? numberOf(operand.constant) : undefined;
      if (value !== undefined) return constantValue(expression, exactly(-value));
      const operands = expression.operator === '~' ? [operand] : [constantValue(expression, exactly(0)), operand];
      return computed(expression, { kind: 'operation', operator: expression.operator, operands });
    }
  }
}

function evaluateBinary(builder: Builder, expression: Kind<'binary'>, wanted?: Type): Operand {
  if (expression.operator === ',') {
    evaluateForEffect(builder, expression.left);
    return evaluate(builder, expression.right, wanted);
  }
  const [left, right] = [evaluate(builder, expression.left), evaluate(builder, expression.right)];
  const called = callOperator(builder, expression.operator, expression, left, [right]);
  if (called) return called;
  const result = callFreeOperator(builder, expression.operator, expression, [left, right]);
  // A pointer into a block keeps the block reachable, and `list << item` keeps the item.
  escape(builder, isPointer(left.type) ? left : isPointer(right.type) ? right : unknownValue(expression));
  const { operator } = expression;
  const stream =
    operator === '<<' || operator === '>>' ? shiftStream(builder, operator, expression, [left, right]) : undefined;
  const type = result ?? (operator === '+' ? joinedText(left.type, right.type) : undefined);
  return stream ?? computed(expression, { kind: 'operation', operator, operands: [left, right] }, type);
}

function evaluateAssignment(builder: Builder, expression: Kind<'assign'>): Operand {
  const { operator } = expression;
  const variable = expression.target.kind === 'name' ? builder.places.local(expression.target.name) : undefined;
  let target = variable ? valueIn(variable, expression.target) : evaluate(builder, expression.target);
  const value = evaluate(builder, expression.value, target.type);
  // A variable that is declared in a condition gets its first value, and so its type, from an assignment.
  if (variable?.type?.name === 'auto' && variable.declaredAt === expression.target && value.type) {
    variable.type = typeWith(value.type, { isReference: variable.type.isReference });
    target = valueIn(variable, expression.target);
  } else if (!callOperator(builder, operator, expression, target, [value]) && operator !== '=') {
    callFreeOperator(builder, operator, expression, [target, value]);
  }
  if (!target.place || !isLocal(target.place)) handOverHandle(builder, expression.value);
  noteStackSize(builder, expression.target, expression.value);
  if (variable) variable.callable = undefined;
  // Assigning to a descriptor copies the text, and leaves it its own buffer.
  if (target.type?.pointers === 0 && isDescriptor(target.type.name)) return target;
  if (operator === '=') {
    // `At(i) = item` and `(a ? b : c) = item` store it wherever the reference leads.
    const isReference = expression.target.kind === 'call' || expression.target.kind === 'choice';
    assign(builder, isReference ? unknownValue(expression) : target, value);
  } else {
    const amount = value.constant && numberOf(value.constant);
    if (isPointer(value.type)) escape(builder, value);
    adjust(
      builder,
      target,
      amount === undefined ? undefined : { '+=': amount, '-=': -amount }[operator],
      operator.slice(0, -1),
      value,
    );
  }
  // Any other read of `errno` is an answer of the world.
  return operator === '=' && target.place?.name === 'errno' ? value : target;
}

function evaluateChoice(builder: Builder, expression: Kind<'choice'>, wanted?: Type): Operand {
  const result = valueIn(builder.places.temporary(wanted), expression);
  const types: (Type | undefined)[] = [];
  const choose = (alternative: Expression) => (): void => {
    const value = evaluate(builder, alternative, wanted);
    types.push(value.type);
    assign(builder, result, value);
  };
  buildIf(builder, expression.test, choose(expression.yes), choose(expression.no));
  return { ...result, type: types[0] ?? types[1] ?? wanted };
}

function evaluateNew(builder: Builder, expression: New): Operand {
  const type = builder.names.expandAlias(expression.type);
  const leaves = expression.placement.some((argument) => argument.kind === 'name' && argument.name === 'ELeave');
  const isNothrow = expression.placement.some((argument) => argument.kind === 'name' && argument.name === 'nothrow');
  const pointer = typeWith(type, { pointers: type.pointers + 1, isArray: false });
  const result = builder.places.temporary(pointer);

  const label = leaves ? 'new (ELeave)' : 'new';
  if (leaves) builder.emit({ kind: 'reserve' }, expression, label);
  else if (expression.placement.length === 0) mayRunOutOfMemory(builder, expression);
  const args = expression.args.map((argument) => builder.evaluate(argument));
  // Any other placement builds the object in memory that someone else owns.
  if (leaves || isNothrow || expression.placement.length === 0) {
    builder.emit({ kind: 'allocate', result, leaves, expression }, expression, label);
  } else for (const memory of expression.placement) escape(builder, evaluate(builder, memory));
  if (!type.isArray) construct(builder, type, valueIn(result, expression), args);
  else constructElements(builder, type, expression);
  // A Qt object belongs to the parent that it is given.
  const mayHaveParent = args.some((argument) => !argument.constant && (!argument.type || isPointer(argument.type)));
  if (mayHaveParent && !leaves && !looksLike.cClass(type.name) && mayBeQtClass(builder, type.name))
    escape(builder, valueIn(result, expression));
  return valueIn(result, expression);
}

function mayBeQtClass({ names }: Builder, className: string): boolean {
  const { names: lineage, isComplete } = names.lineage(className);
  return lineage.some(looksLike.qtClass) || (!isComplete && !looksLike.rOrTClass(className));
}
