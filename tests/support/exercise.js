// An exercise, and a model that gets right the cases that its prompt names.
import { lastMessage, says, systemOf } from "./mock-engine.js";

export const obeying = (body) => says(systemOf(body).includes(lastMessage(body)) ? "yes" : "no");

export const exerciseOn = (inputs, manifest = {}) => ({
  "lab.lab.yaml": {
    version: 1,
    title: "Fruit",
    cases: "cases.json",
    goal: { score: 0.75, maxPromptTokens: 30, edit: ["prompt"] },
    variants: [{ name: "mine", prompt: "prompt.txt" }],
    ...manifest,
  },
  "cases.json": inputs.map((input) => ({ input, equals: "yes" })),
  "prompt.txt": "Answer.",
});

export const SEEN = ["apple", "pear"];
export const ALL = [...SEEN, "plum", "quince"];

export const handInOf = (name, prompt, manifest = {}, files = {}) => ({
  ...exerciseOn(SEEN, {
    "x-handin": { name, variant: "mine", claimed: { score: 1, cases: 2, model: "m" } },
    ...manifest,
  }),
  "prompt.txt": prompt,
  ...files,
});
