import { TOOL_TEXT } from "../base/model-text";
import type { Problem } from "../base/problem";
import { failed } from "../base/tool-result";
import { labelOf, looksOf, onlyFirstCall } from "../cases/task";
import { isAmongExamples, openingMessages } from "../run/conversation";
import type { Run, RunEvent } from "../run/events";
import { runLoop, type Hooks, type LoopOptions, type Services } from "../run/loop";
import type { Scorers } from "../score/check-services";
import { namesOfCase, scoreRun, type Result } from "../score/score";
import { allows, variantForRun, type PlannedRun } from "./plan";

export interface RunServices extends Services, Pick<LoopOptions, "signal" | "isLost"> {
  isConcurrent?: boolean;
  onEvent?: (event: { type: "warned"; problem: Problem }) => void | Promise<void>;
}

export async function makeRun(
  planned: PlannedRun,
  { validator, sandbox, servers, signal, isLost, isConcurrent, onEvent: tell }: RunServices,
): Promise<Run> {
  const { target, approved } = planned;
  const variant = variantForRun(planned);
  const beforeTool: Hooks["beforeTool"] = async ({ name, confirm }) =>
    !confirm || allows(approved, name) ? "run" : failed(TOOL_TEXT.unapproved, variant.language);
  const onEvent = (event: RunEvent) =>
    void (event.type === "warned" && tell?.({ type: "warned", problem: event.problem }));
  const run = await runLoop({
    variant,
    target,
    messages: openingMessages(variant, planned.case),
    turns: planned.case.turns,
    looks: looksOf(planned.case),
    firstReplyOnly: onlyFirstCall(planned.case),
    isLost,
    validator,
    sandbox,
    servers,
    signal,
    onEvent,
    ...(approved !== false && { beforeTool }),
  });
  return isConcurrent ? { ...run, isConcurrent } : run;
}

export const scorePlanned = async (planned: PlannedRun, run: Run, scorers: Scorers): Promise<Result> => ({
  ...namesOfCase(planned.case),
  repeat: planned.repeat,
  input: labelOf(planned.case),
  ...(isAmongExamples(planned.variant, planned.case) && { seen: true }),
  ...(await scoreRun(run.events, planned.case, {
    ...scorers,
    tools: planned.variant.tools,
    hasSchema: run.hasSchema ?? planned.variant.schema !== null,
  })),
  ...(run.unseen && { unseen: run.unseen }),
});
