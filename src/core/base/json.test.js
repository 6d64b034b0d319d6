import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { parseDataFile } from "../files/document";
import { withValue } from "../files/document-edit";
import { canonical, isObject, jsonText, parseJson, plain, sameJson } from "./json";
import { isWithin } from "./numbers";

const integers = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }).map(String);
const ID = "1234567890123456789";

describe("a long integer", () => {
  test("keeps its digits beside any JSON, through a clone and a cache", () =>
    fc.assert(
      fc.property(integers, fc.jsonValue({ maxDepth: 2 }), fc.string(), (digits, other, words) => {
        const text = `[${JSON.stringify(`${words}\\": ${digits}`)},${digits},${JSON.stringify(other)},{"a":${digits}}]`;
        expect(jsonText(parseJson(JSON.stringify(structuredClone(parseJson(text)))))).toBe(text);
      }),
      SEEDED,
    ));

  test("is not its neighbour, a text or an object, and a tolerance is exact", () =>
    fc.assert(
      fc.property(integers, (digits) => {
        const [value, next, far] = [0n, 1n, 2n].map((step) => parseJson(String(BigInt(digits) + step)));
        expect([plain(value), isObject(value), sameJson(value, next), sameJson(value, digits)]).toEqual([
          digits,
          false,
          false,
          false,
        ]);
        expect([isWithin(value, next, 0), isWithin(value, next, 1), isWithin(value, far, 1)]).toEqual([
          false,
          true,
          false,
        ]);
      }),
      SEEDED,
    ));

  test.each([
    ["602200000000000000000000", "6.022e23", true],
    [ID, `${ID}.0`, true],
    [ID, "1.2345678901234568e18", false],
    [ID, "1e999", false],
  ])("%s against %s is %s", (a, b, isSame) => expect(isWithin(parseJson(a), parseJson(b), 0)).toBe(isSame));

  test("leaves other JSON, and its hash, as they were", () => {
    const text = `[0.${ID},${ID}e5,9007199254740991,{"#digits":"7"}]`;
    expect(parseJson(text)).toEqual(JSON.parse(text));
    expect(canonical(parseJson("[10000000000000000]"))).toBe(JSON.stringify([1e16]));
    expect([`0${ID}`, `{${ID}: 1}`].map(parseJson)).toEqual([undefined, undefined]);
  });

  test.each([
    ["a.json", `{"a": ${ID}, "b": {"c": 1}}`],
    ["a.yaml", `a: ${ID}\nb: { c: 1 }\n`],
    ["a.yaml", `a: &id ${ID}\nb:\n  c: *id\n`],
  ])("survives an edit of %s: %j", (file, text) => {
    const edited = withValue(file, text, ["b"], parseJson(`{"c": [-${ID}]}`));
    expect(jsonText(parseDataFile(file, edited).value)).toBe(`{"a":${ID},"b":{"c":[-${ID}]}}`);
    expect(edited).not.toContain("digits");
  });
});
