import { expect, test } from "vitest";
import { chartOf } from "./notebook";

const result = { case: "c", outcome: "pass", checks: [], findings: [], tokens: {}, ms: 1, repairs: 0 };
const entry = (number, ...names) => ({
  number,
  time: number,
  cases: new Map(),
  variants: names.map((name) => ({ name, results: [result] })),
});

test("the chart has each variant under the lab's letter for it, and each entry at its own number", () => {
  const { ticks, legend, points } = chartOf([entry(1, "gone", "b"), entry(4, "b")], ["a", "b"]);
  expect(ticks).toEqual([1, 4]);
  expect(legend).toEqual([
    { name: "b", index: 1 },
    { name: "gone", index: 2 },
  ]);
  expect(points.at(-1)).toMatchObject({ x: 4, from: [1, 1] });
});
