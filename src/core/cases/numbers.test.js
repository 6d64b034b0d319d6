import { describe, expect, test } from "vitest";
import { converse, load, never, services, tool, variant } from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { scoreRun } from "../score/score";

const [ID, NEXT] = ["1234567890123456789", "1234567890123456788"];
const FIND = tool(
  "find",
  {},
  { kind: "result", text: "Found." },
  { parameters: { properties: { id: {}, price: { anyOf: [{ type: "number" }, { type: "string" }] } } } },
);

async function outcomes(file, text, replies, { schema, ...manifest } = {}) {
  const variants = [{ name: "a", schema: schema && "s.json", tools: "t.json" }];
  const { cases } = await load({
    "x.lab.yaml": { version: 1, cases: file, variants, ...manifest },
    [file]: text,
    "s.json": schema ?? {},
    "t.json": [{ name: FIND.name, parameters: FIND.parameters }],
  });
  const scored = replies.map(async (reply) => {
    const { events } = await converse(variant({ tools: [FIND] }), inTurn(reply, says("Done.")));
    return (await scoreRun(events, cases[0], { ...services, signal: never, tools: [FIND] })).outcome;
  });
  return (await Promise.all(scored)).join(" ");
}

describe.each([
  ["c.jsonl", (key, json) => `{"input": "Hi", "expect": {"${key}": ${json}}}`],
  ["c.json", (key, json) => `[{"input": "Hi", "expect": {"${key}": ${json}}}]`],
  ["c.yaml", (key, json) => `- input: Hi\n  expect:\n    ${key}: ${json}\n`],
  ["c.csv", (key, json) => `input,check.${key}\nHi,"${json.replaceAll('"', '""')}"\n`],
])("a 19-digit id in %s", (file, written) => {
  const call = (id) => calls("find", `{"id": ${id}}`);
  test.each([
    ["args", `{"id": ${ID}}`, call],
    ["calls", `[{"tool": "find", "args": {"id": ${ID}}}]`, call],
    ["fields", `{"id": ${ID}}`, (id) => says(`{"id": ${id}}`)],
  ])("is only itself in %s", async (key, json, reply) =>
    expect(await outcomes(file, written(key, json), [ID, NEXT, `"${ID}"`].map(reply))).toBe("pass wrong wrong"),
  );

  test.each(["number", "contains", "equals"])("is only itself in %s", async (key) =>
    expect(await outcomes(file, written(key, ID), [says(ID), says(NEXT)])).toBe("pass wrong"),
  );
});

const holding = (...values) => values.map((value) => says(`{"ref": ${value}, "page": 1}`));

test.each([
  ["c.csv", `input,ref,page\nHi,${ID},1\n`],
  ["c.yaml", `- input: Hi\n  ref: ${ID}\n  page: 1\n`],
])("a long column of %s has its schema's type, and takes a tolerance", async (file, text) => {
  const replies = holding(ID, NEXT, "1234567890123456787", `"${ID}"`);
  const of = (type, compare) =>
    outcomes(file, text, replies, { schema: { properties: { ref: { type }, page: {} } }, compare });
  expect(await of("integer")).toBe("pass wrong wrong wrong");
  expect(await of("integer", { ref: { tolerance: 1 } })).toBe("pass pass wrong wrong");
  expect(await of("string")).toBe("wrong wrong wrong pass");
});

test("a long input or name is sent with its digits", async () => {
  const { cases } = await load({
    "x.lab.yaml": { version: 1, cases: "c.jsonl", variants: [{ name: "a" }] },
    "c.jsonl": `{"id": ${ID}, "input": ${NEXT}, "contains": "a"}`,
  });
  expect([cases[0].id, cases[0].input]).toEqual([ID, NEXT]);
});

test.each([
  ["c.csv", "input,ref\nHi,12.50\n"],
  ["c.csv", 'input,ref\nHi,"12,50 €"\n'],
  ["c.jsonl", '{"input": "Hi", "ref": "12.50"}'],
])("a Decimal in %s is the number in either form: %j", async (file, text) => {
  const Item = { properties: { ref: { anyOf: [{ type: "number" }, { type: "string" }] } } };
  const schema = { $ref: "#/$defs/Item", $defs: { Item } };
  const replies = holding("12.5", '"12.50"', '"12.5"', "12.51", '"twelve"');
  expect(await outcomes(file, text, replies, { schema })).toBe("pass pass pass wrong wrong");
});

test("an id that is an integer or a text is no Decimal", async () => {
  const schema = { properties: { ref: { anyOf: [{ type: "integer" }, { type: "string" }] }, page: {} } };
  const text = '{"input": "Hi", "ref": 7, "page": 1}';
  expect(await outcomes("c.jsonl", text, holding("7", '"7"'), { schema })).toBe("pass wrong");
});

test.each([
  ["args", { price: 12.5 }],
  ["calls", [{ tool: "find", args: { price: "12.50" } }]],
])("a Decimal argument is the number in either form, in %s", async (key, value) => {
  const replies = [12.5, "12.50", "12.51"].map((price) => calls("find", { price }));
  const text = JSON.stringify({ input: "Hi", expect: { [key]: value } });
  expect(await outcomes("c.jsonl", text, replies)).toBe("pass pass wrong");
});
