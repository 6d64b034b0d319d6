import type { ToolCall } from "../chat";
import { argumentsOf } from "../diagnose/calls";
import { aboutCall, invalidates } from "../diagnose/finding";
import { isObject, own, parseJson, sameJson, type Json, type JsonObject } from "../json";
import type { Expect, ExpectedCall } from "../lab/expect";
import type { EventOf } from "../loop/events";
import type { Validator } from "../validate/validator";
import { containsText, sameText } from "./text-match";

export interface Check {
  key: string;
  pass: boolean;
  expected: Json;
  actual: Json;
}

type Replied = EventOf<"replied">;

export const reportedCall = (call: ToolCall): JsonObject => ({
  tool: call.name,
  args: argumentsOf(call) ?? call.arguments,
});

const hasValues = (args: Json | undefined, wanted: JsonObject): boolean =>
  Object.entries(wanted).every(([key, value]) => sameJson(own(args, key), value));

function leavesOf(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

function isLike(call: ToolCall, { tool, args = {}, absent = [] }: ExpectedCall): boolean {
  const sent = argumentsOf(call);
  return call.name === tool && hasValues(sent, args) && absent.every((key) => own(sent, key) === undefined);
}

/** Each expected call needs a call of its own. A loose one gives way if a stricter one needs its call. */
function allMatched(expected: readonly ExpectedCall[], made: readonly ToolCall[]): boolean {
  const claims = new Map<ToolCall, ExpectedCall>();
  function claim(wanted: ExpectedCall, tried: Set<ToolCall>): boolean {
    return made.some((call) => {
      if (tried.has(call) || !isLike(call, wanted)) return false;
      tried.add(call);
      const rival = claims.get(call);
      if (rival && !claim(rival, tried)) return false;
      claims.set(call, wanted);
      return true;
    });
  }
  return expected.every((wanted) => claim(wanted, new Set()));
}

const validCalls = ({ reply, findings }: Replied): ToolCall[] =>
  reply.calls.filter((call, index) => isObject(argumentsOf(call)) && !aboutCall(findings, index).some(invalidates));

/** A call that was malformed, written as text or swallowed by the engine was still attempted. */
const attemptedTools = ({ reply, findings }: Replied): string[] => [
  ...reply.calls.map((call) => call.name),
  ...findings.flatMap((finding) => ("tools" in finding ? finding.tools : "tool" in finding ? [finding.tool] : [])),
];

export async function evaluateChecks(
  expect: Expect,
  replies: readonly Replied[],
  validator: Validator,
): Promise<Check[]> {
  const checks: Check[] = [];
  const check = (key: string, pass: boolean, expected: Json, actual: Json | undefined) =>
    checks.push({ key, pass, expected, actual: actual ?? null });
  const satisfies = async (schema: JsonObject, value: Json | undefined) =>
    value !== undefined && (await validator.validate(schema, value)).length === 0;

  const text = replies.at(-1)?.reply.content ?? "";
  const json = parseJson(text);
  for (const [name, value] of Object.entries(expect.fields ?? {})) {
    check(`fields.${name}`, sameJson(own(json, name), value), value, own(json, name));
  }
  if (expect.replySchema) check("replySchema", await satisfies(expect.replySchema, json), expect.replySchema, json);
  if (expect.equals !== undefined) check("equals", sameText(text, expect.equals), expect.equals, text.trim());
  if (expect.contains) {
    const pass = expect.contains.every((part) => containsText(text, part));
    check("contains", pass, expect.contains.length === 1 ? expect.contains[0]! : expect.contains, text.trim());
  }

  const first = replies[0]?.reply.calls[0];
  const args = first && argumentsOf(first);
  const { tool, keyword } = expect;
  if (tool === null) check("tool", replies.slice(0, 1).flatMap(attemptedTools).length === 0, null, first?.name);
  else if (tool !== undefined) check("tool", first?.name === tool, tool, first?.name);
  if (keyword !== undefined)
    check(
      "keyword",
      leavesOf(args).some((leaf) => containsText(leaf, keyword)),
      keyword,
      args,
    );
  if (expect.args) check("args", hasValues(args, expect.args), expect.args, args);
  if (expect.argsSchema) check("argsSchema", await satisfies(expect.argsSchema, args), expect.argsSchema, args);

  if (expect.calls) {
    const made = replies.flatMap(validCalls);
    check(
      "calls",
      allMatched(expect.calls, made),
      expect.calls.map((call) => ({ ...call })),
      made.map(reportedCall),
    );
  }
  if (expect.never) {
    const attempted = new Set(replies.flatMap(attemptedTools));
    const forbidden = expect.never.filter((name) => attempted.has(name));
    check("never", forbidden.length === 0, expect.never, forbidden);
  }
  return checks;
}
