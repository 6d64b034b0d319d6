import type { Tool } from "../../core/lab/tools-file";
import { needsApproval } from "../servers/trust";
import { useRuns } from "./store";

export const needsUser = (tool: Tool): boolean => needsApproval(tool) || tool.runner.kind === "manual";

/** Lets go every run that waits only because of step-by-step mode, not for a consent or a result. */
export function nextStep(): void {
  for (const { pause } of useRuns.getState().trials) {
    if (pause?.before === "model") pause.resume();
    else if (pause && !needsUser(pause.tool)) pause.resume("run");
  }
}

export function setStepping(isStepping: boolean): void {
  useRuns.setState({ isStepping });
  if (!isStepping) nextStep();
}
