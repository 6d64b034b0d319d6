import { useState } from "react";
import { messagesOf } from "../../../core/run/conversation";
import { eventsOf, type RunEvent } from "../../../core/run/events";
import { keptCount } from "../../../core/run/fork";
import type { ModelStep } from "../../../core/run/steps";
import { FindOut } from "../FindOut";
import { useSession } from "../session";
import type { BrokenRules } from "../../state/session/screen";
import type { StageRun } from "../../state/stage/stage-run";
import { Boundary } from "../../ui/Boundary";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { Opening } from "../../views/stage/Opening";
import { Checks } from "../../views/Verdict";
import { PauseControls } from "./PauseControls";

const Timeline = lazyPart("Timeline", () => import("../../views/Timeline"));

const ChoicesDialog = lazyPart("ChoicesDialog", () => import("./ChoicesDialog"));

/** `events` are those to show, which in a replay are only the first ones. */
export function RunSteps({
  run,
  events,
  onEdit,
}: {
  run: StageRun;
  events: readonly RunEvent[];
  onEdit: (message: number) => void;
}) {
  const t = useWords();
  const session = useSession();
  const { variant, score, stop, pause } = run;
  const [inspected, setInspected] = useState<ModelStep | null>(null);
  const schema = {
    schemaText: variant.schemaText,
    showRule: (rules: BrokenRules) => session.screen.showRule(variant.name, rules),
  };
  const [started] = eventsOf(events, "started");
  if (!started) return null;
  const { messages: given, isAltered } = started;
  const isWhole = events.length === run.events.length;
  const mayGoOn = !run.ofProgram && eventsOf(events, "ended").length > 0;
  const kept = mayGoOn ? keptCount(events.flatMap(messagesOf)) : undefined;
  return (
    <>
      {isAltered && <p className="altered">{t.watch.altered}</p>}
      <Opening
        messages={run.ofProgram ? given : messagesOf(started)}
        kept={kept}
        from={run.continues && !isAltered ? given.length - 1 : 0}
        tools={variant.tools.length}
        onEdit={stop ? undefined : onEdit}
      />
      <Timeline
        events={events}
        variant={schema}
        kept={kept}
        exchanges={run.exchanges}
        onEdit={stop ? undefined : onEdit}
        onChoices={(stop ?? run.ofProgram) ? undefined : setInspected}
      />
      <Boundary>
        {inspected && <ChoicesDialog run={run} step={inspected} onClose={() => setInspected(null)} />}
      </Boundary>
      {pause && isWhole && <PauseControls run={run} pause={pause} />}
      {score && isWhole && (
        <div className="row wrap verdict">
          {score.checks.length > 0 && <p className="muted">{t.stage.checks}</p>}
          <Checks score={score} rules={run.task?.compare} variant={schema} events={events} />
          <FindOut variant={variant} score={score} given={given} />
        </div>
      )}
    </>
  );
}
