import { describe, expect, test } from "vitest";
import { problemOf, services } from "../../../tests/support/core.js";
import { words } from "../../messages/english";
import { jsonText, parseJson } from "../base/json";
import { faultsText } from "../run/fault-text";
import { callFindings } from "../run/findings/calls";
import { locateInSchema, locateInValue } from "./locate";

const { validator } = services;

describe("each error is located in the reply and in the schema", () => {
  async function located(schema, reply) {
    const schemaText = JSON.stringify(schema);
    const part = (text, { start, end }) => text.slice(start, end);
    const errors = await validator.validate(schema, JSON.parse(reply));
    return errors.map((error) => [
      part(reply, locateInValue(reply, error)),
      part(schemaText, locateInSchema(schemaText, error)),
    ]);
  }

  test("for missing, extra and wrong members", async () => {
    const schema = {
      properties: { "a/b~": { type: "array", items: { maximum: 5 } }, 0: { const: 1 } },
      required: ["c"],
      additionalProperties: false,
    };
    expect(await located(schema, '{"a/b~": [1, 9], "0": 2, "x": true}')).toEqual([
      ["}", '"required":["c"]'],
      ['"x": true', '"additionalProperties":false'],
      ["2", '"const":1'],
      ["9", '"maximum":5'],
    ]);
  });

  test("through a recursive reference", async () => {
    const node = { type: "object", properties: { next: { $ref: "#/$defs/node" }, n: { minimum: 3 } } };
    expect(await located({ $ref: "#/$defs/node", $defs: { node } }, '{"next": {"next": {"n": 1}}}')).toEqual([
      ["1", '"minimum":3'],
    ]);
  });
});

test.each([
  [{ multipleOf: 0.01 }, 19.99, true],
  [{ type: "integer" }, "17", false],
  [{ required: ["constructor"] }, {}, false],
  [{ format: "date" }, "25/12/2026", false],
  [{ format: "shoe-size", "x-note": 1 }, "42", true],
  [{ pattern: "^a\\_b$" }, "a_b", true],
  [{ $schema: "https://json-schema.org/draft-07/schema", items: [{ type: "string" }] }, [1], false],
  [{ items: [{ type: "string" }] }, [1], false],
  [{ prefixItems: [{ type: "string" }] }, [1], false],
  [{ $id: "same", type: "string" }, "a", true],
  [{ $id: "same", type: "number" }, "a", false],
  [{ properties: { a: { $id: "a.json", $defs: { s: { type: "string" } }, $ref: "#/$defs/s" } } }, { a: 1 }, false],
  [{ $defs: { a: { $id: "a.json", $defs: { s: { type: "string" } }, $ref: "#/$defs/s" } }, $ref: "a.json" }, "a", true],
  [{ $defs: { s: { $dynamicAnchor: "s", type: "string" } }, $dynamicRef: "#s" }, "a", true],
  [{ $defs: { s: { $dynamicAnchor: "s", type: "string" } }, items: { $dynamicRef: "#s" } }, [1], false],
  [{ $defs: { s: { type: "string" } }, items: { $dynamicRef: "#/$defs/s" } }, [1], false],
  [{ $anchor: "list", type: "array", items: { $ref: "#list" } }, [[1]], false],
  [{ $dynamicAnchor: "list", type: "array", items: { $dynamicRef: "#list" } }, [[[]]], true],
  [{ pattern: "\\Aab\\z" }, "ab", true],
  [{ pattern: "\\Aab\\z" }, "Aabz", false],
  [{ pattern: "(?m)\\Aab\\Z" }, "ab\nab", false],
  [{ pattern: "^\\\\A$" }, "\\A", true],
  [{ pattern: "(?i)^(?P<c>[a-z])(?P=c)x{,2}$" }, "AAx", true],
  [{ pattern: "(?i)^[\\w-.]+x$" }, "a.X", true],
  [{ pattern: "^$" }, "", true],
  [{ pattern: "a|(b)" }, "", false],
  [{ pattern: "(?<=a)(b?)$" }, "a", true],
  [{ pattern: "(?m)^b$" }, "a\nb\nc", true],
  [{ patternProperties: { "^a": { type: "string" }, "^b": { type: "number" } } }, { a: "", b: 1 }, true],
  [{ format: "regex" }, "(?<a>x)(?<b>y)[(?i:]", true],
  [{ format: "regex" }, "(", false],
])("%j on %j is %s", async (schema, value, isValid) =>
  expect((await validator.validate(schema, value)).length === 0).toBe(isValid),
);

