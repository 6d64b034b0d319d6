import fc from "fast-check";
import { expect, test } from "vitest";
import { converse, SEEDED, TRIAGE, variant } from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { attempt } from "../base/problem";
import { matchesGrammar } from "./gbnf-match";
import { parseGrammar } from "./gbnf-parse";

const matches = (grammar, text) => matchesGrammar(parseGrammar(grammar, "g.gbnf"), text);
const LIST = String.raw`# A list.
root ::=
  "[" ( item   # first
    ("," item){0,2} )? "]"
item ::= [0-9]+ | "\"" [^"\n]* "\"" |
  root
`;

test.each([
  [LIST, '[1,"é🔥",[]]', true],
  [LIST, "[1,2,3,4]", false],
  [LIST, "[1] ", false],
  [String.raw`root ::= "\x41\u00e9" . [a-]`, "Aé🔥-", true],
  ['root ::= ("a"?)* "b"{2,}', "aabbb", true],
  ['root ::= "a" |\n', "", true],
  ["root ::= <think> .*", "anything", null],
])("%j on %j is %s", (grammar, text, verdict) => expect(matches(grammar, text)).toBe(verdict));

test.each([
  ['root ::= "yes', "grammar-syntax", 1],
  ['root ::= a\na_b ::= "x"', "grammar-syntax", 2],
  ['root = "yes"', "grammar-syntax", 1],
  ['root ::= "a"\n  | "b"', "grammar-syntax", 2],
  [String.raw`root ::= [\d]`, "grammar-syntax", 1],
  ['root ::= ("a"', "grammar-syntax", 1],
  ['\nroot ::= "a" gone', "grammar-undefined", 2],
  ['answer ::= "a"', "grammar-undefined", 1],
  ['root ::= sum\nsum ::= " "? root "+" | "1"', "grammar-recursion", 2],
  [`root ::= ${"(".repeat(9999)}`, "too-deep", 1],
])("grammar %# is refused", (grammar, code, line) =>
  expect(attempt(() => parseGrammar(grammar, "g.gbnf")).problem).toMatchObject({ code, at: { line } }),
);

test("a grammar accepts what the same regular expression does", () => {
  const { rule } = fc.letrec((tie) => ({
    rule: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(['"a"', "a"], ['"ab"', "ab"], ["[bc]", "[bc]"], ["[^a]", "[^a]"], ['""', ""]),
      fc
        .tuple(tie("rule"), tie("rule"), fc.constantFrom("|", ""))
        .map(([a, b, joint]) => [`(${a[0]} ${joint} ${b[0]})`, `(?:${a[1]}${joint}${b[1]})`]),
      fc
        .tuple(tie("rule"), fc.constantFrom("*", "+", "?", "{2}", "{1,2}"))
        .map(([part, mark]) => [`(${part[0]})${mark}`, `(?:${part[1]})${mark}`]),
    ),
  }));
  fc.assert(
    fc.property(rule, fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 4 }), ([gbnf, pattern], text) => {
      expect(matches(`root ::= ${gbnf}`, text)).toBe(new RegExp(`^${pattern}$`).test(text));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

const YES_OR_NO = variant({ grammar: 'root ::= "yes" | "no"' });
const ENFORCED = variant({ schema: TRIAGE, settings: { constrain: true } });

test.each([
  [YES_OR_NO, says("yes"), []],
  [YES_OR_NO, says("ye", { finish: "length" }), []],
  [YES_OR_NO, says("Certainly."), [{ code: "setting-ignored", setting: "grammar" }]],
  [ENFORCED, says("Certainly."), [{ code: "setting-ignored", setting: "constrain" }]],
  [ENFORCED, says({ category: "vpn" }), [{ code: "keywords-ignored", keywords: ["enum"] }]],
  [ENFORCED, says("Certainly, the", { finish: "length" }), [{ code: "setting-ignored", setting: "constrain" }]],
  [ENFORCED, says('{"cat', { finish: "length" }), []],
  [ENFORCED, says(TRIAGE), [{ code: "keywords-ignored", keywords: ["required"] }]],
  [variant({ schema: TRIAGE }), says("Certainly."), []],
])("a constraint that the engine ignored is reported: %#", async (subject, reply, warnings) => {
  const { events } = await converse(subject, () => reply);
  expect(events.filter(({ type }) => type === "warned").map(({ problem }) => problem)).toMatchObject(warnings);
});

test("a grammar nested 60 deep is read, which would take years if each level doubled the work", () => {
  expect(matches(`root ::= ${"(".repeat(60)}"a"${')+ "b"?'.repeat(60)}`, "a")).not.toBe(false);
});
