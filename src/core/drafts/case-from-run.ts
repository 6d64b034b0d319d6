// A case made of what happened in the Run panel, with what the model did as its first expectations.
import { wireMessage } from "../base/chat";
import { asObject, own, plain, type JsonObject } from "../base/json";
import type { Task } from "../cases/task";
import type { Observed } from "../checks/definition";
import { CHECKS } from "../checks/expect";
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
  if (Object.keys(last).length > 0) return "tool" in last ? { ...last, args: {} } : last;
  return schema ? { fields: {} } : tools.length > 0 ? { tool: "", args: {} } : { contains: [] };
}

function whatHappened(usual: JsonObject, observed: Observed, answerField?: string): JsonObject {
  const run = { ...observed, json: asObject(findJson(observed.text).json?.value) };
  return Object.fromEntries(
    Object.entries(usual).map(([key, value]) => {
      const check = CHECKS.get(key);
      return [key, check?.fromRun ? check.fromRun(run, value, { answerField }) : check?.role === "rule" ? value : ""];
    }),
  );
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
        expect: whatHappened(usual, observe(turn, variant.tools), view.cases.columns?.answer),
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
