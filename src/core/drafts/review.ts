// What can be done with a case once its run has been read: correct what it expects, or make an example of it.
import { withoutReasoning } from "../answers/reasoning";
import { wireMessage, type Message } from "../base/chat";
import { asObject, isObject, jsonText, parseJson, plain, type Json, type JsonObject } from "../base/json";
import { wordCount } from "../base/text-match";
import type { Task } from "../cases/task";
import { CHECKS, outlineOf, partsOf } from "../checks/expect";
import type { CaseDraft } from "../edits/case-draft";
import { withNamesOf } from "../lab/describe";
import type { Variant } from "../lab/variant";
import { openingMessages } from "../run/conversation";
import { findJson } from "../run/findings/json-reply";
import type { Score } from "../score/score";

const LONGEST_KEY = 3;

/** For a case that expects nothing yet. */
function firstExpectation({ reply, calls: [call] }: Score): JsonObject | null {
  const [json, answer] = [parseJson(reply), withoutReasoning(reply).trim()];
  if (isObject(json) && Object.keys(json).length > 0) return { fields: json };
  return answer !== "" ? { answer } : call ? { ...call } : null;
}

/**
 * The case with what the reply gave in place of each expectation that it failed. Null if one of them is a rule, such as
 * a pattern, or is the whole lab's: those need the user's own words.
 */
export function expectingReply(draft: CaseDraft, score: Score): CaseDraft | null {
  const { outcome, checks } = score;
  const turns = structuredClone([draft, ...draft.turns]);
  if (turns.every(({ expect }) => Object.keys(expect).length === 0)) {
    const expect = outcome === "error" || outcome === "invalid" ? null : firstExpectation(score);
    if (!expect) return null;
    return draft.turns.length === 0
      ? { ...draft, expect }
      : { ...draft, turns: draft.turns.with(-1, { ...turns.at(-1)!, expect }) };
  }
  const failed = checks.filter(({ pass }) => !pass);
  if (outcome !== "wrong" || failed.length === 0) return null;
  for (const { key, expected, actual, read, unsure } of failed) {
    // A sentence is no key, and would replace every accepted answer. A mark says that it is right.
    if (read !== undefined && (unsure || Array.isArray(expected) || wordCount(plain(actual)) > LONGEST_KEY))
      return null;
    const { turn, kind, part } = partsOf(key);
    const expect = turns[turn - 1]?.expect ?? {};
    const check = CHECKS.get(kind);
    if (!check?.takesActual || !(kind in expect) || actual === "") return null;
    if (actual === null && !check.takesNull) return null;
    expect[kind] = part === undefined ? actual : { ...asObject(expect[kind]), [part]: actual };
  }
  return { ...draft, expect: turns[0]!.expect, turns: turns.slice(1) };
}

const askedBy = (variant: Variant, task: Task): string => openingMessages(variant, task).at(-1)!.content;

/** The reply, mended as far as the case says how. */
function mendedReply({ expect, answerField }: Task, reply: string): string {
  const { fields = {}, whole } = outlineOf(expect);
  const json = findJson(reply).json?.value;
  if (answerField !== undefined && answerField in fields && !isObject(json)) return plain(fields[answerField]!);
  const top = Object.entries(fields).filter(([path]) => !/[.[]/.test(path));
  if (top.length > 0) return jsonText({ ...asObject(json), ...Object.fromEntries(top) });
  return whole ?? reply;
}

/** A first draft of example messages, for the user to confirm. `answered` is what followed the case's input in its run. */
export function exampleOf(variant: Variant, task: Task, score: Score, answered: readonly Message[]): Json[] {
  const question: Message = { role: "user", content: askedBy(variant, task) };
  const last = answered.at(-1);
  const isWhole = last?.role === "assistant" && last.calls.length === 0;
  if ((score.outcome === "pass" || score.outcome === "unchecked") && !score.repaired && isWhole)
    return withNamesOf("cases", variant.tools, [question, ...answered]).map(wireMessage);
  const { tool, args } = task.expect;
  const call = typeof tool === "string" && {
    id: `example_${variant.examples.length}`,
    name: tool,
    arguments: jsonText(args ?? {}),
  };
  const calling: Message[] = call
    ? [
        { role: "assistant", content: "", calls: [call] },
        { role: "tool", callId: call.id, name: call.name, content: "" },
      ]
    : [];
  const answer: Message = {
    role: "assistant",
    content: mendedReply(task, score.earlier?.[0] ?? score.reply),
    calls: [],
  };
  return [question, ...calling, answer].map(wireMessage);
}
