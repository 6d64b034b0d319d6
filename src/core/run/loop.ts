import { callableTools } from "../lab/variant";
import { askModel } from "./ask-model";
import type { Ending, Run } from "./events";
import { finishReply } from "./final-reply";
import { enterWorld, lookAfterwards } from "./looking";
import type { LoopOptions } from "./loop-options";
import { RunState } from "./run-state";
import { runCalls, runOpenCalls } from "./tool-calls";

export type { Hooks, LoopOptions, Services } from "./loop-options";

/** The tool loop. Each reply and each result joins `run.messages`, which the model reads whole at every step. */
async function answerUser(run: RunState): Promise<Ending> {
  const { variant, firstReplyOnly } = run.options;
  for (let step = 1; ; step++) {
    const replied = await askModel(run, step, "step");
    if (firstReplyOnly) return { reason: "first-reply" };
    if (replied.reply.calls.length === 0) return finishReply(run, replied);
    // The model would never read the results, so the last step's calls are not run.
    if (step === variant.settings.maxSteps)
      return { reason: "step-limit", finding: { code: "step-limit", limit: step } };
    await runCalls(run, replied);
  }
}

async function answerEachTurn(run: RunState): Promise<Ending> {
  if (!run.options.firstReplyOnly && callableTools(run.variant).length > 0) await enterWorld(run);
  await runOpenCalls(run, run.options.messages.at(-1));
  let ending = await answerUser(run);
  await lookAfterwards(run, 0);
  for (const [index, { input }] of (run.options.turns ?? []).entries()) {
    if (ending.reason !== "answered") break;
    await runOpenCalls(run, run.messages.at(-1));
    run.startTurn(input);
    ending = await answerUser(run);
    await lookAfterwards(run, index + 1);
  }
  return ending;
}

/** It never throws: every way to end is its last event. */
export async function runLoop(options: LoopOptions): Promise<Run> {
  const run = new RunState(options);
  const ending = await answerEachTurn(run).catch((error: unknown) => run.endingOf(error));
  return run.end(ending);
}
