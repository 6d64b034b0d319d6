import { expect, test } from "vitest";
import { hasChoicesInLine, losesRules, withChoices, withType } from "./parameter-type";

const texts = (...choices) => ({ type: "string", description: "Size.", enum: choices });

test.each([
  [texts("0", "2"), "integer", { enum: [0, 2] }],
  [texts("1.5", "2"), "number", { enum: [1.5, 2] }],
  [texts("false"), "boolean", { enum: [false] }],
  [texts("small", "large"), "array", { items: { type: "string", enum: ["small", "large"] } }],
])("the choices of %j go to the type %s, and back", (schema, type, rules) => {
  const retyped = withType(schema, type);
  expect(retyped).toEqual({ type, description: "Size.", ...rules });
  expect([losesRules(schema, retyped), withType(retyped, "string")]).toEqual([false, schema]);
});

test.each([
  [texts("1", "large"), "number"],
  [texts("1.5"), "integer"],
  [{ type: "array", description: "Size.", items: { type: "object", required: ["a"] } }, "string"],
])("the rules of %j are known not to fit the type %s", (schema, type) => {
  const retyped = withType(schema, type);
  expect([retyped, losesRules(schema, retyped)]).toEqual([{ type, description: "Size." }, true]);
});

test.each([
  [{ enum: ["add", "subtract"] }, true],
  [{ description: "Its last choice was just deleted." }, true],
  [{ type: "integer", enum: [1, 2] }, true],
  [{ type: "array", items: { enum: ["a"] } }, true],
  [texts("salt, fine"), false],
  [texts("", "a"), false],
  [texts("a", null), false],
  [{ enum: ["1", 1] }, false],
  [{ $ref: "#/$defs/size" }, false],
])("whether the choices of %j can be edited as a line: %s", (schema, expected) =>
  expect(hasChoicesInLine(schema)).toBe(expected),
);

test("choices with no written type keep theirs, and gain no keyword", () => {
  expect(withChoices({ enum: [1] }, ["1", "2"])).toEqual({ enum: [1, 2] });
  expect(withChoices({ enum: ["a"] }, ["a", "2"])).toEqual({ enum: ["a", "2"] });
});
