/** Lets a page answer its user. Node needs none. */
export type Pause = () => Promise<unknown>;

const LONGEST_MS = 30;

/** As `map`, with a pause now and then, since a log may have tens of thousands of calls. */
export async function mapPaced<Item, Value>(
  items: readonly Item[],
  work: (item: Item) => Value | Promise<Value>,
  pause?: Pause,
): Promise<Value[]> {
  const values: Value[] = [];
  let pausedAt = performance.now();
  for (const item of items) {
    values.push(await work(item));
    if (performance.now() - pausedAt < LONGEST_MS) continue;
    await pause?.();
    pausedAt = performance.now();
  }
  return values;
}
