import { expect, test } from "vitest";
import { never, variant } from "../../../tests/support/core.js";
import { NO_INTROSPECTION } from "../engines/introspection";
import { chatRequest } from "./request";
import { budgetOf, estimateTools } from "./tokens";

const offer = (name, description, properties) => ({
  name,
  description,
  parameters: { type: "object", properties, required: Object.keys(properties) },
  runner: { kind: "manual" },
});
const CALCULATOR = [
  offer("calculate", "Calculates with two numbers.", {
    operation: { description: "What to do with the numbers", enum: ["add", "subtract", "multiply"] },
    a: { type: "number", description: "The first number" },
    b: { type: "number", description: "The second number" },
  }),
];
const MAIL = [
  offer("read_note", "Gives the text of one note.", {
    name: { type: "string", description: "The file name, with its .md" },
  }),
  offer("send_mail", "Sends a mail.", { to: { type: "string" }, text: { type: "string" } }),
];

// What the tools add to a prompt, by llama-server's /apply-template and /tokenize.
test.each([
  ["granite-4.0-350m", 224, CALCULATOR],
  ["granite-4.0-350m", 249, MAIL],
  ["SmolLM3-3B", 193, CALCULATOR],
  ["SmolLM3-3B", 218, MAIL],
])("the estimate is within 15%% of what %s counts (%i)", (_, counted, tools) =>
  expect(Math.abs(estimateTools(tools).tokens / counted - 1)).toBeLessThan(0.15),
);

test.each([[CALCULATOR], [MAIL]])("an estimated request pays for the template's preamble once", async (tools) => {
  async function total(offered) {
    const subject = variant({ tools: offered });
    const request = chatRequest(subject, "m", [{ role: "user", content: "Hi" }], "step");
    return (await budgetOf({ engine: NO_INTROSPECTION, model: "m" }, subject, request, null, never)).total.tokens;
  }
  // The line break between two tools belongs to neither.
  expect((await total(tools)) - (await total([]))).toBe(estimateTools(tools).tokens - (tools.length - 1));
});
