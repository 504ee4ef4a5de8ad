import { fundamentalType, isPlatformScalar } from '../../platform/fundamental-types';
import { looksLike } from '../../platform/guesses';
import { isDescriptor } from '../../platform/known-types';
import { familyOf } from '../../platform/standard-values';
import { callNamed, callOn } from '../../semantics/callees';
import {
  ownerOf,
  plainType,
  qualifiedType,
  spanOf,
  typeNamed,
  type Call,
  type Expression,
  type Name,
  type Type,
} from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder, Demand } from './builder';
import { evaluateCleanupCall } from './cleanup-calls';
import { callContainer, withReservedRoom } from './containers';
import { dynamicTypeOf } from './dynamic-types';
import { emitCall } from './emit-call';
import { construct, invoke } from './invocations';
import { callLambda } from './lambdas';
import { expandMacro } from './macros';
import { classReached, computed, copyOf, dereference, escape, handOverHandle, unknownValue, valueIn } from './operands';
import { callOperator } from './operators';
import { destroyNow } from './special-members';
import { callStandardFunction } from './standard-calls';
import { memberType, resultOfFunction, standardResult } from './standard-types';
import { callStream } from './streams';
import { isThread, noteStart } from './threads';

export function evaluateCall(builder: Builder, call: Call, demand: Demand): Operand {
  const { callee } = call;
  if (callee.kind === 'member') return callMethod(builder, call, callee, demand);
  if (callee.kind !== 'name' || (callee.qualifier === undefined && isVariable(builder, callee))) {
    return callIndirectly(builder, call);
  }
  const [operand] = call.args;
  if (operand && isPlatformScalar(callee.name) && !builder.names.isClass(callee.name))
    return builder.evaluate({ ...spanOf(call), kind: 'cast', type: typeNamed(callee), operand });
  return (
    expandMacro(builder, callee, call.args, demand) ??
    evaluateCleanupCall(builder, call, callee) ??
    callFunction(builder, call, callee, demand)
  );
}

function isVariable({ places, names }: Builder, { name }: Name): boolean {
  const isCallable = (type: Type | undefined): boolean => familyOf(type?.name) === 'holder';
  return (
    places.local(name) !== undefined ||
    names.fieldType(ownerOf(names.caller), name) !== undefined ||
    isCallable(names.globalType(name))
  );
}

function evaluateArguments(builder: Builder, call: Call): Operand[] {
  return call.args.map((argument) => builder.evaluate(argument));
}

/** The types of the arguments. Undefined if a parameter pack hides how many there are. */
function typesOf(call: Call, args: readonly Operand[]): (Type | undefined)[] | undefined {
  const last = call.args.at(-1);
  return last?.kind === 'unary' && last.operator === '...' ? undefined : args.map(({ type }) => type);
}

function callIndirectly(builder: Builder, call: Call): Operand {
  const target = builder.evaluate(call.callee);
  const args = evaluateArguments(builder, call);
  if (target.callable?.kind === 'lambda') {
    const result = builder.places.temporary(undefined);
    callLambda(builder, target.callable, args, result);
    return copyOf(valueIn(result, call));
  }
  builder.hasOpaqueCalls = true;
  const called = callOperator(builder, '()', call.callee, target, args);
  if (called) return { ...called, span: call };
  for (const argument of args) if (argument.form !== 'pointee') escape(builder, argument);
  return invoke(builder, call.callee, target, args);
}

function callFunction(builder: Builder, call: Call, name: Name, demand: Demand): Operand {
  const isElided = builder.elided === call;
  const args = evaluateArguments(builder, call);
  const standard = callStandardFunction(builder, call, name, args);
  if (standard) return standard;
  const named = builder.names.expandAlias(typeNamed(name));
  const isStandardObject = (isThread(named) || familyOf(named.name) === 'sequence') && builder.names.isStandard(name);
  if (namesClass(builder, name, named) || isDescriptor(name.name) || isStandardObject) {
    const temporary = unknownValue(name, named);
    construct(builder, named, temporary, args);
    if (!isElided) destroyNow(builder, named, call);
    return { ...copyOf(temporary), span: call };
  }
  noteStart(builder, name.name, name, call, args);
  builder.hasOpaqueCalls ||= looksLike.macro(name.name) && !/^_L(IT)?(8|16)?$/.test(name.name);
  const callee = builder.shapeQuestions.settle(
    builder.names.resolveCall({ ...callNamed(name), argumentTypes: typesOf(call, args) }),
    call,
    args,
  );
  const receiver = callee.isOwnMethod ? valueIn(builder.places.self, name) : undefined;
  const factoryType = name.qualifier && looksLike.staticFactory(name.name) ? plainType(name.qualifier, 1) : undefined;
  const isConversion = fundamentalType(named.name) !== undefined || builder.names.isLibraryClass(named);
  const inherited = receiver && standardResult(receiver.type, name.name);
  const type =
    callee.returns ?? (isConversion ? named : (inherited ?? resultOfFunction(name))) ?? demand.wanted ?? factoryType;
  return emitCall(builder, name, call, { callee, receiver, args }, demand.isUsed, type);
}

/** A method hides a class of the same name that is declared anywhere else. */
function namesClass({ names }: Builder, name: Name, type: Type): boolean {
  if (!names.isClass(type)) return false;
  const { isOwnMethod, returns } = names.resolveCall(callNamed(name));
  return !isOwnMethod || !returns;
}

function callMethod(builder: Builder, call: Call, access: Expression & { kind: 'member' }, demand: Demand): Operand {
  const { member, isArrow } = access;
  const receiver = builder.evaluate(access.object);
  const args = evaluateArguments(builder, call);
  if (looksLike.adoptingHandle(member.name)) handOverHandle(builder, call.args[0]);
  const reached = classReached(builder, receiver, isArrow);
  if (reached && memberType(builder.names, reached, member.name)) {
    if (isArrow) dereference(builder, receiver);
    for (const argument of args) escape(builder, argument);
    builder.hasOpaqueCalls = true;
    return invoke(builder, member, computed(access, { kind: 'field', object: receiver, name: member.name }), args);
  }
  const resolved = builder.names.resolveCall({
    ...callOn(member.qualifier ? qualifiedType(member.path ?? member.qualifier) : reached),
    name: member.name,
    templateArguments: member.templateArguments,
    dynamicType: dynamicTypeOf(receiver, isArrow),
    isQualified: member.qualifier !== undefined,
    argumentTypes: typesOf(call, args),
  });
  if (isArrow && !resolved.isStaticMethod) dereference(builder, receiver);
  const callee =
    access.object.kind === 'this'
      ? { ...resolved, isOwnMethod: true }
      : builder.shapeQuestions.settle(withReservedRoom(resolved, receiver), call, args, receiver);
  callStream(builder, receiver, member, call);
  const element = callContainer(builder, member, { ...receiver, type: reached }, args);
  // The receiver's type is unknown if its header is missing, but only `RThread::Create` takes a function and so many
  // other arguments.
  const className = receiver.type?.name ?? (args.length >= 5 ? 'RThread' : '');
  if (member.name === 'Create' || member.name === 'create_thread')
    noteStart(builder, `${className}::${member.name}`, member, call, args);
  return emitCall(
    builder,
    member,
    call,
    { callee, receiver, args },
    demand.isUsed,
    (callee.returns && member.name !== 'At' ? undefined : element) ??
      callee.returns ??
      standardResult(reached, member.name) ??
      demand.wanted,
  );
}
