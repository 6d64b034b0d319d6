import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { rowKeys } from "./edit-cases";

const rowsOf = (inputs) => inputs.map((input) => ({ values: { input } }));
const keysAfter = (before, after) =>
  rowKeys({ rows: rowsOf(before), keys: [...before.keys(), before.length] }, rowsOf(after), ["input"]);

test("a case keeps its key, and no other takes it, however rows are added, removed and moved", () => {
  const inputs = fc.shuffledSubarray("abcdefgh".split(""));
  fc.assert(
    fc.property(inputs, inputs, (before, after) => {
      const keys = keysAfter(before, after);
      expect(new Set(keys).size).toBe(after.length + 1);
      for (const [place, input] of before.entries())
        if (after.includes(input)) expect(keys[after.indexOf(input)]).toBe(place);
    }),
    SEEDED,
  );
});

test("a row that is typed in keeps its key, and so does the row that adds a case", () => {
  expect(keysAfter(["a", "b"], ["a", "b!"])).toEqual([0, 1, 2]);
  expect(keysAfter(["a", "b"], ["a", "b", "c"])).toEqual([0, 1, 2, 3]);
  expect(keysAfter(["a", "b"], ["new", "a", "b"])).toEqual([3, 0, 1, 2]);
});
