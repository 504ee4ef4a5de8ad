// The functions of the standard library that call, make or throw what they are given.
import { plainType, type Call, type Name, type Span, type Type } from '../../syntax/model';
import { UNKNOWN_TYPE } from '../exceptions';
import type { Operand } from '../graph';
import type { Callee } from '../names';
import type { Builder } from './builder';
import { construct } from './calls';
import { elementType, escape, unknownValue } from './expressions';
import { callLambda } from './lambdas';
import { functionBehind, isThread, start } from './starts';
import { buildThrow } from './traps';

/** These have called their function by the time that they return. */
const ALGORITHM =
  /^(for_each(_n)?|transform|accumulate|generate(_n)?|(stable_|partial_)?sort|(find|count|copy|remove|erase|replace)_if(_not)?|(all|any|none)_of|(min|max)_element|(lower|upper)_bound|visit|invoke|apply|call_once)$/;
/** After one of these, the function knows something of what a container holds. */
const QUERY = /^(size|length|empty|count|contains|find|has_value|resize|(try_)?emplace(_back)?|insert\w*|push_back)$/;

/** Undefined for any other call. */
export function callStandardFunction(
  builder: Builder,
  call: Call,
  name: Name,
  args: readonly Operand[],
): Operand | undefined {
  const [first] = args;
  const [made] = name.templateArguments ?? [];
  if (name.qualifier !== 'std' && name.qualifier !== 'ranges') return undefined;

  if (/^make_(unique|shared)$/.test(name.name) && made) {
    const type = builder.names.expandAlias(made);
    mayRunOutOfMemory(builder, name);
    construct(builder, type, unknownValue(name, type), args);
    return unknownValue(call, { ...plainType(`${name.name.slice('make_'.length)}_ptr`), templateArguments: [type] });
  }
  if (/^(move|forward|c?ref|bind)$/.test(name.name) && first) {
    for (const argument of args) escape(builder, argument);
    return { ...unknownValue(call, name.name === 'bind' ? undefined : first.type), callable: first.callable };
  }
  if (name.name === 'throw_with_nested') {
    buildThrow(builder, call, first?.type?.name ?? UNKNOWN_TYPE);
  } else if (ALGORITHM.test(name.name)) {
    for (const argument of args) callArgument(builder, name, argument);
  } else {
    return undefined;
  }
  return unknownValue(call);
}

function callArgument(builder: Builder, at: Name, argument: Operand): void {
  const { callable } = argument;
  const callee = callable && functionBehind(builder, argument);
  const run = (): void => {
    if (callable?.kind === 'lambda') callLambda(builder, callable, []);
    else if (callee) builder.emit({ kind: 'call', callee, args: [], isConstructor: false }, argument.span, callee.name);
  };
  if (callable) builder.fork(at, [run, () => undefined]);
  else escape(builder, argument);
}

export function mayRunOutOfMemory(builder: Builder, at: Span): void {
  if (builder.names.countsBadAlloc)
    builder.fork(at, [() => buildThrow(builder, at, 'bad_alloc', 'new'), () => undefined]);
}

/** Notes what a method of a container means, and gives the type of its result if it is an element. */
export function callContainer(
  builder: Builder,
  method: Name,
  { type, place }: Operand,
  args: readonly Operand[],
): Type | undefined {
  if (place && QUERY.test(method.name)) place.isExamined = true;
  if (!type || !/^(At|at|front|back|top|value|emplace_back)$/.test(method.name)) return undefined;
  const element = elementType({ ...type, pointers: 0 });
  if (method.name === 'emplace_back' && isThread(element))
    start(builder, method, method.name, args[0], { what: 'thread' });
  return element;
}

/** A function that throws by contract does not once its condition has been tested, or if it is given another way to fail. */
export function withoutAvoidedThrows(callee: Callee, receiver: Operand | undefined, args: readonly Operand[]): Callee {
  if (!callee.customary?.throws) return callee;
  const subject = (receiver ?? args[0])?.place;
  const [index] = callee.name === 'at' ? args : [];
  const isAvoided =
    (subject?.isExamined === true && !callee.name.startsWith('sto')) ||
    index?.place?.isExamined === true ||
    args.some(({ type, form }) => type?.name === 'error_code' || (callee.name === 'any_cast' && form === 'address'));
  return isAvoided
    ? {
        ...callee,
        customary: { ...callee.customary, throws: callee.customary.throws.filter((type) => type === 'bad_alloc') },
      }
    : callee;
}
