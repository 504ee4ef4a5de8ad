// Reads and writes operands.
import { isFloating } from '../../domain/arithmetic';
import { callable } from '../../domain/outcomes';
import { numberOf, ZERO } from '../../domain/scalars';
import {
  ACTIVE_EXCEPTION,
  ADDRESS,
  ALTERNATIVE,
  ANSWER,
  constant,
  field,
  GLOBALS,
  isConstant,
  NPOS,
  number,
  operandsOf,
  operation,
  readFrom,
  SIZE,
  THIS,
  unknown,
  WORLD,
  type Term,
} from '../../domain/terms';
import { isPointer, isUnsigned } from '../../domain/types';
import { isPlainData } from '../../platform/known-types';
import { familyOf, type Family } from '../../platform/standard-values';
import type { Type } from '../../syntax/model';
import { lambdaParameter, type Formula, type Operand, type Place } from '../graph/graph';
import { rangeOfType } from './intrinsic';
import { CONTENTS } from './path';
import { made, type Step } from './step';

export const NULLOPT = constant('nullopt');
/** What a function in a namespace passes on as its object, since its calls look like those of a method. */
const NO_OBJECT = constant('no object');
export const ERRNO = field(ANSWER, 'errno');

/** The names that the standard library declares, and a project therefore does not. */
const STANDARD_GLOBALS = new Map([
  ['nullopt', NULLOPT],
  ['npos', NPOS],
  ['errno', ERRNO],
]);

export function valueOf(step: Step, operand: Operand): Term {
  const { formula, constant: scalar, place, form, callable: named } = operand;
  if (formula) return compute(step, formula, operand);
  const exact = scalar && numberOf(scalar);
  if (exact !== undefined) return number(exact);
  if (typeof scalar?.is === 'string') return constant(scalar.is);
  if (place) {
    const held = valueIn(step, place);
    if (form === 'address' && isScalar(step, place.type)) return operation(ADDRESS, [held]);
    if (form !== 'pointee' || !isScalar(step, operand.type)) return held;
    return operandsOf(held, ADDRESS)[0] ?? step.path.read(held, ADDRESS);
  }
  if (named?.kind === 'lambda') {
    const parameters = named.parameters.map((_, index) => lambdaParameter(named, index));
    return callable(parameters, step.walk.log.ofLambdas.get(named) ?? []);
  }
  return unknown(`operand${step.walk.log.idOf(operand)}`, scalar && scalar.signs !== ZERO ? [WORLD] : []);
}

function compute(step: Step, formula: Formula, operand: Operand): Term {
  const { path, walk } = step;
  if (formula.kind === 'term') return formula.term;
  if (formula.kind === 'caught') return activeException(step);
  if (formula.kind === 'same') return valueOf(step, formula.operand);
  if (formula.kind === 'field') return path.read(valueOf(step, formula.object), formula.name);
  const operands = formula.operands.map((each) => path.stateOf(valueOf(step, each)));
  if (formula.kind === 'unknown') return unknown(`operand${walk.log.idOf(operand)}`, readFrom(operands));
  // Ranges hold integers, so a floating operator is given a name that they do not know.
  const isReal = formula.operands.some(({ type }) => isFloating(type?.name));
  return operation(isReal ? `real${formula.operator}` : formula.operator, operands);
}

export function valueIn(step: Step, place: Place): Term {
  const { path, walk } = step;
  const held = path.values.get(place);
  if (held) return held;
  if (place === walk.graph.self) return walk.hasObject ? THIS : NO_OBJECT;
  const standard = place.kind === 'global' && !place.type ? STANDARD_GLOBALS.get(place.name) : undefined;
  const location = locationOf(step, place);
  // A variable that is read though nothing here has set it was filled by code that we cannot see.
  return standard ?? (location ? path.read(...location) : unknown(`place${place.id}`, [WORLD]));
}

function locationOf(step: Step, { kind, name, whole }: Place): [object: Term, name: string] | undefined {
  if (kind === 'member' || kind === 'global') return [kind === 'member' ? THIS : GLOBALS, name];
  return whole?.field === undefined ? undefined : [valueOf(step, whole.object), whole.field];
}

