import { ListChecks } from "lucide-react";
import { labelsOf } from "../../../core/cases/labels";
import { canSend } from "../../../core/lab/run-input";
import { takesInput } from "../../../core/lab/variable-use";
import { useLabView, useRuns, useRunSubject, useSession } from "../../parts/session";
import { Checkbox } from "../../ui/controls";
import { IS_APPLE } from "../../ui/keys";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

const MOST_LISTED = 200;
const SHORTCUT = IS_APPLE ? "⌘↵" : "Ctrl ↵";

export function RunToolbar() {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const task = useRunSubject();
  const { input } = task;
  const run = () => void session.runs.start();
  const isRunning = useRuns(({ stageRuns, starting }) => starting > 0 || stageRuns.some((stageRun) => stageRun.stop));
  const isStepping = useRuns((state) => state.isStepping);
  const history = useRuns((state) => state.history);
  const { cases } = view.cases;
  return (
    <>
      {history.length > 0 && (
        <button className="badge" title={t.servers.dropHistory} onClick={() => session.runs.setState({ history: [] })}>
          {t.servers.withHistory(history.length)}
        </button>
      )}
      {!takesInput(view) && <span className="grow" />}
      {takesInput(view) && (
        <textarea
          className="run-input"
          rows={Math.min(4, input.split("\n").length)}
          aria-label={t.run.input}
          placeholder={t.run.inputHint}
          value={input}
          onChange={(event) => session.runs.setInput(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            run();
          }}
        />
      )}
      <Popover
        className={isStepping ? "badge asking run-options" : "icon-button run-options"}
        label={t.run.options}
        face={isStepping ? t.run.stepping : <ListChecks size={16} aria-hidden />}
      >
        <div className="menu-item">
          <Checkbox
            label={t.run.stepping}
            hint={t.run.steppingHint}
            checked={isStepping}
            onChange={(isOn) => session.runs.setStepping(isOn)}
          />
        </div>
        {cases.length > 0 && <h2 className="menu-heading">{t.run.pickCase}</h2>}
        {cases.slice(0, MOST_LISTED).map((each) => (
          <MenuItem key={each.id} onClick={() => session.runs.pick(each)}>
            <span className="clip">{labelsOf(cases).get(each.id)}</span>
          </MenuItem>
        ))}
      </Popover>
      {isRunning && (
        <button className="button" onClick={() => session.runs.stop()}>
          {t.run.stopAll}
        </button>
      )}
      <button className="button primary" disabled={!canSend(task)} onClick={run}>
        {t.run.run} <kbd aria-hidden>{SHORTCUT}</kbd>
      </button>
    </>
  );
}
