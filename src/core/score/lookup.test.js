import { expect, test } from "vitest";
import { filesOf } from "../../../tests/support/core.js";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { lookupOf } from "./lookup";

function lookupIn(rows) {
  const files = { "x.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a" }] }, "c.json": rows };
  return lookupOf(readLab(sourceOf(filesOf(files)), "x.lab.yaml").cases.cases);
}

const labelled = (...pairs) => pairs.map(([input, label]) => ({ input, label }));

test("each case takes the label of the most similar other one, and rare words weigh most", () => {
  const rows = labelled(
    ["my card is lost", "card"],
    ["card stolen", "card"],
    ["my loan is late", "loan"],
    ["loan wanted", "loan"],
    ["hello", "loan"],
    ["stolen wallet", "loan"],
  );
  // The first and third share two words, "hello" shares none, and the two thefts find each other or the card.
  expect(lookupIn(rows)).toBe(1 / 6);
  expect(lookupIn(rows.slice(0, 4).map((row) => ({ ...row, input: row.input.replace(/my | is/g, "") })))).toBe(1);
});

test("a copy of a case is not its neighbour", () => {
  const rows = labelled(["one", "odd"], ["two", "even"], ["three", "odd"], ["four", "even"]);
  expect(lookupIn([...rows, ...rows])).toBe(0);
});

test("a task without labels has none", () => {
  expect(lookupIn([1, 2, 1, 2, 1, 2].map((answer, n) => ({ input: `Sum ${n}`, answer })))).toBeNull();
});

test("a large lab is tried on a sample", () => {
  const rows = Array.from({ length: 3000 }, (_, n) => ({
    input: `word${n % 7} number ${n}`,
    label: "abcdefg"[n % 7].repeat(3),
  }));
  expect(lookupIn(rows)).toBe(1);
});
