import { ListChecks } from "lucide-react";
import { useLabView, useRuns, useRunSubject, useSession } from "../../parts/session";
import { Checkbox } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

const MOST_LISTED = 200;
const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘↵" : "Ctrl ↵";

export function RunToolbar() {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const { input } = useRunSubject();
  const run = () => void session.runs.start();
  const isRunning = useRuns(({ trials, starting }) => starting > 0 || trials.some((trial) => trial.stop));
  const isStepping = useRuns((state) => state.isStepping);
  const canStep = useRuns(({ trials }) =>
    trials.some(({ pause }) => pause && (pause.before === "model" || !session.runs.needsUser(pause.tool))),
  );
  const history = useRuns((state) => state.history);
  const { cases } = view.cases;
  return (
    <>
      {history.length > 0 && (
        <button className="badge" title={t.servers.dropHistory} onClick={() => session.runs.setState({ history: [] })}>
          {t.servers.withHistory(history.length)}
        </button>
      )}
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
      {cases.length > 0 && (
        <Popover className="icon-button" label={t.run.pickCase} face={<ListChecks size={16} aria-hidden />}>
          {cases.slice(0, MOST_LISTED).map((each) => (
            <MenuItem key={each.id} onClick={() => session.runs.setInput(each.input, each.id)}>
              <span className="clip">{each.input}</span>
            </MenuItem>
          ))}
        </Popover>
      )}
      <span className="row stepping">
        <Checkbox
          label={t.run.stepping}
          hint={t.run.steppingHint}
          checked={isStepping}
          onChange={(isOn) => session.runs.setStepping(isOn)}
        />
        {isStepping && isRunning && (
          <button className="button" disabled={!canStep} onClick={() => session.runs.nextStep()}>
            {t.run.nextStep}
          </button>
        )}
      </span>
      {isRunning && (
        <button className="button" onClick={() => session.runs.stop()}>
          {t.run.stopAll}
        </button>
      )}
      <button className="button primary" disabled={input.trim() === ""} onClick={run}>
        {t.run.run} <kbd aria-hidden>{SHORTCUT}</kbd>
      </button>
    </>
  );
}
