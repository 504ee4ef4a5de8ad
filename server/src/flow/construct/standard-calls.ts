// The functions of the standard library that call, make or throw what they are given.
import { constant } from '../../domain/terms';
import { withNested } from '../../semantics/exception-types';
import { holds } from '../../syntax/walk';
import { plainType, typeWith, type Call, type Expression, type Name, type Span, type Type } from '../../syntax/model';
import { UNKNOWN_TYPE } from '../graph/handlers';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { askedByAlgorithm } from './digits';
import { emitCall } from './emit-call';
import { construct, invoke, runDeleter } from './invocations';
import { callLambda } from './lambdas';
import { computed, copyOf, escape, termValue, unknownValue } from './operands';
import { callOperator } from './operators';
import { iteratedType, typeBehindIterator } from './standard-types';
import { buildThrow } from './traps';

/** The standard algorithms that call the function which they are given before they return. */
const ALGORITHM =
  /^(for_each(_n)?|transform|accumulate|generate(_n)?|(stable_|partial_)?sort|(find|count|copy|remove|erase|replace)_if(_not)?|(all|any|none)_of|(min|max)_element|(lower|upper)_bound|(transform_)?reduce|visit|invoke|apply|call_once)$/;
const MODELLED =
  /^(make_(unique|shared)|move|forward|c?ref|as_const|bind|async|get(_if)?|holds_alternative|throw_with_nested)$/;
/** These call it once, and the others for each element. */
const CALLING_ONCE = /^(visit|invoke|apply|call_once)$/;

/** Builds a call of one of these functions. Returns undefined for any other call. */
export function callStandardFunction(
  builder: Builder,
  call: Call,
  name: Name,
  args: readonly Operand[],
): Operand | undefined {
  const [first] = args;
  const [made] = name.templateArguments ?? [];
  const isModelled = MODELLED.test(name.name) || ALGORITHM.test(name.name);
  if (!isModelled || (name.qualifier !== 'ranges' && !builder.names.isStandard(name))) return undefined;

  if (/^make_(unique|shared)$/.test(name.name) && made) {
    const type = builder.names.expandAlias(made);
    mayRunOutOfMemory(builder, name);
    const object = unknownValue(name, type);
    construct(builder, type, object, args);
    const pointer = { ...plainType(`${name.name.slice('make_'.length)}_ptr`), templateArguments: [type] };
    runDeleter(builder, pointer, name);
    return computed(call, { kind: 'same', operand: object }, pointer);
  }
  if (/^(move|forward|c?ref|as_const)$/.test(name.name) && first && args.length === 1) {
    escape(builder, first);
    return { ...copyOf(first), span: call, callable: first.callable, isMoved: name.name === 'move' };
  }
  // With no qualifier, `bind` is the socket's unless it is given a function.
  const isBind = name.name === 'bind' && (name.qualifier ?? first?.callable) !== undefined;
  if (isBind || name.name === 'async') return defer(builder, call, name, args);
  if (made && first?.type?.name === 'variant' && /^(get(_if)?|holds_alternative)$/.test(name.name))
    return readVariant(builder, call, name, first, made);
  if (name.name === 'throw_with_nested') {
    buildThrow(builder, call, first?.type ? withNested(builder.names.identityOf(first.type)) : UNKNOWN_TYPE);
  } else if (ALGORITHM.test(name.name)) {
    runAlgorithm(builder, call, name, args);
  } else {
    return undefined;
  }
  return askedByAlgorithm(builder, call, name) ?? unknownValue(call);
}

/** The result of `std::bind` makes the call when it is called, and that of `std::async` when its `get` is. */
function defer(builder: Builder, call: Call, name: Name, args: readonly Operand[]): Operand {
  const [target, ...given] = isIn('launch', call.args[0]) ? args.slice(1) : args;
  for (const argument of args) escape(builder, argument);
  if (!target) return unknownValue(call);
  const deferred = { ...invoke(builder, name, target, given, true), span: call };
  if (name.name === 'async') return { ...deferred, type: { ...plainType('future'), qualifier: 'std' } };
  return { ...deferred, callable: target.callable?.kind === 'name' ? target.callable : undefined };
}

function isIn(namespace: string, expression: Expression | undefined): boolean {
  return expression !== undefined && holds(expression, (part) => part.kind === 'name' && part.qualifier === namespace);
}

/** The alternative that is asked for becomes an argument, so that it can be compared with the one that is held. */
function readVariant(builder: Builder, call: Call, name: Name, variant: Operand, wanted: Type): Operand {
  const alternative = /^\d/.test(wanted.name) ? variant.type?.templateArguments[Number(wanted.name)] : wanted;
  const args = [variant, alternative ? termValue(name, constant(alternative.name)) : unknownValue(name)];
  const types: Partial<Record<string, Type>> = {
    get: alternative,
    get_if: alternative && typeWith(alternative, { pointers: alternative.pointers + 1 }),
  };
  const callee = { name: name.name, lineage: [], isOwnMethod: false, definitions: [], overrides: [] };
  return emitCall(builder, name, call, { callee, args }, true, types[name.name]);
}

function runAlgorithm(builder: Builder, call: Call, name: Name, args: readonly Operand[]): void {
  const isCalledOnce = CALLING_ONCE.test(name.name);
  const position = { invoke: 0, visit: 0, apply: 0, call_once: 1 }[name.name] ?? args.length - 1;
  const [target, others] = [args[position], args.toSpliced(position, 1)];
  for (const argument of others) escape(builder, argument);
  if (!target) return;
  const types = isCalledOnce ? [] : typesGivenBy(name, others);
  const element = (index: number): Operand => computed(name, { kind: 'unknown', operands: others }, types[index]);
  const given = name.name === 'invoke' ? others : [element(0), element(1)];
  const run = (): void => {
    if (target.callable?.kind === 'lambda') callLambda(builder, target.callable, given);
    else if (!callOperator(builder, '()', target.span, target, given)) invoke(builder, target.span, target, given);
  };
  const runForEach = (): void => {
    const head = builder.label(name);
    const runAgain = (): void => {
      run();
      builder.jump(head);
    };
    builder.append(head);
    builder.fork(name, [() => undefined, runAgain]);
  };
  if (!target.callable) escape(builder, target);
  if (isCalledOnce) return run();
  // Whatever is thrown under an execution policy ends the program.
  if (!isIn('execution', call.args[0])) return runForEach();
  const start = builder.site(name, name.name);
  const how = { border: 'noexcept', surrounds: 'parallel-algorithm', start } as const;
  builder.inside({ kind: 'border', ...how, ...builder.barrierAt(name, name.name) }, runForEach);
}

/** The types of the two arguments that an algorithm calls its function with, where those are elements. */
function typesGivenBy({ name, qualifier }: Name, args: readonly Operand[]): (Type | undefined)[] {
  const range = args[0]?.type;
  const element = typeBehindIterator(range) ?? (qualifier === 'ranges' ? iteratedType(range) : undefined);
  if (/sort$|_element$/.test(name)) return [element, element];
  if (name === 'accumulate' || name === 'upper_bound') return [undefined, element];
  return name.endsWith('reduce') ? [] : [element];
}

export function mayRunOutOfMemory(builder: Builder, at: Span): void {
  if (builder.names.countsBadAlloc)
    builder.fork(at, [() => buildThrow(builder, at, 'std::bad_alloc', 'new'), () => undefined]);
}
