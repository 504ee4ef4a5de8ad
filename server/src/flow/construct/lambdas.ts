// A lambda's code is built wherever it is seen to be called, so that it knows the variables that it captures.
import { typeWith, type Lambda, type Parameter } from '../../syntax/model';
import { lambdaParameter, type Border, type Operand, type Place } from '../graph/graph';
import type { Builder } from './builder';
import { assign, bindReference, copyOf, escape, termValue, unknownValue, valueIn } from './operands';

/** Defining a lambda does not call it, but its code is still built once so that it gets checked. */
export function defineLambda(builder: Builder, lambda: Lambda): Operand {
  const values = lambda.initCaptures.map(({ value }) => builder.evaluate(value));
  for (const value of values) escape(builder, value);
  builder.captured.set(lambda, values);
  for (const { name } of lambda.mentions) {
    const captured = builder.places.local(name);
    if (captured) (lambda.capturesByReference ? bindReference : escape)(builder, valueIn(captured, lambda));
  }
  // A lambda inside another is met again at each call of the outer one, and needs building only once.
  if (!builder.lambdasMet.has(lambda)) {
    builder.lambdasMet.add(lambda);
    runElsewhere(builder, lambda, { border: 'callback' });
  }
  return { ...unknownValue(lambda), callable: lambda };
}

/**
 * Builds a lambda as if unknown code called it: on a dead-end path, where nothing is known about
 * the function around it.
 */
export function runElsewhere(
  builder: Builder,
  lambda: Lambda,
  how: Pick<Border, 'border' | 'start' | 'surrounds'>,
  args: readonly Operand[] = [],
): void {
  const { current, places } = builder;
  const { alive } = places;
  const given = lambda.parameters.map((_, index) =>
    args[index] ? copyOf(args[index]) : termValue(lambda, lambdaParameter(lambda, index)),
  );
  const onward = builder.label(lambda);
  builder.emit({ kind: 'forget', before: 'lambda' }, lambda);
  places.alive = undefined;
  builder.within({ handler: undefined }, () =>
    builder.inside({ kind: 'border', ...how, lambda, ...builder.barrierAt(lambda.captureSpan, 'lambda') }, () =>
      callLambda(builder, lambda, given),
    ),
  );
  places.alive = alive;
  builder.current = current;
  builder.append(onward);
}

export function callLambda(builder: Builder, lambda: Lambda, args: readonly Operand[], result?: Place): void {
  const { inlining } = builder.context;
  for (const argument of args) escape(builder, argument);
  if (inlining.includes(lambda)) return;

  const end = builder.label(lambda);
  const returnTo = { label: end, depth: builder.places.depth, result };
  const build = (): void =>
    builder.within({ returnTo, inlining: [...inlining, lambda] }, () =>
      builder.scoped(lambda.body, () => {
        declareCaptures(builder, lambda);
        lambda.parameters.forEach((parameter, index) => bindParameter(builder, parameter, args[index]));
        builder.buildStatement(lambda.body);
      }),
    );
  if (lambda.isNoexcept)
    builder.inside({ kind: 'border', border: 'noexcept', ...builder.barrierAt(lambda.captureSpan, 'lambda') }, build);
  else build();
  builder.append(end);
}

/** An init-capture outlives each call, as a static variable does. */
function declareCaptures(builder: Builder, lambda: Lambda): void {
  lambda.initCaptures.forEach(({ name }, index) => {
    const value = builder.captured.get(lambda)?.[index];
    const place = builder.places.declare(name, value?.type, 'global');
    place.callable = value?.callable;
    // One that begins as a constant is there to be changed from call to call.
    if (value && !value.constant) assign(builder, valueIn(place, lambda), copyOf(value));
  });
}

function bindParameter(builder: Builder, { name, type }: Parameter, argument: Operand | undefined): void {
  if (!name) return;
  const given = type.name === 'auto' ? argument?.type : undefined;
  const deduced = given && typeWith(given, { isReference: type.isReference });
  const place = builder.places.declare(name, deduced ?? builder.names.expandAlias(type), 'local');
  if (argument) assign(builder, valueIn(place, name), copyOf(argument));
}
