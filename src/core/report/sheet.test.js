import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { filesOf, SEEDED } from "../../../tests/support/core.js";
import { casesOfFiles } from "./notebook";
import { toCsv } from "./sheet";

const RELEASED =
  "variant,engine,model,case,repeat,input,outcome,repaired,why,reply,calls,findings,promptTokens,completionTokens,ms,expected,stale,partial,against,verdict,unsure";
const NO_CASES = { cases: [] };
const BLANK = { case: "c", repeat: 1, input: "", outcome: "pass", reply: "", calls: [], findings: [], checks: [] };

const csvOf = (results, view = NO_CASES, more = {}) =>
  [
    ...toCsv(
      { variants: [{ name: "a", results: results.map((each) => ({ ...BLANK, tokens: {}, ...each })), ...more }] },
      view,
    ),
  ].join("");
/** Without the columns that every sheet has. */
const added = (...given) =>
  Papa.parse(csvOf(...given).slice(0, -2), { delimiter: ",", newline: "\r\n" }).data.map((row) => row.slice(21));

/** The cases are run last to first. */
function sheetOf(file, text) {
  const manifest = { version: 1, cases: file, checks: { maxWords: 9 }, variants: [{ name: "a" }] };
  const view = casesOfFiles(filesOf({ "x.lab.yaml": manifest, [file]: text }), "x.lab.yaml");
  return added(view.cases.map(({ id }) => ({ case: id })).toReversed(), view);
}

test("an empty report has its header", () => expect(csvOf([])).toBe(`\ufeff${RELEASED}\r\n`));

test("a semicolon is quoted, and a row says what was expected, and that it is stale or partial", () => {
  const results = [{ input: "oui; non", checks: [{ key: "equals", expected: "oui" }] }];
  expect(csvOf(results, NO_CASES, { stale: true, casesNotRun: 1 })).toMatch(
    /,unsure\r\n.*,"oui; non",.*,equals: oui,true,true,,,false\r\n$/,
  );
});

test.each([
  [
    "c.csv",
    "Title\n\nMessage;2024;Note\nb;1.50; x \n;;\na;007;\n",
    [
      ["Message", "2024", "Note"],
      ["b", "1.50", " x "],
      ["a", "'007", ""],
    ],
  ],
  [
    "c.tsv",
    "Entrée\tid\nb\t2\na\t1\n",
    [
      ["Entrée", "id"],
      ["b", "2"],
      ["a", "1"],
    ],
  ],
  [
    "c.jsonl",
    '{"text":"b","id":12345678901234567891}\n{"text":"a","tags":["x"]}',
    [
      ["text", "id", "tags"],
      ["b", "'12345678901234567891", ""],
      ["a", "", '["x"]'],
    ],
  ],
  [
    "c.yaml",
    "- { question: b, note: 2024-03-01 }\n- { question: a }",
    [
      ["question", "note"],
      ["b", "2024-03-01"],
      ["a", ""],
    ],
  ],
  [
    "c.csv",
    "Instruction,Output\nb,1\n,\na,2\n",
    [
      ["Instruction", "Output"],
      ["b", "1"],
      ["a", "2"],
    ],
  ],
])("%s comes back as it was written, in its order", (file, text, rows) => expect(sheetOf(file, text)).toEqual(rows));

test("a heading that is taken gets another, and a free one keeps its own", () => {
  expect(sheetOf("c.csv", "input,Reply,MODEL,case.input,Shop,shop,=a,'=a,contains\n1,2,3,4,5,6,7,8,9\n")).toEqual([
    ["case.input-2", "case.Reply", "case.MODEL", "case.input", "Shop", "case.shop", "'=a", "case.'=a", "contains"],
    "123456789".split(""),
  ]);
});

test("earlier replies, fields and the answer that was read have columns", () => {
  expect(
    added([
      { reply: '{"a":{"b":-1.5},"a.b":null,"id":12345678901234567891,"A":[1],"f":"=1"}', earlier: ["First"] },
      {
        reply: '```json\n{"a":{"b":true}}\n```',
        outcome: "invalid",
        checks: [{ key: "answer", expected: 1, read: "18" }],
      },
      { reply: '{"a":{"cut":1},"b', outcome: "invalid" },
    ]),
  ).toEqual([
    ["turn1.reply", "reply.a.b", 'reply["a.b"]', "reply.id", "reply.A", "reply.f", "read"],
    ["First", "-1.5", "null", "'12345678901234567891", "[1]", "'=1", ""],
    ["", "true", "", "", "", "", "18"],
    Array(7).fill(""),
  ]);
});

test("keys that a model makes up do not crowd out the real ones", () => {
  const invented = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`k${n}`, n]));
  const [header] = added([invented, { real: 1 }, { real: 2 }].map((json) => ({ reply: JSON.stringify(json) })));
  expect([header.length, header.at(-1)]).toEqual([200, "reply.real"]);
});

test("no heading or cell can be a formula, and none loses its text", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@＝ \t\r\n\0"1.,;a'.split("")), minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(text, text, (heading, cell) => {
      const table = { format: "lines", rows: [{ values: { [heading]: cell } }] };
      const result = { reply: JSON.stringify({ x: cell }), earlier: [cell], checks: [{ key: "answer", read: cell }] };
      const [header, row] = added([result], { cases: [{ id: "c", row: 0 }], table });
      expect([header[0], ...row].map((each) => each.replace(/^'/, ""))).toEqual([heading, cell, cell, cell, cell]);
      for (const each of [...header, ...row])
        if (!/^-\d+(\.\d+)?$/.test(each)) expect(each.replaceAll("\0", "")).not.toMatch(/^\s*[=+\-@＝]/);
    }),
    SEEDED,
  );
});
