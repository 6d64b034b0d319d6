import { useStore } from "zustand";
import { eventsOf, NOTHING_STREAMED, type RunEvent } from "../../../core/run/events";
import { FindOut } from "../../parts/FindOut";
import { useSession } from "../../parts/session";
import type { BrokenRules } from "../../state/session/screen";
import type { Trial } from "../../state/session/trial";
import { useWords } from "../../ui/page-hooks";
import { Note } from "../../ui/ProblemNote";
import { Streaming } from "../../views/ModelTurn";
import { Timeline } from "../../views/Timeline";
import { Checks } from "../../views/Verdict";
import { PauseControls } from "./PauseControls";

function Arriving({ trial }: { trial: string }) {
  const session = useSession();
  return <Streaming text={useStore(session.runs.streamed, (all) => all.get(trial)) ?? NOTHING_STREAMED} />;
}

/** `events` are those to show, which in a replay are only the first ones. */
export function TrialSteps({
  trial,
  events,
  onEdit,
}: {
  trial: Trial;
  events: readonly RunEvent[];
  onEdit: (message: number) => void;
}) {
  const t = useWords();
  const session = useSession();
  const { id, variant, score, stop, pause, parent } = trial;
  const schema = {
    schemaText: variant.schemaText,
    showRule: (rules: BrokenRules) => session.screen.showRule(variant.name, rules),
  };
  const given = eventsOf(events, "started")[0]?.messages ?? [];
  const latest = given.at(-1);
  const changing = variant.tools.filter(({ runner, confirm }) => runner.kind === "mcp" && confirm);
  const hasLostState = given.some(
    (message) => message.role === "tool" && changing.some(({ name }) => name === message.name),
  );
  const isWhole = events.length === trial.events.length;
  const calls = latest?.role === "assistant" ? latest.calls.map((call) => `${call.name}(${call.arguments})`) : [];
  return (
    <>
      {parent !== null && latest && (
        <div className="given">
          <h3>
            {trial.continues ? t.messages.roles.user : t.fork.after(given.length - 1, t.messages.roles[latest.role])}
          </h3>
          <pre className="well">{[latest.content, ...calls].filter(Boolean).join("\n")}</pre>
        </div>
      )}
      {parent !== null && hasLostState && <Note tone="warn">{t.servers.startedAfresh}</Note>}
      <Timeline
        events={events}
        variant={schema}
        exchanges={trial.exchanges}
        streaming={stop && <Arriving trial={id} />}
        onEdit={stop ? undefined : onEdit}
      />
      {pause && <PauseControls trial={trial} pause={pause} />}
      {score && isWhole && (
        <div className="row wrap verdict">
          <Checks score={score} variant={schema} events={events} />
          <FindOut variant={variant} score={score} given={given} />
        </div>
      )}
    </>
  );
}
