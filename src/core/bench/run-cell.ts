import { TOOL_TEXT } from "../base/model-text";
import type { Problem } from "../base/problem";
import { failed } from "../base/tool-result";
import { labelOf, onlyFirstCall } from "../cases/task";
import { isAmongExamples, openingMessages } from "../run/conversation";
import type { Run, RunEvent } from "../run/events";
import { runLoop, type Hooks, type LoopOptions, type Services } from "../run/loop";
import type { Scorers } from "../score/check-services";
import { scoreRun, type Result } from "../score/score";
import { allows, variantForCell, type Cell } from "./cells";

export interface CellServices extends Services, Pick<LoopOptions, "signal" | "isLost"> {
  onEvent?: (event: { type: "warned"; problem: Problem }) => void | Promise<void>;
}

export function runCell(
  cell: Cell,
  { validator, sandbox, servers, signal, isLost, onEvent: tell }: CellServices,
): Promise<Run> {
  const { target, approved } = cell;
  const variant = variantForCell(cell);
  const beforeTool: Hooks["beforeTool"] = async ({ name, confirm }) =>
    !confirm || allows(approved, name) ? "run" : failed(TOOL_TEXT.unapproved);
  const onEvent = (event: RunEvent) =>
    void (event.type === "warned" && tell?.({ type: "warned", problem: event.problem }));
  return runLoop({
    variant,
    target,
    messages: openingMessages(variant, cell.case),
    turns: cell.case.turns,
    firstReplyOnly: onlyFirstCall(cell.case),
    isLost,
    validator,
    sandbox,
    servers,
    signal,
    onEvent,
    ...(approved !== false && { beforeTool }),
  });
}

export const scoreCell = async (cell: Cell, run: Run, scorers: Scorers): Promise<Result> => ({
  case: cell.case.id,
  caseHash: cell.case.hash,
  repeat: cell.repeat,
  input: labelOf(cell.case),
  ...(isAmongExamples(cell.variant, cell.case) && { seen: true }),
  ...(await scoreRun(run.events, cell.case, scorers)),
});
