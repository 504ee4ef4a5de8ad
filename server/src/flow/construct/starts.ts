// The calls that start a thread or a coroutine.
import type { Call, Expression, Name, Span, Type } from '../../syntax/model';
import { holds, variableName, withoutCasts } from '../../syntax/walk';
import type { Operand, Start } from '../graph/graph';
import type { Callee } from '../../semantics/names';
import { constantOf } from './amounts';
import type { Builder } from './builder';
import { runElsewhere } from './lambdas';

/** The index of the argument that is the entry, and of the one that gives the stack's size or describes the stack. */
interface Starter {
  readonly what: Start['what'];
  readonly entry: number;
  readonly size?: number;
  readonly attributes?: number;
  /** On Windows a size is only what is committed at first, unless these flags make it the limit. */
  readonly flags?: number;
}

const STARTERS = new Map<string, Starter>([
  ['pthread_create', { what: 'thread', entry: 2, attributes: 1 }],
  ['thrd_create', { what: 'thread', entry: 1 }],
  ['CreateThread', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthreadex', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthread', { what: 'thread', entry: 0 }],
  ['RThread::Create', { what: 'thread', entry: 1, size: 2 }],
  ['makecontext', { what: 'coroutine', entry: 1, attributes: 0 }],
  ['CreateFiber', { what: 'coroutine', entry: 1 }],
  ['CreateFiberEx', { what: 'coroutine', entry: 3, size: 1 }],
]);

/** A file with none of these words starts nothing. */
export const STARTING_WORDS = ['thread', 'jthread', 'RThread', 'KDefaultStackSize', 'emplace_back', ...STARTERS.keys()];

export function isThread(type: Type | undefined): boolean {
  return type?.pointers === 0 && /^j?thread$/.test(type.name);
}

/** `name` is that of a function, or `Class::Method`. */
export function noteStart(
  builder: Builder,
  name: string,
  at: Name,
  { args }: Call,
  operands: readonly Operand[],
): void {
  const constant = (index = -1): number | undefined => (args[index] ? constantOf(builder, args[index]) : undefined);
  if (name === 'pthread_attr_setstacksize') builder.stackSizes.set(rootOf(args[0]), constant(1));
  if (name === 'pthread_attr_setstack') builder.stackSizes.set(rootOf(args[0]), constant(2));

  const starter = STARTERS.get(name);
  if (!starter) return;
  const flags = args[starter.flags ?? -1];
  const isLimit = !flags || mentions(flags, 'STACK_SIZE_PARAM_IS_A_RESERVATION');
  const bytes =
    starter.attributes === undefined
      ? constant(starter.size)
      : builder.stackSizes.get(rootOf(args[starter.attributes]));
  start(builder, at, at.name, operands[starter.entry], {
    what: starter.what,
    stackBytes: isLimit && bytes ? bytes : undefined,
  });
}

/** `context.uc_stack.ss_size = …` */
export function noteStackSize(builder: Builder, target: Expression, value: Expression): void {
  if (target.kind === 'member' && target.member.name === 'ss_size')
    builder.stackSizes.set(rootOf(target), constantOf(builder, value));
}

export function start(
  builder: Builder,
  at: Span,
  label: string,
  entry: Operand | undefined,
  how: Omit<Start, 'kind'>,
): void {
  if (!entry) return;
  builder.emit({ kind: 'start', ...how, entry: functionBehind(builder, entry) }, at, label);
  if (entry.callable?.kind === 'lambda') runElsewhere(builder, entry.callable, how.what, builder.site(at, label));
}

/** The function that is named, or the `operator()` of an object. */
export function functionBehind({ names }: Builder, { callable, type }: Operand): Callee | undefined {
  if (callable?.kind === 'name') {
    return names.resolveCall({
      name: callable.name,
      owner: callable.qualifier,
      hasReceiver: false,
      isQualified: callable.qualifier !== undefined,
    });
  }
  return !callable && type
    ? names.resolveCall({ name: 'operator()', owner: type.name, hasReceiver: true, isQualified: false })
    : undefined;
}

/** `context` for `&context` and for `context.uc_stack.ss_size`. */
function rootOf(expression: Expression | undefined): string {
  const bare = expression && withoutCasts(expression);
  if (bare?.kind === 'unary') return rootOf(bare.operand);
  if (bare?.kind === 'member' && /^(uc_stack|ss_size)$/.test(bare.member.name)) return rootOf(bare.object);
  if (bare?.kind === 'member' && bare.object.kind !== 'this') return `${rootOf(bare.object)}.${bare.member.name}`;
  return bare?.kind === 'index' ? rootOf(bare.object) : ((bare && variableName(bare)) ?? '');
}

function mentions(expression: Expression, name: string): boolean {
  return holds(expression, (part) => part.kind === 'name' && part.name === name);
}
