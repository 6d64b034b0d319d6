import { describe, expect, test } from "vitest";
import { problemOf, services } from "../../../tests/support/core.js";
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
])("%j on %j is %s", async (schema, value, isValid) =>
  expect((await validator.validate(schema, value)).length === 0).toBe(isValid),
);

test.each([
  [{ properties: { a: { type: "strng" } } }, ["properties", "a", "type"]],
  [{ properties: { a: { $ref: "#/$defs/gone" } } }, ["properties", "a", "$ref"]],
  [{ pattern: "(" }, ["pattern"]],
  [{ $async: true }, ["$async"]],
  [{ $schema: "http://json-schema.org/draft-04/schema#" }, ["$schema"]],
])("%j is not a schema, at %j", async (schema, path) => expect((await validator.check(schema)).path).toEqual(path));

test("a runaway pattern is stopped", async () => {
  expect((await problemOf(validator.validate({ pattern: "^(a+)+$" }, `${"a".repeat(60)}!`))).code).toBe(
    "validation-timeout",
  );
});
