import type { Expression, Macro, Span, Statement } from './model';

const expandedFrom = new WeakMap<Span, string>();

/** The macro whose text a part of the model came from, if it was not written in place. */
export function macroBehind(part: Span): string | undefined {
  return expandedFrom.get(part);
}

/**
 * The macro's statements with the arguments put in.
 * The parts that come from the macro's own text get the span of its name.
 */
export function expand(macro: Macro, args: readonly Expression[], at: Span): readonly Statement[] {
  const parameters = macro.parameters ?? [];
  const label = macroBehind(at) ?? macro.name;

  const argumentFor = (part: object): readonly Expression[] | undefined => {
    const { kind, name } = part as { kind?: string; name?: string };
    const index = kind === 'name' && name !== undefined ? parameters.indexOf(name) : -1;
    return index < 0 ? undefined : args.slice(index, name === '__VA_ARGS__' ? undefined : index + 1);
  };

  const copy = (part: unknown, role?: string): unknown => {
    if (typeof part !== 'object' || part === null || role === 'builds') return part;
    if (Array.isArray(part)) return part.flatMap((item: object) => argumentFor(item) ?? copy(item));
    const [argument] = argumentFor(part) ?? [];
    const mustBeName = role === 'name' || role === 'member';
    if (argument && (!mustBeName || argument.kind === 'name')) return argument;

    const fields: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(part)) fields[key] = copy(value, key);
    if (!('start' in part)) return fields;
    const placed = Object.assign(fields, { start: at.start, end: at.end });
    expandedFrom.set(placed, label);
    return placed;
  };

  return copy(macro.body ?? []) as Statement[];
}
