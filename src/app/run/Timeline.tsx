import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { Variant } from "../../core/lab/variant";
import { eventsOf, type RunEvent, type TurnExchange } from "../../core/loop/events";
import { IconButton } from "../ui/controls";
import { ProblemNote } from "../ui/ProblemNote";
import { useWords } from "../words";
import { FindingNote } from "./FindingNote";
import { ModelTurn } from "./ModelTurn";
import { StepFrame } from "./StepFrame";
import { stepsOf, type ToolStep } from "../../core/loop/steps";

export interface TimelineProps {
  events: readonly RunEvent[];
  variant: Pick<Variant, "name" | "schemaText">;
  exchanges: () => readonly TurnExchange[];
  /** The trial whose text is arriving. */
  streaming?: string;
  /** Offers to edit the message at this place in the conversation. */
  onEdit?: (message: number) => void;
}

function ToolTurn({
  step: { called, returned },
  isLive,
  actions,
}: {
  step: ToolStep;
  isLive: boolean;
  actions?: ReactNode;
}) {
  const t = useWords();
  const { name } = called.call;
  const title = !returned ? t.timeline.toolWaits(name) : t.timeline.toolBy[returned.by](name);
  return (
    <StepFrame
      title={title}
      isActive={isLive && !returned}
      facts={returned?.by === "tool" && t.duration(returned.ms)}
      actions={actions}
    >
      {returned && (
        <pre className={returned.result.ok ? "well" : "well failed"}>
          {returned.result.text || t.timeline.emptyResult}
        </pre>
      )}
    </StepFrame>
  );
}

/** A run's steps, live or from storage: both are the same events. */
export function Timeline(props: TimelineProps) {
  const t = useWords();
  const { events, variant, onEdit } = props;
  const [ended] = eventsOf(events, "ended");
  return (
    <>
      {eventsOf(events, "warned").map(({ problem }, index) => (
        <ProblemNote key={index} problem={problem} tone="warn" />
      ))}
      <ol className="timeline" aria-label={t.timeline.label}>
        {stepsOf(events).map((step, index) => {
          const isMessage =
            step.kind === "model" ? step.replied?.setAside === false : step.kind !== "tool" || step.returned;
          const edit = onEdit && isMessage && (
            <IconButton icon={Pencil} label={t.fork.edit} onClick={() => onEdit(step.message)} />
          );
          if (step.kind === "model")
            return <ModelTurn key={index} step={step} hasEnded={ended !== undefined} edit={edit} {...props} />;
          if (step.kind === "tool") return <ToolTurn key={index} step={step} isLive={!ended} actions={edit} />;
          return (
            <StepFrame key={index} title={t.timeline.sentBack} actions={edit}>
              <pre className="well">{step.text}</pre>
            </StepFrame>
          );
        })}
      </ol>
      {ended?.reason === "error" && <ProblemNote problem={ended.problem} />}
      {ended && "finding" in ended && <FindingNote finding={ended.finding} variant={variant} />}
    </>
  );
}
