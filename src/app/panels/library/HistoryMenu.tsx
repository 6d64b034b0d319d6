import { History } from "lucide-react";
import { useStore } from "zustand";
import { useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { Prose } from "../../ui/ProblemNote";

function Steps() {
  const t = useWords();
  const { lab } = useSession();
  const steps = useStore(lab.history);
  return (
    <div className="history">
      <p className="muted">{t.history.hint}</p>
      {steps.toReversed().map(({ time, label, before }) => (
        <MenuItem key={time} onClick={() => lab.backTo(time)}>
          <span className="clip grow">
            <Prose text={label ?? t.history.edited(before.map(([path]) => path))} />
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
  return (
    hasSteps && (
      <Popover className="icon-button" label={t.history.title} face={<History size={15} aria-hidden />}>
        <Steps />
      </Popover>
    )
  );
}
