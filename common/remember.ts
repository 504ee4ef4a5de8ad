/** The value that a map holds for a key, which is worked out the first time. */
export function remember<K, V>(known: Map<K, V>, key: K, workOut: (key: K) => V): V {
  const found = known.get(key);
  if (found !== undefined || known.has(key)) return found as V;
  const value = workOut(key);
  known.set(key, value);
  return value;
}
