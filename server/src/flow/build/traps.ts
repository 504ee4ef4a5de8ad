// The constructs that stop an unwind: TRAP and `try`.
import { plainType, type Expression, type Name, type Statement } from '../../syntax/model';
import type { Operand } from '../graph';
import { NEGATIVE, ZERO } from '../scalars';
import type { Builder } from './builder';
import { assign, evaluateForEffect } from './expressions';
import { buildStatement } from './statements';

export function buildTrap(
  builder: Builder,
  name: Name,
  body: readonly Expression[],
  error?: Operand,
  onLeave?: () => void,
): void {
  const setError = (signs: number): void => {
    if (error) assign(builder, error, { span: name, form: 'value', constant: { signs } });
  };
  const [landing, end] = [builder.label(name, { kind: 'trapped' }), builder.label(name)];
  const site = builder.site(name, name.name);
  const barrier = {
    kind: 'trap',
    site,
    landing,
    depth: builder.places.trapDepth + 1,
    outer: builder.around.barrier,
  } as const;

  builder.emit({ kind: 'enter-trap', error: error?.place }, name, name.name);
  builder.within({ barrier }, () => {
    builder.scoped(name, () => body.forEach((part) => evaluateForEffect(builder, part)), true);
  });
  setError(ZERO);
  builder.jump(end);
  builder.place(landing);
  setError(NEGATIVE);
  onLeave?.();
  builder.place(end);
}

/** A handler may be entered from anywhere in the block, so nothing is known there. */
export function buildTry(builder: Builder, { body, handlers }: Statement & { kind: 'try' }): void {
  const attempt = (): void =>
    builder.within({ barrier: { kind: 'try', handlers, outer: builder.around.barrier } }, () =>
      buildStatement(builder, body),
    );
  const recoveries = handlers.map((handler) => (): void => {
    builder.emit({ kind: 'forget' }, handler.body);
    buildStatement(builder, handler.body);
  });
  builder.fork(body, [attempt, ...recoveries]);
}

/** Qt's bridges catch every standard exception. */
export function buildCatchAll(builder: Builder, name: Name, body: readonly Expression[]): void {
  const handler = {
    type: plainType('exception'),
    body: { kind: 'block', body: [], start: name.start, end: name.end },
  } as const;
  builder.within({ barrier: { kind: 'try', handlers: [handler], outer: builder.around.barrier } }, () => {
    for (const part of body) evaluateForEffect(builder, part);
  });
}
