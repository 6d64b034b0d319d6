import { ListChecks } from "lucide-react";
import { useLabView } from "../lab/view";
import { loadRest } from "../later";
import { Checkbox } from "../ui/controls";
import { MenuItem, Popover } from "../ui/Popover";
import { useWords } from "../words";
import { inputOf } from "./input";
import { needsUser, nextStep, setStepping } from "./stepping";
import { setInput, stopRuns, useRuns } from "./store";

const MOST_LISTED = 200;
const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘↵" : "Ctrl ↵";

const run = () => void loadRest().then((rest) => rest.startRuns());

export function RunToolbar() {
  const t = useWords();
  const view = useLabView();
  const typed = useRuns((state) => state.input);
  const input = inputOf(typed, view);
  const isRunning = useRuns(({ trials }) => trials.some((trial) => trial.stop));
  const isStepping = useRuns((state) => state.isStepping);
  const canStep = useRuns(({ trials }) =>
    trials.some(({ pause }) => pause && (pause.before === "model" || !needsUser(pause.tool))),
  );
  const history = useRuns((state) => state.history);
  const { cases } = view.cases;
  return (
    <>
      {history.length > 0 && (
        <button className="badge" title={t.servers.dropHistory} onClick={() => useRuns.setState({ history: [] })}>
          {t.servers.withHistory(history.length)}
        </button>
      )}
      <textarea
        className="run-input"
        rows={Math.min(4, input.split("\n").length)}
        aria-label={t.run.input}
        placeholder={t.run.inputHint}
        value={input}
        onChange={(event) => setInput(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          run();
        }}
      />
      {cases.length > 0 && (
        <Popover className="icon-button" label={t.run.pickCase} face={<ListChecks size={16} aria-hidden />}>
          {cases.slice(0, MOST_LISTED).map((each) => (
            <MenuItem key={each.id} onClick={() => setInput(each.input, each.id)}>
              <span className="clip">{each.input}</span>
            </MenuItem>
          ))}
        </Popover>
      )}
      <span className="row stepping">
        <Checkbox label={t.run.stepping} hint={t.run.steppingHint} checked={isStepping} onChange={setStepping} />
        {isStepping && isRunning && (
          <button className="button" disabled={!canStep} onClick={nextStep}>
            {t.run.nextStep}
          </button>
        )}
      </span>
      {isRunning && (
        <button className="button" onClick={stopRuns}>
          {t.run.stopAll}
        </button>
      )}
      <button className="button primary" disabled={input.trim() === ""} onClick={run}>
        {t.run.run} <kbd aria-hidden>{SHORTCUT}</kbd>
      </button>
    </>
  );
}
