import { hash } from "./text";

/** A random order that depends only on the seed and on each item's key. */
export const shuffled = <Item>(items: readonly Item[], seed: string, keyOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, rank: hash(`${seed} ${keyOf(item)}`) }))
    .toSorted((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank))
    .map(({ item }) => item);
