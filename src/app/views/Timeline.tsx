import { Pencil } from "lucide-react";
import { own } from "../../core/base/json";
import { eventsOf, type RunEvent } from "../../core/run/events";
import { argumentsOf } from "../../core/run/findings/calls";
import { stepsOf } from "../../core/run/steps";
import { ProblemNote } from "../../display/ProblemNote";
import { OutcomeBadge } from "../../display/badges";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/controls";
import { lazyPart } from "../ui/lazy-part";
import { useWords } from "../ui/page-hooks";
import { StepFrame } from "../ui/StepFrame";
import { FindingNote } from "./FindingNote";
import { ModelTurn, type TimelineProps } from "./ModelTurn";
import { Obstacle } from "./Obstacle";
import { ToolTurn } from "./ToolTurn";

const Looks = lazyPart("Looks", () => import("./Changes"));

function SkillSavings({ events }: { events: readonly RunEvent[] }) {
  const t = useWords();
  const [offer] = eventsOf(events, "skills-offered");
  if (!offer) return null;
  const loaded = eventsOf(events, "tool-returned").flatMap(({ call, by }) =>
    call.name === offer.tool && by === "tool" ? [own(argumentsOf(call), "name")] : [],
  );
  const left = offer.bodies.filter(([name]) => !loaded.includes(name));
  const saved = left.reduce((total, [, tokens]) => total + tokens, 0) - offer.cost;
  return <p className="muted">{t.skills.savings(offer.bodies.length - left.length, offer.bodies.length, saved)}</p>;
}

/** A run's steps, live or from storage: both are the same events. */
export function Timeline(props: TimelineProps) {
  const t = useWords();
  const { events, variant, onEdit, kept = Infinity } = props;
  const [ended] = eventsOf(events, "ended");
  return (
    <>
      {eventsOf(events, "warned").map(({ problem }, index) => (
        <ProblemNote key={index} problem={problem} tone="warn" />
      ))}
      <ol className="timeline" aria-label={t.timeline.label}>
        {stepsOf(events).map((step, index) => {
          if (step.kind === "noticed")
            return (
              <li key={index} title={t.finding(step.finding).what}>
                <OutcomeBadge outcome="invalid" text={t.finding(step.finding).short} />
              </li>
            );
          const isMessage =
            step.kind === "model" ? step.replied?.setAside === false : step.kind !== "tool" || step.returned;
          const edit = onEdit && isMessage && (
            <IconButton icon={Pencil} label={t.fork.edit} onClick={() => onEdit(step.message)} />
          );
          if (step.kind === "model") return <ModelTurn key={index} step={step} ended={ended} edit={edit} {...props} />;
          if (step.kind === "tool")
            return <ToolTurn key={index} step={step} isLive={!ended} isLeftOut={step.message >= kept} actions={edit} />;
          return (
            <StepFrame
              key={index}
              by="user"
              title={step.kind === "sent-back" ? t.timeline.sentBack : t.timeline.userSays}
              actions={edit}
            >
              <pre className="well">{step.text}</pre>
            </StepFrame>
          );
        })}
      </ol>
      <Boundary>
        {eventsOf(events, "looked").some(({ when }) => when === "after") && <Looks events={events} />}
      </Boundary>
      {ended && <SkillSavings events={events} />}
      {ended?.reason === "error" &&
        (ended.problem.code === "no-recording" ? (
          <Obstacle problem={ended.problem} tone="warn" />
        ) : (
          <ProblemNote problem={ended.problem} />
        ))}
      {ended && "finding" in ended && <FindingNote finding={ended.finding} variant={variant} />}
    </>
  );
}
