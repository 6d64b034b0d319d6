import { NO_MODELS } from "../../../core/bench/model-axis";
import { wishesOf } from "../../../core/job/stored-standings";
import { chooseTarget, labChoices, type LabChoice } from "../../../core/job/targets";
import { useLabView } from "../../parts/session";
import { useEngines } from "../../parts/targets";

/** The models that the lab chooses in place of the current one, and whether any variant is left on that one. */
export function useLabModels(): { choices: LabChoice[]; isCurrentUsed: boolean } {
  const wishes = wishesOf(useLabView(), NO_MODELS);
  const engines = useEngines(wishes);
  const current = chooseTarget(engines).value;
  const choices = labChoices(engines, wishes).filter(
    ({ target }) => target.address !== current?.address || target.model !== current.model,
  );
  return { choices, isCurrentUsed: choices.length === 0 || choices.length < wishes.length };
}
