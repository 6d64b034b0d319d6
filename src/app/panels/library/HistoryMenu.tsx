import { History } from "lucide-react";
import { useStore } from "zustand";
import { Prose } from "../../../display/ProblemNote";
import { fileOnScreen } from "../../../messages/on-screen";
import { useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { earlierAmong } from "../../state/stage/run-history";
import { taskOf } from "../../state/stage/stage-run";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

const useEarlierRuns = () => earlierAmong(useStore(useSession().runs.states));

function Steps() {
  const t = useWords();
  const { lab, runs } = useSession();
  const edits = useStore(lab.history).map(({ time, label, before }) => ({
    time,
    text: label ?? t.history.edited(before.map(([path]) => fileOnScreen(path, lab.view(), lab.now().manifest, t))),
    go: () => lab.backTo(time),
  }));
  const earlierRuns = useEarlierRuns().map((state) => {
    const { stageRuns } = state;
    const inputs = stageRuns.flatMap((run) => (run.parent === null ? taskOf(run).input : []));
    return {
      time: Math.max(...stageRuns.map(({ events }) => events.at(-1)?.time ?? 0)),
      text: t.history.runs([...new Set(inputs)], inputs.length < stageRuns.length),
      go: () => {
        runs.bringBack(state);
        prefer({ tab: "run" });
      },
    };
  });
  return (
    <div className="history">
      <p className="muted">{t.history.hint}</p>
      {[...edits, ...earlierRuns]
        .toSorted((a, b) => b.time - a.time)
        .map(({ time, text, go }, at) => (
          <MenuItem key={at} onClick={go}>
            <span className="clip grow">
              <Prose text={text} />
            </span>
            <span className="muted">{t.date(time)}</span>
          </MenuItem>
        ))}
    </div>
  );
}

export function HistoryMenu() {
  const t = useWords();
  const hasSteps = useStore(useSession().lab.history, (steps) => steps.length > 0);
  const hasRuns = useEarlierRuns().length > 0;
  return (
    (hasSteps || hasRuns) && (
      <Popover className="icon-button" label={t.history.title} face={<History size={15} aria-hidden />}>
        <Steps />
      </Popover>
    )
  );
}
