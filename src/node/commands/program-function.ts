// The `program` of the `bench` function: the user's own function, called for each message of a case.
import { wireMessage, type Message } from "../../core/base/chat";
import { isObject, jsonText, type JsonObject } from "../../core/base/json";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import { errorText, shorten } from "../../core/base/text";
import { timeLimit } from "../../core/base/time-limit";
import { crashed, type Program, type ProgramEnd, type ProgramTurn } from "../../core/bench/program";
import { turnsOf, type Case } from "../../core/cases/task";
import type { Ending } from "../../core/run/events";
import { lastLines, withoutSecrets } from "./program-output";

export interface ProgramInput {
  input: string;
  /** The case's value for each of the lab's variables. */
  vars: JsonObject;
  /** The messages before the input, as chat completions take them, with the function's own replies in a conversation. */
  history: JsonObject[];
  /** Aborted when the run has had its time, or the bench is stopped. */
  signal: AbortSignal;
}

export type ProgramFunction = (given: ProgramInput) => string | ProgramTurn | Promise<string | ProgramTurn>;

const isCall = (call: unknown): boolean =>
  isObject(call) && typeof call.tool === "string" && (call.args === undefined || isObject(call.args));

/** A caller with no types may give anything. The copy is as JSON has it, which is how checks compare. */
function turnOf(given: unknown): ProgramTurn {
  if (typeof given === "string") return { reply: given };
  if (isObject(given) && typeof given.reply === "string") {
    const { reply, calls } = given;
    if (calls === undefined) return { reply };
    if (Array.isArray(calls) && calls.every(isCall)) return { reply, calls: JSON.parse(JSON.stringify(calls)) };
  }
  const got = given === undefined ? "nothing" : shorten(jsonText(given), 200);
  throw new TypeError(
    `It must return a text, or {reply, calls: [{tool, args}]}, where reply is a text and args an object. It returned ${got}.`,
  );
}

export function openFunction(name: string, program: ProgramFunction, seconds: number): Program {
  async function run(each: Case, stopping: AbortSignal): Promise<ProgramEnd> {
    const [began, own] = [performance.now(), new AbortController()];
    const turns: ProgramTurn[] = [];
    let stop: (ending: Ending) => void;
    const stopped = new Promise<Ending>((resolve) => (stop = resolve));
    const limit = timeLimit(seconds * 1000, () => stop(crashed({ code: "program-hung", seconds, lines: "" })));
    const onAbort = () => stop({ reason: "stopped" });
    stopping.addEventListener("abort", onAbort);

    async function converse(): Promise<Ending> {
      const history: Message[] = [...each.history];
      for (const { input } of turnsOf(each)) {
        own.signal.throwIfAborted();
        limit.restart();
        const vars = structuredClone(each.vars ?? {});
        const turn = turnOf(await program({ input, vars, history: history.map(wireMessage), signal: own.signal }));
        if (turn.reply.length > LIMITS.replyBytes)
          return crashed({ code: "program-flooded", megabytes: inMegabytes(LIMITS.replyBytes), lines: "" });
        turns.push({ ...turn, reply: withoutSecrets(turn.reply) });
        history.push({ role: "user", content: input }, { role: "assistant", content: turn.reply, calls: [] });
      }
      return { reason: "answered" };
    }
    const thrown = (error: unknown) =>
      crashed({ code: "program-crashed", status: null, lines: lastLines(errorText(error)) });
    const ending = await Promise.race([converse().catch(thrown), stopped]);
    limit.stop();
    stopping.removeEventListener("abort", onAbort);
    if (ending.reason !== "answered") own.abort();
    const unfinished = ending.reason === "answered" ? [] : [{ reply: "" }];
    return { turns: [...turns, ...unfinished], ending, ms: Math.round(performance.now() - began) };
  }
  return { name, kind: "function", contextSize: null, run, answeredBy: () => null };
}
