// What a model that proposes edits is told. It is given failures, and so cannot be given a case that was held out.
import type { JsonObject } from "../base/json";
import { shorten } from "../base/text";
import type { Case } from "../lab/cases";
import type { Variant } from "../lab/variant";
import { fault } from "../run/fault-text";
import type { Result } from "../score/score";
import type { Unit } from "./units";

export interface Failure {
  case: Case;
  result: Result;
}

export const ACTIONS = ["replace", "add_after", "delete"] as const;
export const LONGEST_EDIT = 240;

export const PROPOSER_PROMPT = [
  "You improve the instructions of a small language model, one line at a time.",
  "Read the cases that it failed. Find the one numbered line that is most to blame, and make the smallest edit that would fix them.",
  "Write a general rule. Never copy the input of a case.",
  'Reply with JSON only: {"blame": "what is wrong with that line", "line": its number, "action": "replace" or "add_after" or "delete", "text": "the new line"}',
].join("\n");

export const proposalSchema = (lines: number): JsonObject => ({
  type: "object",
  properties: {
    blame: { type: "string", maxLength: 300 },
    line: { enum: Array.from({ length: lines }, (_, index) => index + 1) },
    action: { enum: [...ACTIONS] },
    text: { type: "string", maxLength: LONGEST_EDIT + 60 },
  },
  required: ["blame", "line", "action", "text"],
  additionalProperties: false,
});

const heading = (tool: string | null): string =>
  tool === null ? "System prompt:" : `Description of the tool ${tool}:`;

function failureText({ case: { input, expect, history }, result }: Failure): string {
  const faults = result.findings.filter(({ decisive }) => decisive).map(fault);
  return [
    `Input${history.length > 0 ? ` (after ${history.length} earlier messages)` : ""}: ${shorten(input, 400)}`,
    `Expected: ${shorten(JSON.stringify(expect), 300)}`,
    ...(result.calls.length > 0 ? [`Calls made: ${shorten(JSON.stringify(result.calls), 300)}`] : []),
    ...(result.reply.trim() === "" ? [] : [`Reply: ${shorten(result.reply.trim().replace(/\s+/g, " "), 300)}`]),
    ...(faults.length > 0 ? [`Rejected because ${faults.join("; ")}`] : []),
  ].join("\n");
}

export function proposerInput(units: readonly Unit[], failures: readonly Failure[], tried: readonly string[]): string {
  const lines = units.map(
    ({ tool, text }, index) =>
      `${index === 0 || units[index - 1]!.tool !== tool ? `${heading(tool)}\n` : ""}${index + 1}. ${text || "(empty)"}`,
  );
  const earlier = tried.length > 0 ? [`These edits did not help, so propose another:\n${tried.join("\n")}`] : [];
  return [lines.join("\n"), "Failed cases:", ...failures.map(failureText), ...earlier].join("\n\n");
}

const MOST_FOR_AN_ASSISTANT = 40;

export function assistantBrief({ prompt, tools }: Variant, failures: readonly Failure[]): string {
  const shown = failures.slice(0, MOST_FOR_AN_ASSISTANT);
  return [
    "A language model, given the instructions below, failed the cases below. For each case, name the rule that is to blame, and propose one minimal change to the system prompt or to one tool's description. Write general rules: do not copy a case's input, and change nothing else.",
    `${heading(null)}\n${prompt.trim() || "(empty)"}`,
    ...tools.map(({ name, description }) => `${heading(name)}\n${description.trim() || "(empty)"}`),
    `Failed cases (${shown.length} of ${failures.length}):`,
    ...shown.map(failureText),
  ].join("\n\n");
}
