import fc from "fast-check";
import { expect, test } from "vitest";
import { converse, engineForTest, SEEDED, targetAt, toReply, variant } from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { choicesIn, decider } from "./decide";

const schemaOf = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const SCHEMA = schemaOf({ team: { enum: ["bill", "billing", "sales"] }, urgent: { type: "boolean" } });

/** A model that would write `whole`, in tokens of `size` characters, and goes on from any start of it. */
function continuing(whole, size = 2) {
  return ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (role === "user") return says(whole);
    expect(whole.slice(0, content.length)).toBe(content);
    return says(whole.slice(content.length, content.length + size), { finish: "length" });
  };
}

test("only a schema whose fields are all required choices can be decided", () => {
  const referred = {
    ...schemaOf({ a: { anyOf: [{ $ref: "#/$defs/a" }, { type: "null" }] } }),
    $defs: { a: { enum: [1] } },
  };
  expect(choicesIn(referred)).toEqual([["a", [1, null]]]);
  const others = [schemaOf({ a: { type: "string" } }), { ...SCHEMA, required: ["team"] }, { type: "array" }];
  expect(others.map((schema) => choicesIn(schema))).toEqual([null, null, null]);
});

test("whatever the values, the spacing and the tokens, the reply is the one that the model would have written", () => {
  const value = fc.oneof(
    fc.string({ unit: fc.constantFrom("a", "b", " ", '"', "é"), maxLength: 4 }),
    fc.nat(120),
    fc.boolean(),
  );
  const fields = fc.array(fc.tuple(fc.uniqueArray(value, { minLength: 2, maxLength: 5 }), fc.nat()), {
    minLength: 1,
    maxLength: 3,
  });
  return fc.assert(
    fc.asyncProperty(fields, fc.constantFrom(0, 2, "\t"), fc.integer({ min: 1, max: 5 }), async (all, indent, size) => {
      const schema = schemaOf(Object.fromEntries(all.map(([values], at) => [`f${at}`, { enum: values }])));
      const picked = Object.fromEntries(all.map(([values, pick], at) => [`f${at}`, values[pick % values.length]]));
      const whole = JSON.stringify(picked, null, indent);
      const request = { schema, messages: [{ role: "user", content: "Hi" }] };
      const reply = await decider()(request, async (part) => toReply(continuing(whole, size)(part)));
      expect(reply).toMatchObject({ content: whole, truncated: false });
    }),
    SEEDED,
  );
});

const WHOLE = '{"team": "billing", "urgent": false}';
const DECIDING = variant({ schema: SCHEMA, settings: { constrain: true, decide: true } });

async function runOn(options, subject = DECIDING) {
  const engine = await engineForTest(options);
  const target = await targetAt(engine.url);
  const { events } = await converse(subject, null, { target });
  const { reply } = events.find(({ type }) => type === "replied");
  return { reply, said: JSON.stringify(events), sent: engine.requests.map(({ body }) => body) };
}

test("llama-server is asked for one token at a time, under the schema, until one value is left", async () => {
  const { reply, sent, said } = await runOn({ reply: continuing(WHOLE, 4) });
  expect(sent.slice(1).map((body) => [body.messages.at(-1).content, body.max_tokens, !!body.response_format])).toEqual([
    ['{"team": "', 1, true],
    ['{"team": "bill', 1, true],
    ['{"team": "billing", "urgent":', 1, true],
  ]);
  expect([reply.content, said.includes("whole-replies")]).toEqual([WHOLE, false]);
});

test.each([
  ["Ollama", { api: "ollama", reply: () => says(WHOLE) }],
  ["a server that starts its reply again", { reply: () => says(WHOLE) }],
  ["a server that refuses", { reply: (body) => (body.max_tokens === 1 ? { status: 400, body: "No." } : says(WHOLE)) }],
])("%s writes whole replies, and the run says so", async (_name, options) => {
  const { reply, said } = await runOn(options);
  expect([reply.content, said.includes("whole-replies")]).toEqual([WHOLE, true]);
});

test("a schema with free text is written whole, and the run says why", async () => {
  const subject = { ...DECIDING, schema: schemaOf({ team: { type: "string" } }) };
  const { sent, said } = await runOn({ reply: () => says(WHOLE) }, subject);
  expect([sent.length, said.includes("nothing-to-decide")]).toEqual([1, true]);
});
