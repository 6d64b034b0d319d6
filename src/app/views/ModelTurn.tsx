import { useState, type ReactNode } from "react";
import type { SchemaError } from "../../core/base/schema-error";
import { isSendable, messagesOf } from "../../core/run/conversation";
import { type EventOf, type RunEvent, type Streamed, type TurnExchange } from "../../core/run/events";
import { aboutCall, invalidates, type Finding } from "../../core/run/findings/finding";
import type { ModelStep } from "../../core/run/steps";
import { locateInValue } from "../../core/schema/locate";
import { ProblemNote } from "../../display/ProblemNote";
import { OutcomeBadge } from "../../display/badges";
import type { Words } from "../../messages/languages";
import { stepFacts, stepTitle } from "../../messages/steps";
import { MarkedText, type TextMark } from "../ui/MarkedText";
import { lazyPart } from "../ui/lazy-part";
import { useWords } from "../ui/page-hooks";
import { StepFrame } from "../ui/StepFrame";
import { FindingNote, type ReplySchema } from "./FindingNote";

const RawDialog = lazyPart("RawDialog", () => import("./RawDialog"));

export interface TimelineProps {
  events: readonly RunEvent[];
  variant: ReplySchema;
  exchanges: readonly TurnExchange[];
  /** How many of its messages the conversation would go on from, where it can. */
  kept?: number;
  /** Offers to edit the message at this place in the conversation. */
  onEdit?: (message: number) => void;
  /** Offers to show what else the model could have written. */
  onChoices?: (step: ModelStep) => void;
}

function marksIn(json: string, errors: readonly SchemaError[], offset: number, t: Words): TextMark[] {
  return errors.map((error) => {
    const { start, end } = locateInValue(json, error);
    return { start: offset + start, end: offset + end, title: t.schemaError(error) };
  });
}

function Reasoning({ text, isOpen, isDropped }: { text: string; isOpen?: boolean; isDropped?: boolean }) {
  const t = useWords();
  if (text.trim() === "") return null;
  return (
    <details open={isOpen}>
      <summary>{isDropped ? t.stage.leftOut.reasoning : t.timeline.reasoning}</summary>
      <pre className="well muted">{text}</pre>
    </details>
  );
}

export function Streaming({ text: { reasoning, content, call }, isCut }: { text: Streamed; isCut?: boolean }) {
  return (
    <>
      <Reasoning text={reasoning} isOpen />
      <pre className={isCut ? "well" : "well streaming"}>{[content, call].filter(Boolean).join("\n")}</pre>
    </>
  );
}

export function Reply({ replied: { reply, findings } }: { replied: EventOf<"replied"> }) {
  const t = useWords();
  const contentMarks = findings.flatMap((finding) =>
    finding.code === "schema-violation"
      ? marksIn(reply.content.slice(finding.start, finding.end), finding.errors, finding.start, t)
      : [],
  );
  const argumentMarks = (text: string, own: Finding[]) =>
    own.flatMap((finding) => (finding.code === "arguments-invalid" ? marksIn(text, finding.errors, 0, t) : []));
  return (
    <>
      <Reasoning text={reply.reasoning} isDropped={reply.calls.length === 0 && !reply.handBack} />
      {reply.content.trim() !== "" && (
        <pre className="well">
          <MarkedText text={reply.content} marks={contentMarks} />
        </pre>
      )}
      {reply.lost !== undefined && (
        <pre className="well">
          <span className="badge">{t.timeline.lost}</span> {reply.lost}
        </pre>
      )}
      {reply.calls.map((call, index) => (
        <pre key={call.id} className="well">
          {reply.calls.length > 1 && (
            <>
              <span className="badge">{t.stage.nthCall(index + 1)}</span>{" "}
            </>
          )}
          {call.name}(
          <MarkedText text={call.arguments} marks={argumentMarks(call.arguments, aboutCall(findings, index))} />){" "}
          {!reply.truncated && !aboutCall(findings, index).some(invalidates) && (
            <OutcomeBadge outcome="pass" text={t.timeline.argumentsValid} />
          )}
        </pre>
      ))}
    </>
  );
}

export function ModelTurn({
  step,
  ended,
  variant,
  exchanges,
  events,
  kept = Infinity,
  edit,
  onChoices,
}: TimelineProps & { step: ModelStep; ended: EventOf<"ended"> | undefined; edit: ReactNode }) {
  const t = useWords();
  const [showsRaw, setShowsRaw] = useState(false);
  const { asked, replied, retries, turn } = step;
  const isActive = !replied && !ended;
  const title = `${asked.step} · ${stepTitle(step, ended, t)}`;
  const actions = !isActive && (
    <>
      {replied && onChoices && (
        <button className="link quiet" title={t.choices.title} onClick={() => onChoices(step)}>
          {t.choices.open}
        </button>
      )}
      <button className="link quiet" onClick={() => setShowsRaw(true)}>
        {t.raw.open}
      </button>
      {edit}
    </>
  );
  return (
    <StepFrame
      by={replied?.setAside ? "aside" : "assistant"}
      title={title}
      isActive={isActive}
      leftOut={step.message >= kept && !replied?.setAside && t.stage.leftOut[replied ? "call" : "reply"]}
      facts={replied && stepFacts(replied, t)}
      actions={actions}
    >
      {retries.map(({ problem, waitMs }, index) => (
        <ProblemNote key={index} problem={problem} tone="warn">
          <strong>{t.timeline.retry(index + 1, t.duration(waitMs))}</strong>
        </ProblemNote>
      ))}
      {isActive && <p className="muted">{t.stage.landsHere}</p>}
      {!replied && ended?.unfinished && <Streaming text={ended.unfinished} isCut />}
      {replied && <Reply replied={replied} />}
      {step.message < kept && replied?.reply.calls.every(isSendable) === false && (
        <p className="muted">{t.stage.leftOut.arguments}</p>
      )}
      {replied?.findings.map((finding, index) => (
        <FindingNote key={index} finding={finding} variant={variant} />
      ))}
      {showsRaw && (
        <RawDialog
          title={title}
          exchanges={exchanges.filter((exchange) => exchange.turn === turn)}
          recorded={
            replied?.reply.recorded && {
              messages: events.flatMap(messagesOf).slice(0, step.message),
              reply: replied.reply,
            }
          }
          onClose={() => setShowsRaw(false)}
        />
      )}
    </StepFrame>
  );
}