test.each([
  [{ properties: { a: { type: "strng" } } }, ["properties", "a", "type"]],
  [{ properties: { a: { $ref: "#/$defs/gone" } } }, ["properties", "a", "$ref"]],
  [{ pattern: "(" }, ["pattern"]],
  [{ items: { pattern: "\\p{Greek}" } }, ["items", "pattern"]],
  [{ pattern: "[[:alpha:]]" }, ["pattern"]],
  [{ $async: true }, ["$async"]],
  [{ $schema: "http://json-schema.org/draft-04/schema#" }, ["$schema"]],
])("%j is not a schema, at %j", async (schema, path) => expect((await validator.check(schema)).path).toEqual(path));

test("a runaway pattern is stopped", async () => {
  expect((await problemOf(validator.validate({ pattern: "^(a+)+$" }, `${"a".repeat(60)}!`))).code).toBe(
    "validation-timeout",
  );
});

test.each([[{ $ref: "#" }], [{ $defs: { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" } }, $ref: "#/$defs/a" }]])(
  "%j is said to have no end",
  async (schema) => expect((await problemOf(validator.validate(schema, 1))).code).toBe("schema-endless"),
);

const [ID, NEXT] = ["1234567890123456789", "1234567890123456790"];

test.each([
  ['{"type": "integer", "minimum": 1}', ID, ""],
  ['{"uniqueItems": true}', `[${ID}, ${NEXT}]`, ""],
  [`{"enum": [${ID}, ${NEXT}]}`, NEXT, ""],
  ['{"type": "string"}', ID, `${ID} must be string`],
  ['{"type": "object"}', ID, `${ID} must be object`],
  [`{"enum": [${ID}]}`, NEXT, `${NEXT} is not one of ${ID}`],
  [`{"maximum": ${ID}}`, NEXT, `must be <= ${ID}`],
  [`{"minimum": -${ID}}`, `-${NEXT}`, `must be >= -${ID}`],
])("%s judges %s by all its digits", async (schema, value, said) =>
  expect((await validator.validate(parseJson(schema), parseJson(value))).map(words.schemaError).join()).toBe(said),
);

describe("a call to a tool whose schema is Pydantic's", () => {
  const Loan = { properties: { due: { anyOf: [{ type: "string", format: "date-time" }, { type: "null" }] } } };
  const told = async (root, args) => {
    const tools = [{ name: "lend", parameters: { $defs: { Loan }, ...root } }];
    return faultsText(await callFindings({ name: "lend", arguments: jsonText(args) }, 0, tools, validator));
  };
  const REFERENCE = { $ref: "#/$defs/Loan" };

  test.each([
    [REFERENCE, "no parameter named who. Parameters: due"],
    [{ allOf: [REFERENCE, { properties: { book: {} } }] }, "no parameter named who. Parameters: due, book"],
    [{ allOf: [REFERENCE, { additionalProperties: true }] }, ""],
  ])("behind %j, with an invented parameter", async (root, said) => {
    expect(await told(root, { due: null })).toBe("");
    expect(await told(root, { due: null, who: 1 })).toBe(said);
  });

  test.each([
    ["2026-01-31T09:30:00", true],
    ["2026-01-31 09:30", true],
    ["2026-31-01T09:30:00+01:00", false],
    ["tomorrow", false],
  ])("is told whether %s lacks a zone", async (due, lacksZone) =>
    expect(await told(REFERENCE, { due })).toContain(lacksZone ? "the time zone is missing" : '"date-time"; '),
  );
});