export function store(step: Step, place: Place, value: Term): void {
  const location = locationOf(step, place);
  if (location) step.path.write(...location, value);
  else if (place.kind !== 'derived') step.path.values.set(place, value);
  else if (place.whole) change(step, valueOf(step, place.whole.object), [value], { keepsSize: true });
}

/** Forgets what an object holds, which now depends on `from` too. */
export function change(step: Step, object: Term, from: readonly Term[], { keepsSize = false } = {}): void {
  const { path } = step;
  if (isConstant(object)) return;
  const size = path.read(object, SIZE);
  path.write(object, CONTENTS, made(step, object.key, [...readFrom([path.read(object, CONTENTS)]), ...from]));
  if (keepsSize && size.kind !== 'unknown') path.write(object, SIZE, size);
}

/** Forgets what a variable or its object holds, as a call that is given it by reference makes necessary. */
export function overwrite(step: Step, place: Place, from: readonly Term[]): void {
  const held = valueIn(step, place);
  if (isObject(step, place.type) || place === step.walk.graph.self) change(step, held, from);
  else {
    const value = made(step, place.id, [...readFrom([held]), ...from]);
    store(step, place, value);
    step.path.note({ term: value, range: rangeOfType(place.type) });
  }
}

/** The value that a variable of a type gets from an operand. An object is copied, and an `optional` is filled. */
export function converted(step: Step, operand: Operand, type: Type | undefined, role: string | number): Term {
  const { path } = step;
  const value = valueOf(step, operand);
  if (value.kind === 'number' && value.value < 0 && isUnsigned(type)) return number(value.value + 2 ** 32);
  if (type?.name === 'variant' && operand.type?.name !== 'variant') return variantOf(step, operand, type, role);
  const isWrapped = familyIn(step, type) === 'optional' && familyIn(step, operand.type) !== 'optional';
  if (isWrapped && (operand.type !== undefined || !['unknown', 'field', 'input'].includes(value.kind))) {
    const optional = made(step, role, readFrom([value]));
    path.write(optional, SIZE, number(value.key === NULLOPT.key ? 0 : 1));
    return optional;
  }
  if (!type || type.isReference || !isObject(step, type) || value.kind === 'callable') return value;

  const copy = made(step, role, readFrom([value]));
  const writes = path.writesUnder(value).filter(([, { object }]) => object.key === value.key);
  path.write(copy, CONTENTS, value);
  for (const [, write] of writes) path.write(copy, write.name, write.value);
  return copy;
}

function variantOf(step: Step, operand: Operand, { templateArguments }: Type, role: string | number): Term {
  const value = valueOf(step, operand);
  const variant = made(step, role, [value]);
  const given = operand.type?.name ?? (value.kind === 'number' ? 'int' : undefined);
  const held = templateArguments.find(({ name }) => name === given || (value.kind === 'text' && name === 'string'));
  if (held) step.path.write(variant, ALTERNATIVE, constant(held.name));
  return variant;
}

/** Undefined unless the type is a standard class, or a reference to one. */
export function familyIn({ walk }: Step, type: Type | undefined): Family | undefined {
  const family = type?.pointers === 0 && !type.isArray ? familyOf(type.name) : undefined;
  return family && type && (type.qualifier === 'std' || !walk.names.isClass(type.name)) ? family : undefined;
}

/** Whether a variable of the type has an identity, and contents that can change. */
export function isObject(step: Step, type: Type | undefined): boolean {
  if (!type || type.pointers > 0 || isPlainData(type.name)) return false;
  const family = familyIn(step, type);
  return family ? family !== 'holder' : step.walk.names.isClass(type.name);
}

function isScalar(step: Step, type: Type | undefined): boolean {
  return type !== undefined && !type.isArray && (isPointer(type) || !isObject(step, type));
}

/** What a bare `throw;` would throw here. */
export function activeException({ path, node }: Step): Term {
  const { handler } = node.site;
  if (!handler) return ACTIVE_EXCEPTION;
  return callable(
    [],
    path.caught.flatMap((each) => (each.handler === handler ? each.outcome : [])),
  );
}
