import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { newNumbers } from "./new-numbers";

test.each([
  ["What does it cost?", "It costs $10.00, in 3-5 days. Yes, $10.00.", ["$10.00", "3-5 days"]],
  ["Order 48213", "Order #48,213 or 48214", ["48214"]],
  ["It was 1200", "1,200.00 €, 1 200 €, 1.200 € or 1.2k", []],
  ["It was 12,50 €", "€12.5, not €50", ["€50"]],
  ["two mugs, vingt et un bols and one pan", "2 mugs, 21 bowls, 1 pan, 3 lids", ["3"]],
  ["No figures", "Two or three days", []],
  ["1.5 million", "1,500,000", []],
  ["A balance of -8", "You owe 8", []],
  ["On 2027-03-05 at 14:30", "5 March 2027, 05/03/2027, at 2:30 pm or 14h30", []],
  ["On 5 March 2027 at 2 pm", '{"day1": "2027-03-05", "at": "14:00"}', []],
  ["le 5 août, à 9h", "Le 05/08 à 9h00, ou le 06/08", ["06/08"]],
  ["You may return 2 marbles", "In 5 or 3 days", ["5", "3 days"]],
  ["I have 2 marbles and 2 separate decks", "In 3, 9 or 12", ["3", "9", "12"]],
  ["Parcel AB-1234/7", "Parcel AB1234, item 7, tracked as TRK998", ["998"]],
  ['{"ids":[101,205],"note":"a\\n42"}', "101, 205 and 42", []],
  ["Ada,3,12", "3 and 12", []],
  ["Help", "1. Log in.\n2) Click.\n**3.** Wait 9 days.\nStep 4: done. (5) Go.", ["9 days"]],
  ["Help", "42. That is all.", ["42"]],
  ["Help", "1.", ["1"]],
  ["Card 12345678901234567890", "12345678901234567890, 12345678901234567891", ["12345678901234567891"]],
])("given %j, %j invents %j", (given, reply, invented) => expect(newNumbers(reply, [given])).toEqual(invented));

test("a reply that repeats what it was given invents nothing", () => {
  const piece = fc.oneof(
    fc.nat(99_999).map(String),
    fc.constantFrom(..."., :/-$%\nhxke[]".split(""), "two ", " pm", "00"),
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, (given) => {
      expect(newNumbers(given, [given])).toEqual([]);
    }),
    SEEDED,
  );
});
