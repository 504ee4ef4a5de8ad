import { LIST } from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import { negate } from '../../syntax/build-conditions';
import { macroBehind } from '../../syntax/macro-expansion';
import type { Block, Expression, Loop, Span, Statement } from '../../syntax/model';
import { variableName } from '../../syntax/walk';
import type { Node, Operand } from '../graph/graph';
import type { Builder, Target } from './builder';
import { branchOn, buildIf } from './conditions';
import { valueAtCompileTime } from './constants';
import { constructFromList, convert } from './conversions';
import { buildCoroutine } from './coroutines';
import { noteAskedByLoop } from './digits';
import { assign, copyOf, escape, handOverHandle, valueIn } from './operands';
import { destroyAtReturn } from './special-members';
import { buildSwitch } from './switches';
import { buildTry } from './traps';
import { declare } from './variables';

type Kind<K extends Statement['kind']> = Statement & { kind: K };

export function buildStatement(builder: Builder, statement: Statement): void {
  const outer = builder.statement;
  if (macroBehind(statement) === undefined) builder.statement = statement;
  withTemporaries(builder, statement, () => buildByKind(builder, statement));
  builder.statement = outer;
}

export function withTemporaries(builder: Builder, at: Span, build: () => void): void {
  const outer = builder.places.temporaries;
  const places = (builder.places.temporaries = []);
  build();
  if (places.length > 0) builder.emit({ kind: 'end-scope', places }, at);
  builder.places.temporaries = outer;
}

function buildByKind(builder: Builder, statement: Statement): void {
  const buildScoped = (body: Statement | undefined) => (): void => {
    if (body) builder.scoped(body, () => buildStatement(builder, body));
  };
  switch (statement.kind) {
    case 'block': {
      const build = (): void =>
        builder.scoped(statement, () => statement.body.forEach((inner) => buildStatement(builder, inner)));
      if (statement.isParallel) return buildParallel(builder, statement, build);
      return statement.isCoroutine ? buildCoroutine(builder, statement, build) : build();
    }
    case 'expression':
      builder.evaluateForEffect(statement.expression);
      // This node shows the state just after the statement, before other paths join.
      return builder.emit({ kind: 'pass' }, statement);
    case 'declaration':
      return statement.variables.forEach((variable) => declare(builder, variable));
    case 'if': {
      const truth = statement.isConstexpr ? valueAtCompileTime(builder, statement.test) : undefined;
      if (truth !== undefined) return buildScoped(truth ? statement.yes : statement.no)();
      return buildIf(builder, statement.test, buildScoped(statement.yes), buildScoped(statement.no));
    }
    case 'loop':
      return builder.scoped(statement, () => buildLoop(builder, statement));
    case 'switch':
      return buildSwitch(builder, statement);
    case 'case':
      return builder.context.addCase?.(statement);
    case 'label':
      return builder.append(gotoLabel(builder, statement));
    case 'goto':
      return builder.jump(gotoLabel(builder, statement));
    case 'break':
      return jumpOut(builder, builder.context.breakTo, statement);
    case 'continue':
      return jumpOut(builder, builder.context.continueTo, statement);
    case 'return':
      return buildReturn(builder, statement, statement.value);
    case 'try':
      return buildTry(builder, { ...statement, build: () => buildStatement(builder, statement.body) });
    case 'guarded':
      return buildGuarded(builder, statement);
    case 'unparsed':
      return builder.emit({ kind: 'forget' }, statement);
  }
}

/** No exception may leave the region. It is named by its first token, since it may be long. */
function buildParallel(builder: Builder, { start, body: [inner] }: Block, build: () => void): void {
  const head = { start, end: start + (inner?.kind === 'loop' ? 'for'.length : 1) };
  const barrier = builder.barrierAt(head, 'an OpenMP region');
  builder.inside({ kind: 'border', border: 'noexcept', surrounds: 'openmp', ...barrier }, build);
}

export function buildReturn(builder: Builder, at: Span, expression?: Expression): void {
  const { returnTo } = builder.context;
  builder.elided = expression;
  const given = expression && builder.evaluate(expression, returnTo ? undefined : builder.names.caller.returns);
  const value = given && !returnTo ? convertResult(builder, given) : given;
  handOverHandle(builder, expression);
  if (value && returnTo) escape(builder, value);
  if (value && returnTo?.result) assign(builder, valueIn(returnTo.result, at), copyOf(value));
  if (returnTo) return jumpOut(builder, returnTo, at);
  destroyAtReturn(builder, at, value);
  builder.emit({ kind: 'return', value }, at, 'return');
  builder.current = undefined;
}

