// A lambda's code is built wherever it is seen to be called, so that it knows the variables that it captures.
import type { Lambda } from '../../syntax/model';
import type { Border, Operand, Site } from '../graph/graph';
import type { Builder } from './builder';
import { bindReference, escape, unknownValue, valueIn } from './operands';

/** Defining a lambda does not call it, but its code is still built once so that it gets checked. */
export function defineLambda(builder: Builder, lambda: Lambda): Operand {
  for (const { name } of lambda.mentions) {
    const captured = builder.places.local(name);
    if (captured) (lambda.capturesByReference ? bindReference : escape)(builder, valueIn(captured, lambda));
  }
  // A lambda inside another is met again at each call of the outer one, and needs building only once.
  if (!builder.lambdasMet.has(lambda)) {
    builder.lambdasMet.add(lambda);
    runElsewhere(builder, lambda, 'callback');
  }
  return { ...unknownValue(lambda), callable: lambda };
}

/**
 * Builds a lambda as if unknown code called it: on a dead-end path, where nothing is known about
 * the function around it.
 */
export function runElsewhere(builder: Builder, lambda: Lambda, border: Border['border'], start?: Site): void {
  const { current, places } = builder;
  const { alive } = places;
  const onward = builder.label(lambda);
  builder.emit({ kind: 'forget' }, lambda);
  places.alive = undefined;
  builder.within({ handler: undefined }, () =>
    builder.inside({ kind: 'border', border, start, ...builder.barrierAt(lambda.captureSpan, 'lambda') }, () =>
      callLambda(builder, lambda, []),
    ),
  );
  places.alive = alive;
  builder.current = current;
  builder.append(onward);
}

export function callLambda(builder: Builder, lambda: Lambda, args: readonly Operand[]): void {
  const { inlining } = builder.context;
  for (const argument of args) escape(builder, argument);
  if (inlining.includes(lambda)) return;

  const end = builder.label(lambda);
  const returnTo = { label: end, depth: builder.places.depth };
  const build = (): void =>
    builder.within({ returnTo, inlining: [...inlining, lambda] }, () =>
      builder.scoped(lambda.body, () => {
        for (const { name, type } of lambda.parameters)
          if (name) builder.places.declare(name, builder.names.expandAlias(type), 'local');
        builder.buildStatement(lambda.body);
      }),
    );
  if (lambda.isNoexcept)
    builder.inside({ kind: 'border', border: 'noexcept', ...builder.barrierAt(lambda.captureSpan, 'lambda') }, build);
  else build();
  builder.append(end);
}
