import "./engine.css";
import { ChevronDown } from "lucide-react";
import { useSession } from "../../parts/session";
import { useEngineStatuses, useStandIn } from "../../parts/targets";
import { EMBEDDED } from "../../state/embedded";
import { CURRENT, currentOf, isCloudModel } from "../../state/engines";
import { isPending, Light, useStateText } from "../../ui/Light";
import { useEmbedded, useRecording, useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { ENGINE_MENU } from "../../views/Obstacle";
import { EnginePanel } from "./EnginePanel";
import { ReplayField } from "./ReplayField";

export function EngineMenu() {
  const t = useWords();
  const session = useSession();
  const stateText = useStateText();
  const statuses = useEngineStatuses([]);
  const current = currentOf(statuses);
  const { value: target, problem } = session.targets.among(statuses, CURRENT);
  const isReplaying = useRecording() !== null;
  const isWaiting = !isReplaying && (current ? isPending(current) : statuses.some(isPending));
  const standIn = useStandIn();
  const starting = useEmbedded((state) => state.starting);
  const isEmbedded = starting !== null || current?.saved.name === EMBEDDED;
  const kind = isEmbedded ? t.embedded.name : current?.info ? t.engine.apis[current.info.api] : current?.saved.name;
  const name = isReplaying || (standIn && !starting) ? t.engine.recording : kind;
  const loading =
    starting &&
    (starting.loaded !== null && starting.total ? t.percent(starting.loaded / starting.total) : t.common.loading);
  const isSlow = !isReplaying && current?.isSlow;
  const model = target && t.engine.modelName(target.model, isCloudModel(current, target.model));
  const state = loading ?? standIn ?? (isWaiting ? !isSlow && t.engine.looking : problem ? stateText(problem) : model);
  const text = [name, state, isSlow && t.engine.slow].filter(Boolean).join(" · ");
  const isBusy = isWaiting || isSlow || starting || problem?.code === "loading";
  const face = (
    <>
      <Light state={isBusy ? "waiting" : problem || standIn ? "down" : "up"} />
      <span className="clip">{text}</span>
      <ChevronDown size={14} aria-hidden />
    </>
  );
  return (
    <Popover id={ENGINE_MENU} className="button engine-button" label={t.engine.label(text)} face={face}>
      {isReplaying ? (
        <div className="engine-panel">
          <ReplayField />
        </div>
      ) : (
        <EnginePanel />
      )}
    </Popover>
  );
}
