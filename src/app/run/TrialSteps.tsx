import { eventsOf, type RunEvent } from "../../core/loop/events";
import { Note } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import { FindOut } from "./FindOut";
import { PauseControls } from "./PauseControls";
import { exchanges, type Trial } from "./store";
import { Timeline } from "./Timeline";
import { Checks } from "./Verdict";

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
  const t = useAllWords();
  const { id, variant, score, stop, pause, parent } = trial;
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
        variant={variant}
        exchanges={() => exchanges.get(id) ?? []}
        streaming={stop && id}
        onEdit={stop ? undefined : onEdit}
      />
      {pause && <PauseControls key={events.length} pause={pause} />}
      {score && isWhole && (
        <div className="row wrap verdict">
          <Checks score={score} variant={variant} events={events} />
          <FindOut variant={variant} score={score} given={given} />
        </div>
      )}
    </>
  );
}
