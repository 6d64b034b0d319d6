// Takes one run through the loop, pausing where the user is to decide.
import type { Message } from "../../../core/base/chat";
import type { JsonObject } from "../../../core/base/json";
import { originOf } from "../../../core/bench/identity";
import type { VariantOnModel } from "../../../core/bench/plan";
import { looksOf, onlyFirstCall, type Task } from "../../../core/cases/task";
import type { Tool } from "../../../core/lab/tools-file";
import { World } from "../../../core/mcp/world";
import { eventsOf, NOTHING_STREAMED, type ServedCall, type Streamed } from "../../../core/run/events";
import { runLoop, type Services } from "../../../core/run/loop";
import { chatRequest } from "../../../core/run/request";
import type { Scorers } from "../../../core/score/check-services";
import { scoreRun } from "../../../core/score/score";
import { newId } from "../saving";
import { turnOn } from "../slots";
import type { Pause, StageRun } from "./stage-run";

export interface StageRunPlan extends VariantOnModel, Pick<StageRun, "parent" | "continues" | "given"> {
  messages: Message[];
  task: Task;
  judge?: (signal: AbortSignal) => Scorers["askJudge"];
  states?: JsonObject[];
  made?: ServedCall[];
  world?: World;
}

interface StageRunWatcher {
  /** Whether to wait before this tool, or with none, before the model. */
  pausesAt: (tool?: Tool) => boolean;
  onChange: (run: StageRun) => void;
  onStream: (id: string, soFar: Streamed) => void;
}

export async function runOnStage(
  { variant, target, messages, task, judge, states, made, world, parent, continues, given }: StageRunPlan,
  services: Services & Pick<Scorers, "callProblems">,
  closing: AbortSignal,
  watcher: StageRunWatcher,
): Promise<StageRun> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([closing, stopping.signal]);
  const turn = turnOn(target.engine, signal);
  let run: StageRun = {
    id: newId(),
    variant,
    ...originOf({ variant, target }),
    events: [],
    exchanges: [],
    score: null,
    task,
    parent,
    continues,
    given,
  };
  const change = (part: Partial<StageRun>) => watcher.onChange((run = { ...run, ...part }));
  const pause = <Answer>(describe: (resume: (answer: Answer) => void) => Pause, until = signal) =>
    new Promise<Answer>((resolve, reject) => {
      until.throwIfAborted();
      until.addEventListener("abort", () => reject(until.reason));
      turn.release();
      change({ pause: describe(resolve) });
    }).finally(() => change({ pause: undefined }));

  change({ stop: () => stopping.abort() });
  const { events } = await runLoop({
    ...services,
    variant,
    target,
    messages,
    turns: task.turns,
    // A bench stops such a case after one reply, so its recording has no second one.
    firstReplyOnly: onlyFirstCall(task) && target.endsAfter?.(chatRequest(variant, target.model, messages, "step")),
    states,
    made,
    world,
    looks: looksOf(task),
    looksBefore: true,
    signal,
    async beforeModel() {
      if (watcher.pausesAt()) await pause<void>((resume) => ({ before: "model", resume }));
      await turn.take();
    },
    beforeTool: async (tool, call) =>
      watcher.pausesAt(tool)
        ? pause((resume) => ({ before: "tool", tool, call, typed: tool.runner.kind === "manual" ? "" : null, resume }))
        : "run",
    onQuestion: (question, withdrawn) => pause((resume) => ({ before: "answer", question, resume }), withdrawn),
    onEvent(event) {
      if (event.type === "ended") turn.release();
      if (event.type === "replied" || event.type === "ended") watcher.onStream(run.id, NOTHING_STREAMED);
      change({ events: [...run.events, event] });
    },
    onStream: (soFar) => watcher.onStream(run.id, { ...soFar }),
    onExchange: (exchange) => run.exchanges.push(exchange),
  });
  const isStopped = eventsOf(events, "ended")[0]?.reason === "stopped";
  const scorers = {
    ...services,
    signal,
    tools: variant.tools,
    hasSchema: variant.schema !== null,
    askJudge: judge?.(signal),
  };
  const score = isStopped ? null : await scoreRun(events, task, scorers);
  change({ score: score?.isUnscored && signal.aborted ? null : score, stop: undefined });
  return run;
}
