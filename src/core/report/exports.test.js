import { constants } from "node:buffer";
import { expect, test } from "vitest";
import { toJson } from "./exports";

const result = (more) => ({
  case: "c",
  repeat: 1,
  input: "",
  outcome: "pass",
  reply: "",
  calls: [],
  findings: [],
  checks: [],
  tokens: {},
  ms: 1,
  ...more,
});
const reportOf = (results, more) => ({ version: 1, lab: "L", variants: [{ name: "a", results, ...more }] });

test("a report's pieces are the same JSON as the whole", () => {
  const report = reportOf([
    result({ input: 'a\n"b"', error: undefined }),
    result({ calls: [{ tool: "t", args: {} }] }),
  ]);
  expect([...toJson(report)].join("")).toBe(`${JSON.stringify(report, null, 2)}\n`);
});

test("a report may be longer than any string", () => {
  let length = 0;
  for (const piece of toJson(reportOf(Array(3200).fill(result({ input: "x".repeat(180_000) })))))
    length += piece.length;
  expect(length).toBeGreaterThan(constants.MAX_STRING_LENGTH);
});
