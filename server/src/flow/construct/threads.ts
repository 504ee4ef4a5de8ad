// The calls that start a thread or a coroutine.
import { isPosting, STARTERS } from '../../platform/threads';
import type { Call, Expression, Name, Span, Type } from '../../syntax/model';
import { holds, variableName, withoutCasts } from '../../syntax/walk';
import type { Operand, Start } from '../graph/graph';
import type { Builder } from './builder';
import { constantOf } from './constants';
import { runElsewhere } from './lambdas';
import { functionBehind } from './operands';

export function isThread(type: Type | undefined): boolean {
  return type?.pointers === 0 && /^j?thread$/.test(type.name);
}

/** Boost's thread is detached by its destructor, unless the build asks for a later version of that library's interface. */
export function detachesItself(type: Type | undefined): boolean {
  return type?.qualifier === 'boost';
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

  if (isPosting(name, operands[0]?.type?.name)) start(builder, at, at.name, operands.slice(1, 2), { what: 'thread' });
  const starter = STARTERS.get(name);
  if (!starter) return;
  const flags = args[starter.flags ?? -1];
  const isLimit = !flags || mentions(flags, 'STACK_SIZE_PARAM_IS_A_RESERVATION');
  const bytes =
    starter.attributes === undefined
      ? constant(starter.size)
      : builder.stackSizes.get(rootOf(args[starter.attributes]));
  start(builder, at, at.name, operands.slice(starter.entry, starter.entry + 1), {
    what: starter.what,
    stackBytes: isLimit && bytes ? bytes : undefined,
  });
}

/** Notes the size of a coroutine's stack, from an assignment such as `context.uc_stack.ss_size = …`. */
export function noteStackSize(builder: Builder, target: Expression, value: Expression): void {
  if (target.kind === 'member' && target.member.name === 'ss_size')
    builder.stackSizes.set(rootOf(target), constantOf(builder, value));
}

export function start(
  builder: Builder,
  at: Span,
  starter: string,
  [entry, ...args]: readonly Operand[],
  how: Pick<Start, 'what' | 'stackBytes'>,
): void {
  if (!entry) return;
  builder.emit(
    { kind: 'start', ...how, starter, entry: functionBehind(builder, entry), target: entry, args },
    at,
    starter,
  );
  if (entry.callable?.kind === 'lambda')
    runElsewhere(builder, entry.callable, { border: how.what, start: builder.site(at, starter) }, args);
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
