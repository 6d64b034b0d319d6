// A lab, and a scripted model that gets a case right only after an example of its kind.
import { lastMessage, says } from "./mock-engine.js";

const KINDS = ["rain", "snow", "hail"];

export const LEARNING = {
  "lab.lab.yaml": "version: 1\ncases: c.json\nvariants: [{ name: a, prompt: p.txt, schema: s.json }]\n",
  "p.txt": "Name the weather.\n",
  "s.json": {
    type: "object",
    properties: { kind: { enum: [...KINDS, "sun"] }, why: { type: "string" } },
    required: ["kind", "why"],
  },
  "c.json": Array.from({ length: 60 }, (_, n) => ({ input: `${KINDS[n % 3]} on day ${n}`, kind: KINDS[n % 3] })),
};

export function imitator(body) {
  const [pinned] = body.response_format?.json_schema.schema.properties.kind.enum ?? [];
  const shown = body.messages.filter(({ role }) => role === "assistant").map(({ content }) => JSON.parse(content).kind);
  const [kind] = lastMessage(body).split(" ");
  return says({ kind: pinned ?? (shown.includes(kind) ? kind : "sun"), why: "it says so" });
}
