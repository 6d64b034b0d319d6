import { expect, test } from "vitest";
import { services } from "../../../tests/support/core.js";
import { PATTERNS, patternName, patternText } from "./fault-signs";

const FINE = "Dear Tom,\nThe subject of [1] is 2 * 3 - 1 @ noon, in the mail. See [our shop](shop) for item #4.";

test.each([
  ["placeholder", "Regards,\n[Your Name]"],
  ["markdown", "Hello\n## Prices"],
  ["list", "Steps:\n1. Log in"],
  ["link", "See https://shop.example"],
  ["email", "Write to help@shop.example"],
  ["subject", "**Objet : votre commande**"],
  ["emoji", "Thanks 😊"],
  ["robot", "As an AI, I cannot"],
])("as a lab writes it, the pattern %s finds %j, and nothing in a fine reply", async (name, text) => {
  const pattern = patternText(PATTERNS[name].finds);
  const finds = async (reply) => (await services.validator.validate({ pattern }, reply)).length === 0;
  expect([await finds(text), await finds(FINE), patternName(pattern)]).toEqual([true, false, name]);
});