function convertResult(builder: Builder, value: Operand): Operand {
  const { returns, body } = builder.names.caller;
  const [first] = body.body;
  // What a coroutine returns goes to its promise.
  if (!returns || (first?.kind === 'block' && first.isCoroutine)) return value;
  const { formula, span } = value;
  const wanted = builder.names.expandAlias(returns);
  if (formula?.kind === 'operation' && formula.operator === LIST)
    return constructFromList(builder, wanted, formula.operands, span) ?? value;
  convert(builder, value, wanted);
  return value;
}

function gotoLabel(builder: Builder, statement: Kind<'label' | 'goto'>): Node {
  const label = builder.gotoLabels.get(statement.label) ?? builder.label(statement);
  builder.gotoLabels.set(statement.label, label);
  return label;
}

function jumpOut(builder: Builder, target: Target | undefined, at: Span): void {
  if (!target) return;
  builder.leaveScopes(target.depth, at);
  builder.jump(target.label);
}

/** A counter that goes up by one from zero cannot pass its bound, so `!=` means `<` there. */
function testOf({ setup, test, step }: Loop): Expression | undefined {
  const [counter] = setup?.kind === 'declaration' ? setup.variables : [];
  const [start] = counter?.args ?? [];
  if (test?.kind !== 'binary' || test.operator !== '!=' || start?.kind !== 'literal' || start.value !== 0) return test;
  const isStepped = step?.kind === 'unary' && step.operator === '++';
  const isCounted = isStepped && [step.operand, test.left].every((each) => variableName(each) === counter?.name.name);
  return isCounted ? { ...test, operator: '<' } : test;
}

function buildLoop(builder: Builder, loop: Loop): void {
  const { setup, step, body } = loop;
  const test = testOf(loop);
  if (setup) buildStatement(builder, setup);
  const [head, start, next, end] = [builder.label(loop), builder.label(loop), builder.label(loop), builder.label(loop)];
  const { depth } = builder.places;
  const bound = test?.kind === 'binary' ? test.right : undefined;
  const isCounted = bound?.kind === 'literal' || (bound?.kind === 'name' && looksLike.constant(bound.name));
  // `do { … } while (0)` is a block that can be broken out of.
  const info =
    test?.kind === 'literal' && test.value === 0 ? builder.context.loop : { outer: builder.context.loop, isCounted };

  builder.within({ loop: info, breakTo: { label: end, depth }, continueTo: { label: next, depth } }, () => {
    builder.append(head);
    if (test && loop.testsFirst) branchOn(builder, test, { yes: start, no: end, isLoopTest: true });
    builder.append(start);
    builder.scoped(body, () => buildStatement(builder, body));
    builder.append(next);
    if (step) builder.evaluateForEffect(step);
    const element = loop.element && builder.places.local(loop.element.name);
    if (element) builder.emit({ kind: 'adjust', target: element, isNextElement: true }, loop.element);
    if (test && !loop.testsFirst) branchOn(builder, test, { yes: head, no: end, isLoopTest: true });
    builder.jump(head);
  });
  builder.append(end);
  noteAskedByLoop(builder, loop);
}

function buildGuarded(builder: Builder, statement: Kind<'guarded'>): void {
  const { builds, body } = statement;
  // Code that throws whenever an option is off stands in for a feature, which such a build does not use.
  const isStandIn =
    builds.some(({ test, holds }) => !holds && looksLike.buildOption(test)) &&
    body.some((inner) => inner.kind === 'expression' && inner.expression.kind === 'throw');
  const ignoresThrows = builder.context.ignoresThrows || isStandIn;
  const included = (): void => {
    builder.assumeBuilds(builds, statement);
    builder.onlyIn(builds, () =>
      builder.within({ ignoresThrows }, () => body.forEach((inner) => buildStatement(builder, inner))),
    );
  };
  const excluded = builds.map(
    (condition, index) => (): void => builder.assumeBuilds([...builds.slice(0, index), negate(condition)], statement),
  );
  builder.fork(statement, [included, ...excluded]);
}
