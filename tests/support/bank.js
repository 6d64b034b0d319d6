// A beginner's lab, and a scripted model that needs its labels enforced, and then an example of each.
import { lastMessage, says } from "./mock-engine.js";

const LABELS = { card: "lost_card", loan: "new_loan", money: "refund" };
const TOPICS = Object.keys(LABELS);

export const BANK_CASES = Array.from({ length: 36 }, (_, n) => [
  `About my ${TOPICS[n % 3]} no ${n}`,
  LABELS[TOPICS[n % 3]],
]);

export const BANK = {
  "lab.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a, prompt: p.txt }]\n",
  "p.txt": "Classify the message.\n",
  "c.csv": ["text,category", ...BANK_CASES, ""].join("\n"),
};

export const schemaOf = (body) => body.response_format?.json_schema.schema;

export function clerk(body) {
  if (!schemaOf(body)) return says("This is a question for the bank.");
  const label = LABELS[lastMessage(body).split(" ")[2]];
  const isShown = body.messages.some(({ role, content }) => role === "assistant" && content.includes(label));
  return says({ category: body.knowsAll || isShown ? label : "refund" });
}
