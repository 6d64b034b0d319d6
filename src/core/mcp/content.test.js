import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { toolResultOf } from "./content";

const resultOf = (texts, structuredContent, isWhole) =>
  toolResultOf(
    { content: texts.map((text) => ({ type: "text", text })), structuredContent },
    (text) => text.replaceAll("hunter22", "${KEY}"),
    isWhole,
  );

test.each([
  [["Found 1 order."], { orders: [{ id: 7 }] }],
  [["Found 12 orders."], { count: 1 }],
  [["Booked."], { status: "ok" }],
  [["It is 5."], { balance: -5 }],
  [["Checked."], { late: false }],
  [[], { result: [] }],
])("%j is followed by %j", (texts, structured) =>
  expect(resultOf(texts, structured).text).toBe([...texts, JSON.stringify(structured)].join("\n")),
);

test.each([
  [["Ann", "Bob"], { result: ["Ann", "Bob"] }],
  [['{"name": "Zo\\u00e9 \\"Z\\"\\n\\ud83d\\ude00"}'], { name: 'Zoé "Z"\n😀' }],
  [["C:\\new"], { result: "C:\\new" }],
  [["Total: 12.50, paid: True, due: None"], { total: 12.5, paid: true, due: null }],
  [["12.0 and 1e-05"], ["12.00", 0.00001]],
])("%j already holds %j", (texts, structured) => expect(resultOf(texts, structured).text).toBe(texts.join("\n")));

test("JSON is never repeated after itself", () =>
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }), (value) => {
      const text = JSON.stringify(value, null, 2);
      expect(resultOf([text], { result: value })).toEqual(resultOf([text]));
    }),
    SEEDED,
  ));

test("a whole result is not cut, and has its structured part apart, with no secret", () => {
  const text = "a".repeat(5000);
  expect(resultOf([text], { key: "hunter22" }, true)).toEqual({ ok: true, text, json: { key: "${KEY}" } });
});
