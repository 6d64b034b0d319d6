import fc from "fast-check";
import { expect, test } from "vitest";
import { converse, engineForTest, load, SEEDED, targetAt, variant } from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { swappedKeys } from "../run/findings/key-order";
import { risksOfEnforcing, withPlainPatterns } from "./engine-safety";
import { plainPattern } from "./plain-pattern";

test.each([
  [{ pattern: "^\\d+$" }, "unsafe-escape", "^[0-9]+$"],
  [{ items: { pattern: "^[\\w-]+$" } }, "unsafe-escape", "^[A-Za-z0-9_-]+$"],
  [{ pattern: "^[a\\-z\\.]\\/\\-$" }, "unsafe-escape", "^[a\\x2Dz.]/-$"],
  [{ pattern: "^a\\sb$" }, "unsafe-escape", null],
  [{ pattern: "^(?:a|b)(?<last>c)$" }, "unsafe-group", "^(a|b)(c)$"],
  [{ $defs: { a: { pattern: "^(?=a).+$" } } }, "unsafe-group", null],
  [{ anyOf: [{ maxLength: 2000 }] }, "unsafe-repeat", null],
  [{ pattern: "^a{1,5000}$" }, "unsafe-repeat", null],
  [{ pattern: "[0-9]+" }, "unanchored-pattern", null],
  [{ pattern: "^[0-9]+\\\\d[(?]\\(?$", maxLength: 1999 }, undefined, undefined],
  [{ properties: { pattern: { const: "\\d" }, maxLength: { enum: [{ maxLength: 9000 }] } } }, undefined, undefined],
])("enforcing %j is %s, and its equivalent is %j", (schema, code, instead) => {
  const [risk] = risksOfEnforcing(schema);
  expect([risk?.problem.code, risk?.instead]).toEqual([code, instead]);
});

test("an equivalent pattern accepts the same texts", () => {
  const member = fc.constantFrom("\\d", "\\w", "\\-", "\\.", "\\^", "\\]", "-", "a", "z", "+");
  const inBrackets = fc
    .tuple(fc.constantFrom("", "^"), fc.array(member, { minLength: 1, maxLength: 4 }))
    .map(([not, all]) => `[${not}${all.join("")}]`);
  const atom = fc.oneof(inBrackets, fc.constantFrom("\\d", "\\D", "\\W", "\\/", "\\-", "\\.", "(?:a|\\d)", "\\\\d"));
  const characters = "0_azm-./^]+,\\d é".split("");
  const texts = characters.flatMap((one) => [one, ...characters.map((other) => one + other)]);
  fc.assert(
    fc.property(fc.array(atom, { minLength: 1, maxLength: 2 }), (atoms) => {
      const pattern = `^${atoms.join("")}$`;
      const accepted = (source) => texts.filter((text) => new RegExp(source).test(text));
      fc.pre(isPattern(pattern));
      expect(accepted(plainPattern(pattern))).toEqual(accepted(pattern));
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

function isPattern(source) {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

test("only the patterns of a schema's text are rewritten", () => {
  const text = '{ "a":   1,\n\t"items": [{"pattern":"^\\\\d$"}, {"pattern": "^(?=a)$"}], "pattern": "^(?:a)$" }';
  expect(withPlainPatterns(text, JSON.parse(text))).toBe(text.replace("\\\\d", "[0-9]").replace("(?:", "("));
});

const ENGINES = {
  "Ollama 0.24": { api: "ollama", routes: { "/api/version": { version: "0.24.0" } } },
  "Ollama 0.30": { api: "ollama", routes: { "/api/version": { version: "0.30.0" } } },
  "an old llama-server": {
    routes: { "/apply-template": { status: 400, body: { error: "Pattern must start with '^'" } } },
  },
  "a current llama-server": { routes: { "/apply-template": () => ({ prompt: "" }) } },
  "another server": { api: "openai" },
};

test.each([
  ["Ollama 0.24", null, ["^\\d$", "^(?:1)$", "1"]],
  ["Ollama 0.24", "openai", ["^\\d$", "^(?:1)$", "1"]],
  ["an old llama-server", null, ["^\\d$", "1"]],
  ["Ollama 0.30", null, []],
  ["a current llama-server", null, []],
  ["another server", null, []],
])("%s, as the API %s, is spared only %j", async (name, api, spared) => {
  const server = await engineForTest({ ...ENGINES[name], reply: () => says('"1"') });
  const refused = [];
  for (const pattern of ["^\\d$", "^(?:1)$", "1", "^[0-9]$"]) {
    const { variants } = await load({
      "x.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a", schema: "s.json", constrain: true }] },
      "s.json": { type: "string", pattern },
      "c.json": [{ input: "Hi" }],
    });
    const { ending } = await converse(variants[0], null, { target: await targetAt(server.url, { api }) });
    if (ending.problem) refused.push([pattern, ending.problem.at]);
  }
  expect(refused).toEqual(spared.map((pattern) => [pattern, { file: "s.json", line: 3 }]));
  expect(server.requests).toHaveLength(4 - spared.length);
});

const REASON_FIRST = { properties: { note: {}, reason: {}, answer: {} }, required: ["answer", "reason"] };

test.each([
  [REASON_FIRST, { reason: 1, answer: 2, note: 3 }, null],
  [REASON_FIRST, { answer: 2, reason: 1 }, { first: "reason", second: "answer" }],
  [
    { properties: { all: { items: REASON_FIRST } } },
    { all: [{ answer: 2, reason: 1 }] },
    { first: "reason", second: "answer" },
  ],
])("the order of keys is followed, or named", (schema, reply, swapped) =>
  expect(swappedKeys(schema, reply)).toEqual(swapped),
);

test.each([true, false])("sorted keys are a warning only when the schema was enforced: %s", async (constrain) => {
  const { events } = await converse(variant({ schema: REASON_FIRST, settings: { constrain } }), () =>
    says({ answer: 2, reason: 1 }),
  );
  expect(events.some(({ problem }) => problem?.code === "keys-reordered")).toBe(constrain);
});
