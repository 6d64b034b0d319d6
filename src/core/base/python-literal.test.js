import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePython } from "./python-literal";

test.each([
  [`['Rome', "l'Urbs",]`, ["Rome", "l'Urbs"]],
  ["['Rome' 'Roma'\n 'True']", ["Rome", "Roma", "True"]],
  [String.raw`['a\xa0b\u200b\U0001f600', 'it\'s\n', '\d']`, ["a\u00a0b\u200b😀", "it's\n", "\\d"]],
  ["{'a': [1, -2.5, None], 'b': True}", { a: [1, -2.5, null], b: true }],
  ["[Rome, Roma]", undefined],
  ["['Rome'] and more", undefined],
  ["['Rome]", undefined],
])("%s is %j", (text, value) => expect(parsePython(text)).toEqual(value));

test("any list of texts comes back", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a'\"\\,[] \né".split(""), "None", "x41") });
  const printed = (item) => `'${item.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
  fc.assert(
    fc.property(fc.array(text), (items) => {
      expect(parsePython(`[${items.map(printed).join(", ")}]`)).toEqual(items);
    }),
    { seed: 28 },
  );
});
