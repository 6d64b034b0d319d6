// Small labs that several stories open. They are no lessons, so an edit to a lesson changes none of those stories.
import { jsonLines } from "../../tests/support/command.js";

export const CALCULATOR = {
  "calculator.lab.yaml": `version: 1
title: Calculator
cases: cases.jsonl
defaults: { tools: tools/calculator.yaml, maxSteps: 4, maxTokens: 200 }
variants:
  - { name: brief, prompt: prompts/brief.txt }
  - { name: guided, prompt: prompts/guided.txt }
`,
  "cases.jsonl": jsonLines(
    { question: "What is 1234 + 4321?", calls: ["add"], contains: "5555" },
    { question: "Add seventeen and twenty-five.", calls: ["add"], contains: "42" },
    { question: "What is 2.5 plus 4.25?", calls: ["add"], contains: "6.75" },
    { question: "How many words are in “to be or not”?", calls: ["word_count"], contains: "4" },
  ),
  "prompts/brief.txt": "You answer questions about sums and word counts.\n",
  "prompts/guided.txt": "You answer questions about sums and word counts.\nAlways use a tool.\n",
  "tools/calculator.yaml": `- name: add
  description: Adds two numbers and gives their sum.
  run: tools/add.js
  parameters:
    type: object
    properties:
      a: { type: number, description: The first number }
      b: { type: number, description: The second number }
    required: [a, b]
- name: word_count
  description: Counts the words in a text.
  run: tools/word_count.js
  parameters:
    type: object
    properties:
      text: { type: string, description: The text to count }
    required: [text]
`,
  "tools/add.js": "export default ({ a, b }) => a + b;\n",
  "tools/word_count.js": "export default ({ text }) => text.split(/\\s+/).length;\n",
};

const COMPLAINTS = {
  outage: (service) => `The ${service} is down.`,
  slowness: (service) => `The ${service} is slow.`,
  access: (service) => `The ${service} rejects my certificate.`,
  question: (service) => `Where is the ${service}?`,
  other: (service) => `Thanks for the ${service}.`,
};

/** Four of each category, which is enough for a bench to stop early. Only what befalls the wiki is urgent. */
export const TICKETS = ["wiki", "forge", "printer", "VPN"].flatMap((service) =>
  Object.entries(COMPLAINTS).map(([category, about]) => ({
    message: about(service),
    category,
    urgency: service === "wiki" ? "high" : "normal",
  })),
);

const RULES = `Sort the help-desk messages.
Reply in JSON, with the keys "category", "urgency" and "reason".
category is one of outage, slowness, access, question and other.
urgency is "high" for the wiki, and otherwise "normal".
`;

/** Five variants, of which three share a prompt. */
export const TRIAGE = {
  "triage.lab.yaml": `version: 1
title: Support triage
cases: cases.jsonl
defaults: { prompt: prompts/rules.txt, schema: schemas/triage.json, maxTokens: 160 }
variants:
  - { name: vague, prompt: prompts/vague.txt, schemaInPrompt: true }
  - { name: rules }
  - { name: examples, prompt: prompts/examples.txt }
  - { name: repair, repairs: 1 }
  - { name: constrained, constrain: true }
`,
  "cases.jsonl": jsonLines(...TICKETS),
  "prompts/vague.txt": "Sort the help-desk messages.\nDo your best.\n",
  "prompts/rules.txt": RULES,
  "prompts/examples.txt": `${RULES}The chat is dead -> {"category": "outage", "urgency": "normal", "reason": "it is down"}\n`,
  "schemas/triage.json": `{
  "type": "object",
  "properties": {
    "category": { "enum": ["outage", "slowness", "access", "question", "other"] },
    "urgency": { "enum": ["high", "normal"] },
    "reason": { "type": "string", "maxLength": 80 }
  },
  "required": ["category", "urgency", "reason"],
  "additionalProperties": false
}
`,
};
