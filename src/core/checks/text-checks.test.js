import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { evaluateChecks } from "./expect";

const LISTED = ["oneOf", "contains", "containsAny", "excludes"];

async function passes(key, value, text) {
  const checks = { [key]: LISTED.includes(key) ? [value] : value };
  return (await evaluateChecks(checks, { text, firstArgs: { query: text } }, {}, {}))[0].pass;
}

test.each([
  ["Python 3.10", "python 3.10", true],
  ["Python 3.10", "Python 3.1", false],
  ["Python 3.1", "Python 3.10", false],
  [">=3.10", ">=3.1", false],
  ['{"python": "3.10"}', '{"python": "3.1"}', false],
  ["3.10", "3.1", true],
  ["1000", " 1 000,00\n", true],
  ["-0.5", "−.50", true],
  ["12.50 €", "12,5 €", true],
  ["1000 km", "1,000.0 km", true],
  ["1e3", "1e5", false],
  ["007", "7", false],
  ["[100,200]", "[100200]", false],
  ["[1,2]", "[1, 2]", false],
  ["12345678901234567890", "12345678901234567891", false],
])("%j is the whole of %j: %s", async (value, text, pass) => {
  for (const key of ["equals", "oneOf"]) expect(await passes(key, value, text), key).toBe(pass);
});

test.each([
  ["Python 3.10", "Use Python 3.1.", false],
  ["Python 3.1", "Use Python 3.10.", false],
  ["Python 3.10", "Use Python\n3.10.4.", true],
  ["Python 3", "Use Python 3.10.", false],
  ["3.10", "Use v3.10.", true],
  ["3.10", "Use v3.1.", false],
  ["3.1", "Use v3.10.", false],
  ["3.1", "Use 3.10.4.", false],
  ["1.5", "On 1.5.2024.", false],
  ["12.5", "It weighs 12.50kg.", true],
  ["$12.50", "It costs $12.5.", true],
  ["balance: 100", "Balance: 100.0", true],
  ["1000", "It is 1,000.", true],
  ["1000", "[1,000]", true],
  ["1200", "[1,200, 3,400]", true],
  ["1200", "Many (1,200) came.", true],
  ["1200", "是的，1,200", true],
  ["1,200", "On May 1, 200 came.", false],
  ["200", "[100,200,300]", true],
  ["205", '{"ids":[[101,205],[-7,1.5]]}', true],
  ["205", '["a",101,205]', true],
  ["205", "Ada,101,205\nBob,1,2", true],
  ["205", "move(101,205)", true],
  ["2.5", "[1.0,2.50]", true],
  ["101205", "[101,205]", false],
  ["101,205", "[101,205,7]", true],
  ["[1, 2]", "[1,2]", true],
  ["200", "100,200,300", true],
  ["200", "100 200 300", true],
  ["100200300", "100,200,300", true],
  ["200", "$100,200,300", false],
  ["200", "100,200,300.50", false],
  ["200", "1,100,200,300", false],
  ["200", "100,200,000", false],
  ["205", "It is 101,205.", false],
  ["\u00ad", "A soft hyphen is dropped from both texts", true],
  ["20", "[100,200,300]", false],
])("%j is a part of %j: %s", async (value, text, pass) => {
  for (const key of ["contains", "containsAny", "keyword"]) expect(await passes(key, value, text), key).toBe(pass);
});

test.each([
  ["4111", "4111111111111111", false],
  ["4111", "4,111,111", false],
  ["205", "[101,205]", false],
  ["205", "101,205", false],
  ["42", "-42.5", false],
  ["1000", "1,000", false],
  ["1,000", "1000", false],
  ["12.50", "12,5", false],
  ["ΟΔΟΣ", "ΟΔΟΣΤΡΩΜΑ", false],
  ["top secret", "Top\n  secret", false],
  ["3.10", "3.14", true],
  ["10.0", "100", true],
  ["Python 3.10", "Python 3.1", true],
  ["12", "[1,2]", true],
])("%j is excluded from %j: %s", async (value, text, pass) => expect(await passes("excludes", value, text)).toBe(pass));

test("a forbidden text is found whatever stands around it", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."0019,. -[]$eA\n".split("")), maxLength: 8 });
  return fc.assert(
    fc.asyncProperty(texts, texts, texts, async (before, part, after) => {
      expect(await passes("excludes", part, before + part + after)).toBe(false);
    }),
    SEEDED,
  );
});

test("a JSON list contains its numbers, and no other", () => {
  const numbers = fc.integer({ min: -300, max: 1200 });
  return fc.assert(
    fc.asyncProperty(fc.array(numbers, { minLength: 1 }), numbers, async (list, other) => {
      for (const number of [...list, other])
        expect(await passes("contains", `${number}`, JSON.stringify(list))).toBe(list.includes(number));
    }),
    SEEDED,
  );
});

test.each([
  ["It can't be well-known — really !", 5],
  ["", 0],
  ["中国的首都是北京。", 8],
  ["コーヒーをTokyo駅で2杯", 10],
  ["เมืองหลวงคือกรุงเทพ", 4],
  ["수도는 서울입니다.", 2],
])("%j has %i words", async (text, count) =>
  expect([await passes("maxWords", count, text), await passes("maxWords", count - 1, text)]).toEqual([true, false]),
);
