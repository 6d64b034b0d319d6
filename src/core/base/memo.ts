/** Remembers `compute` for as long as its first argument lives, while the others stay the same. None may be mutated. */
export function memo<Key extends object, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const known = new WeakMap<Key, { rest: Rest; value: Value }>();
  return (key, ...rest) => {
    const last = known.get(key);
    if (last?.rest.length === rest.length && last.rest.every((part, index) => part === rest[index])) return last.value;
    const value = compute(key, ...rest);
    known.set(key, { rest, value });
    return value;
  };
}
