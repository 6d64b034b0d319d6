// A case made of what happened in the Run panel, with what the model did as its first expectations.
import { wireMessage } from "../base/chat";
import { asObject, own, plain, type Json, type JsonObject } from "../base/json";
import { lastNumberIn } from "../base/numbers";
import type { Task } from "../cases/task";
import { valueAtPath } from "../checks/json-paths";
import type { Observed } from "../checks/kind";
import { BLANK_CASE, caseDraft, type CaseDraft } from "../edits/case-draft";
import type { LabView } from "../lab/read-lab";
import { askedVariables } from "../lab/run-input";
import type { Variant } from "../lab/variant";
import { conversationIn } from "../run/conversation";
import { byTurn, eventsOf, type RunEvent } from "../run/events";
import { findJson } from "../run/findings/json-reply";
import { observe } from "../score/observe";

/** The checks that the lab's last case has, so that the new one is like it; for a first case, what suits the variant. */
function usualChecks(view: LabView, { schema, tools }: Variant): JsonObject {
  const last = caseDraft(view, (view.cases.table?.rows.length ?? 0) - 1)?.expect ?? {};
  if (Object.keys(last).length > 0) return last;
  return schema ? { fields: {} } : tools.length > 0 ? { tool: "", keyword: "" } : { contains: [] };
}

function whatHappened(
  usual: JsonObject,
  { text, firstTool, firstArgs, validCalls }: Observed,
  answerField?: string,
): JsonObject {
  const json = asObject(findJson(text).json?.value);
  const names = Object.keys(asObject(usual.fields));
  const fields = (names.length > 0 ? names : Object.keys(json)).flatMap((name) => {
    const value = valueAtPath(json, name) ?? (name === answerField ? text.trim() : undefined);
    return value === undefined ? [] : [[name, value] as const];
  });
  const seen: JsonObject = {
    fields: Object.fromEntries(fields),
    equals: text.trim(),
    number: lastNumberIn(text) ?? "",
    tool: firstTool ?? null,
    args: asObject(firstArgs),
    calls: validCalls.map(({ tool }) => tool),
  };
  // A rule holds for this case too. An answer is the other case's own.
  const kept = (key: string): Json => (["maxWords", "never", "script", "rubric"].includes(key) ? usual[key]! : "");
  return Object.fromEntries(Object.keys(usual).map((key) => [key, Object.hasOwn(seen, key) ? seen[key]! : kept(key)]));
}

interface Held {
  variant: Variant;
  events: readonly RunEvent[];
}

/** `runs` are one run and those that continue it. `task` is what the first was given, unless its messages were edited. */
export function caseFromRuns(view: LabView, runs: readonly Held[], task: Task | null): CaseDraft {
  const { variant, events } = runs[0]!;
  const usual = usualChecks(view, variant);
  const conversation = conversationIn(eventsOf(events, "started")[0]?.messages ?? [], variant);
  const inputAt = conversation.findLastIndex(({ role }) => role === "user");
  const [first, ...turns] = runs
    .flatMap((run) => byTurn(run.events))
    .map((turn) => {
      const [opening] = turn;
      const input =
        opening?.type === "user-said"
          ? opening.text
          : opening?.type === "started"
            ? opening.messages.at(-1)?.content
            : "";
      return {
        input: input ?? "",
        expect: whatHappened(usual, observe(eventsOf(turn, "replied")), view.cases.columns?.answer),
      };
    });
  return {
    ...BLANK_CASE,
    input: task?.input ?? conversation[inputAt]?.content ?? "",
    vars: Object.fromEntries(askedVariables(view.cases).map((name) => [name, plain(own(task?.vars, name) ?? "")])),
    history: (task?.history ?? conversation.slice(0, Math.max(0, inputAt))).map(wireMessage),
    expect: first?.expect ?? {},
    turns,
  };
}
