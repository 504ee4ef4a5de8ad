/** A `Map` or a `WeakMap`. */
interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** Gives the value that a map holds for a key, after computing and storing it if the map has none. */
export function remember<K, V>(known: Store<K, V>, key: K, workOut: (key: K) => V): V {
  const found = known.get(key);
  if (found !== undefined || known.has(key)) return found as V;
  const value = workOut(key);
  known.set(key, value);
  return value;
}
