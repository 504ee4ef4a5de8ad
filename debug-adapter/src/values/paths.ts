/** Finds what a plain path, such as `order->lines[2].sku`, names among variables that have been read already. */
import type { Variable } from '../trace/values';

const step = /^\s*(?:(?:\.|->)\s*([A-Za-z_]\w*)|(\[(?:\d+|"[^"\\]*")\]))/;

/** Gives nothing for any other expression, and for a member that has not been read. */
export async function followPath<T extends Variable & { members(): Promise<T[]> }>(
  expression: string,
  variables: readonly T[],
): Promise<T | undefined> {
  const named = (name: string | undefined, among: readonly T[]): T | undefined => {
    const matches = among.filter((each) => each.name === name);
    // A class and its base may each have a member of one name.
    return matches.length === 1 ? matches[0] : undefined;
  };
  const membersOf = async (owner: T | undefined): Promise<T[]> => (owner?.children ? owner.members() : []);

  const [start = '', name] = /^\s*([A-Za-z_]\w*)/.exec(expression) ?? [];
  let found = named(name, variables) ?? named(name, await membersOf(named('this', variables)));
  for (let rest = expression.slice(start.length).trimEnd(); found && rest !== '';) {
    const [whole = '', member, element] = step.exec(rest) ?? [];
    // A pointer's children are those of the object that it points to, and not the objects that follow that.
    const isOffset = element !== undefined && /\*[\w\s&]*$/.test(found.type ?? '');
    found = isOffset ? undefined : named(member ?? element, await membersOf(found));
    rest = rest.slice(whole.length);
  }
  return found;
}
