// Which request the Context panel is about.
import type { Message } from "../../../core/base/chat";
import type { Task } from "../../../core/cases/task";
import type { Usage } from "../../../core/engines/engine";
import type { VariantView } from "../../../core/lab/read-lab";
import { messagesOf, openingMessages } from "../../../core/run/conversation";
import type { Purpose } from "../../../core/run/events";
import { stepsOf, type ModelStep } from "../../../core/run/steps";
import { chainFrom, isMain, rootOf, type StageRun } from "../../state/stage/stage-run";

export interface ModelCall {
  step: number;
  purpose: Purpose;
  messages: Message[];
  tools?: ModelStep["tools"];
  /** Missing for a request that has not been answered. */
  usage?: Usage;
  /** The fork that made it, from 1, or 0 for the conversation itself. Missing for a call that is still to be made. */
  fork?: number;
}

function callsOf({ events }: StageRun, fork: number): ModelCall[] {
  const conversation = events.flatMap(messagesOf);
  return stepsOf(events).flatMap((step) =>
    step.kind === "model"
      ? {
          ...step.asked,
          messages: conversation.slice(0, step.message),
          tools: step.tools,
          usage: step.replied?.reply.usage,
          fork,
        }
      : [],
  );
}

/** The model calls of the variant's conversation and of its forks if nothing has changed since, and otherwise the call that Run would start with. */
export function modelCalls(
  stageRuns: readonly StageRun[],
  { spec, read }: VariantView,
  task: Task,
  model: string | undefined,
): ModelCall[] {
  if (!read) return [];
  const opening = openingMessages(read.variant, task);
  const isCurrent = (run: StageRun) => run.variantHash === read.hash && (model === undefined || run.model === model);
  const main = stageRuns.find((run) => run.variant.name === spec.name && isMain(run));
  const conversation = main?.events.flatMap(messagesOf) ?? [];
  const isOfInput = opening.every(({ content }, index) => conversation[index]?.content === content);
  const forks = stageRuns.filter((run) => run !== main && !run.continues && rootOf(run, stageRuns) === main);
  const calls = (main && isOfInput ? [main, ...forks] : []).flatMap((first, fork) =>
    chainFrom(first, stageRuns)
      .filter(isCurrent)
      .flatMap((run) => callsOf(run, fork)),
  );
  return calls.length > 0 ? calls : [{ step: 1, purpose: "step", messages: opening }];
}
