import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { isWithin, numbersIn } from "./numbers";

test.each([
  ["1,000", [1000]],
  ["1 000 or 1\u202f000,5 or 1'000", [1000, 1000.5, 1000]],
  ["1000.0 and 12,5 and 0,125 and .5", [1000, 12.5, 0.125, 0.5]],
  ["1.234,5 and 1,234.5 and 1.000.000 and 1.000", [1234.5, 1234.5, 1_000_000, 1]],
  ["4,5,6 then 4,500,600", [4, 5, 6, 4_500_600]],
  ["5-7, but -5, (−3) and -$2.50", [5, 7, -5, -3, -2.5]],
  ["In 2024 100 people paid 3.", [2024, 100, 3]],
  ["`-5` **.5** [3,-5] 1{,}000", [-5, 0.5, 3, -5, 1000]],
  ["version 1.2.3, 2e3", [1, 2, 3, 2000]],
])("the numbers in %j", (text, values) => expect(numbersIn(text).map(({ value }) => value)).toEqual(values));

test("a number is read back as English, French and Swiss formats write it", () =>
  fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), fc.constantFrom("en", "fr", "de-CH"), (cents, locale) => {
      const written = new Intl.NumberFormat(locale).format(cents / 100);
      expect(numbersIn(`First 7, then ${written}.`).at(-1).value).toBe(cents / 100);
    }),
    SEEDED,
  ));

test("a tolerance includes its edge, and no tolerance allows nothing", () =>
  expect([isWithin(11.76, 11.77, 0.01), isWithin(11.76, 11.771, 0.01), isWithin(0.3, 0.1 + 0.2, 0)]).toEqual([
    true,
    false,
    false,
  ]));
