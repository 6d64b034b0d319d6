// What a model that proposes edits is told. It is given failures, and so cannot be given a case that was held out.
import { jsonText, type JsonObject } from "../base/json";
import { shorten } from "../base/text";
import type { Variant } from "../lab/variant";
import { fault } from "../run/fault-text";
import { underShownNames, type Confusion } from "./confusions";
import type { CaseRun } from "./step";
import type { Unit } from "./units";

export const LONGEST_EDIT = 240;
export const ACTIONS = ["replace", "add_after", "delete"] as const;

export const PROPOSER_PROMPT = [
  "You improve the instructions of a small language model, one line at a time.",
  "Read the mistakes that it makes, the commonest first.",
  "Find the one numbered line that is most to blame, and write the smallest edit that would fix them.",
  "Write a general rule. Never copy the input of a case.",
  'Reply with JSON only: {"blame": "what is wrong", "line": a line\'s number, "action": "replace" or "add_after" or "delete", "text": "the new line"}',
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

function failureText({ case: each, result }: CaseRun): string {
  const { expect, history, turns } = each;
  const input =
    each.vars || turns
      ? jsonText({ ...each.vars, input: each.input, later: turns?.map((turn) => turn.input) })
      : each.input;
  const failed = result.checks.filter(({ pass }) => !pass).map(({ key, expected }) => [key, expected]);
  const faults = result.findings.filter(({ decisive }) => decisive).map(fault);
  return [
    `Input${history.length > 0 ? ` (after ${history.length} earlier messages)` : ""}: ${shorten(input, 400)}`,
    `Expected: ${shorten(jsonText(turns || expect.script ? Object.fromEntries(failed) : expect), 300)}`,
    ...(result.calls.length > 0 ? [`Calls made: ${shorten(jsonText(result.calls), 300)}`] : []),
    ...(result.reply.trim() === "" ? [] : [`Reply: ${shorten(result.reply.trim().replace(/\s+/g, " "), 300)}`]),
    ...(faults.length > 0 ? [`Rejected because ${faults.join("; ")}`] : []),
  ].join("\n");
}

export function proposerInput(
  units: readonly Unit[],
  confusions: readonly Confusion[],
  tried: readonly string[],
): string {
  const lines = units.map(
    ({ tool, text }, index) =>
      `${index === 0 || units[index - 1]!.tool !== tool ? `${heading(tool)}\n` : ""}${index + 1}. ${text || "(empty)"}`,
  );
  const earlier = tried.length > 0 ? [`These edits did not help, so propose another:\n${tried.join("\n")}`] : [];
  const mistakes = confusions.map(({ what, count, shown }) =>
    [`Mistake in ${count} case(s): ${shorten(what, 200)}`, ...shown.map(failureText)].join("\n"),
  );
  return [lines.join("\n"), ...mistakes, ...earlier].join("\n\n");
}

const MOST_FOR_AN_ASSISTANT = 40;

export function assistantBrief(variant: Variant, failures: readonly CaseRun[]): string {
  const { prompt, tools } = variant;
  const shown = underShownNames(variant, failures.slice(0, MOST_FOR_AN_ASSISTANT));
  return [
    "A language model, given the instructions below, failed the cases below. For each case, name the rule that is to blame, and propose one minimal change to the system prompt or to one tool's description. Write general rules: do not copy a case's input, and change nothing else.",
    `${heading(null)}\n${prompt.trim() || "(empty)"}`,
    ...tools.map(({ name, description }) => `${heading(name)}\n${description.trim() || "(empty)"}`),
    `Failed cases (${shown.length} of ${failures.length}):`,
    ...shown.map(failureText),
  ].join("\n\n");
}
