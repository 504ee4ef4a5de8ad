export type Group<Item> = [Item, ...Item[]];

/** Does what `Map.groupBy` does, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Group<Item>> {
  const groups = new Map<Key, Group<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Gives the groups in the order of their first items. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Group<Item>[] {
  return items.length === 0 ? [] : [...groupBy(items, keyOf).values()];
}
