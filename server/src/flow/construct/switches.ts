import { ANYTHING, anythingBut, meet, type Scalar } from '../../domain/scalars';
import { looksLike } from '../../platform/guesses';
import type { Statement } from '../../syntax/model';
import type { Decision, Node } from '../graph/graph';
import type { Builder } from './builder';
import { placesHolding } from './conditions';

export function buildSwitch(builder: Builder, statement: Statement & { kind: 'switch' }): void {
  const places = placesHolding(builder, statement.value, builder.evaluate(statement.value));
  const dispatch = builder.current;
  const end = builder.label(statement);
  const outerBuilds = builder.context.builds.length;
  let unmatched = ANYTHING;
  let defaultEntry = end;
  const named = new Set<string>();
  const fallbackCases: Node[] = [];

  const addFallbackCase = (): void => {
    const branch = builder.label(statement.value);
    builder.append(branch);
    fallbackCases.push(branch);
  };

  const assume = (value: Scalar, decision?: Decision): void => {
    for (const place of places) builder.emit({ kind: 'assume', place, value, decision }, statement.value);
  };

  const addCase = (label: Statement & { kind: 'case' }): void => {
    const entry = builder.label(label);
    const fallingThrough = builder.current;
    if (label.value) {
      builder.current = dispatch;
      if (label.value.kind === 'name') named.add(label.value.name);
      if (label.value.kind === 'name' && looksLike.sentinel(label.value.name)) addFallbackCase();
      const { constant } = builder.evaluate(label.value);
      builder.assumeBuilds(builder.context.builds.slice(outerBuilds), label);
      if (constant) {
        assume(constant, { kind: 'case', span: builder.site(label).span });
        unmatched = meet(unmatched, anythingBut(constant.is ?? 0)) ?? unmatched;
      }
      builder.jump(entry);
    } else {
      defaultEntry = entry;
    }
    builder.current = fallingThrough;
    builder.append(entry);
  };

  builder.current = undefined;
  const breakTo = { label: end, depth: builder.places.depth };
  builder.guardedBy(statement.value, () =>
    builder.within({ addCase, breakTo }, () => builder.buildStatement(statement.body)),
  );
  builder.jump(end);

  builder.current = dispatch;
  addFallbackCase();
  assume(unmatched, { kind: 'no-case', span: builder.site(statement.value).span });
  builder.jump(defaultEntry);
  builder.append(end);
  if (builder.names.coversEnumeration(named)) for (const branch of fallbackCases) builder.invalidCases.add(branch);
}
