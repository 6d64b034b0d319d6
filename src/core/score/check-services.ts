// What the checks of one turn can ask: the validator, the sandbox and the judge.
import { asText, leavesOf, own, parseJson, type JsonObject } from "../base/json";
import { fail, type Problem } from "../base/problem";
import { shorten } from "../base/text";
import { turnsOf, type Task } from "../cases/task";
import type { CheckServices, CheckVerdict, Observed, Script } from "../checks/definition";
import { eventsOf, type RunEvent } from "../run/events";
import type { Services } from "../run/loop";
import { judgeQuestion } from "./judge";
import type { ScoredTool } from "./observe";

export interface Scorers extends Services {
  signal: AbortSignal;
  /** Those of the variant that made the run. */
  tools?: readonly ScoredTool[];
  /** That variant has a schema, so the form of its reply counts. */
  hasSchema?: boolean;
  /** What is wrong with the tools that the task names. A bench has checked that before it began. */
  callProblems?: () => Promise<Problem[] | undefined>;
  /** Rejects if it gets no verdict. */
  askJudge?: (question: string) => Promise<CheckVerdict>;
}

type Turns = readonly { events: readonly RunEvent[] }[];

/** The examples are left out: a number that is copied from one is not about this case. */
function givenIn(task: Task, turns: Turns, earlier: readonly string[]): string[] {
  const events = turns.slice(0, earlier.length + 1).flatMap((turn) => turn.events);
  const opening = eventsOf(events, "started")[0]?.messages ?? [];
  const asked = opening.findLastIndex(({ role }) => role === "user");
  const sent = opening.filter(({ role }, at) => role === "system" || (at >= asked && role !== "assistant"));
  return [
    ...[...sent, ...task.history].map(({ content }) => content),
    task.input,
    ...leavesOf(task.vars),
    ...earlier,
    ...eventsOf(events, "user-said").map(({ text }) => text),
    ...eventsOf(events, "tool-returned").map(({ result }) => result.text),
  ];
}

/** `replies` has the final reply of each turn so far, and `state` is the tools' at the end of this one. */
export function checkServicesFor(
  task: Task,
  replies: readonly string[],
  { text, json = null, validCalls }: Observed,
  state: JsonObject,
  { validator, sandbox, signal, askJudge }: Scorers,
  turns: Turns,
): CheckServices {
  async function script({ file, source }: Script): Promise<CheckVerdict> {
    const { input } = turnsOf(task)[replies.length - 1]!;
    const calls = validCalls.map(({ tool, args, ok, result }) => ({ tool, args, ok, result }));
    const args = { reply: text, json, calls, state, input, vars: task.vars ?? {} };
    const result = await sandbox({ file, source, args, notes: {}, state }, signal);
    const logs = result.logs ?? [];
    if (!result.ok)
      return fail({ code: "script-failed", reason: result.reason, logs, at: { file, line: result.line } });
    const returned = result.isText ? result.text : parseJson(result.text);
    const pass = own(returned, "pass") ?? returned;
    // Whatever else it returns is shown, since it is usually a slip.
    const odd = typeof pass === "boolean" ? "" : `→ ${shorten(JSON.stringify(returned) ?? "undefined", 200)}`;
    const reason = asText(own(returned, "reason")) || odd;
    return { pass: pass === true, ...(reason && { reason }), ...(logs.length > 0 && { logs }) };
  }
  return {
    satisfies: async (schema, value) => value !== undefined && (await validator.validate(schema, value)).length === 0,
    script,
    given: () => givenIn(task, turns, replies.slice(0, -1)),
    judge: async (criterion) => askJudge?.(judgeQuestion(task, replies, criterion)) ?? fail({ code: "not-judged" }),
  };
}
