import "./engine.css";
import { ChevronDown } from "lucide-react";
import { chooseTarget } from "../../../core/job/targets";
import { JUDGE } from "../../../core/score/judge";
import { useEngines, useStandIn } from "../../parts/targets";
import { EMBEDDED } from "../../state/embedded";
import { isCloudModel } from "../../state/engines";
import { isPending, Light, useStateText } from "../../ui/Light";
import { lazyPart } from "../../ui/lazy-part";
import { useEmbedded, useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { choiceText } from "../../views/LabChoices";
import { ENGINE_MENU } from "../../views/Obstacle";
import { useLabModels } from "./lab-models";
import { ReplayField } from "./ReplayField";

const EnginePanel = lazyPart("EnginePanel", () => import("./EnginePanel"));

export function EngineMenu() {
  const t = useWords();
  const stateText = useStateText();
  const engines = useEngines();
  const current = engines.current.value;
  const { value: target, problem } = chooseTarget(engines);
  const { choices, isCurrentUsed } = useLabModels();
  const isReplaying = engines.replay !== undefined;
  const isWaiting = !isReplaying && (current ? isPending(current) : engines.all.some(isPending));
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
  const own = [name, state, isSlow && t.engine.slow].filter(Boolean).join(" · ");
  // One that may cost comes first, since there is room for only two.
  const { asJudge, more } = t.bench.labModels;
  const ofLab = choices
    .toSorted((a, b) => Number(b.target.mayCost) - Number(a.target.mayCost))
    .map((each) => (each.by === JUDGE.name ? asJudge(choiceText(each, t)) : choiceText(each, t)));
  const all = [...new Set(ofLab), ...(isCurrentUsed ? [own] : [])];
  const text = all.length > 2 ? all[0]! : all.join(" + ");
  const isBusy = isWaiting || isSlow || starting || problem?.code === "loading";
  const face = (
    <>
      <Light state={!isCurrentUsed ? "up" : isBusy ? "waiting" : problem || standIn ? "down" : "up"} />
      <span className="clip">{text}</span>
      {all.length > 2 && <span className="badge">{`+ ${more(all.length - 1)}`}</span>}
      <ChevronDown size={14} aria-hidden />
    </>
  );
  return (
    <Popover id={ENGINE_MENU} className="button engine-button" label={t.engine.label(all.join(" + "))} face={face}>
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
