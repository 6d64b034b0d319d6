import { useState, type ReactNode } from "react";
import { aboutCall, invalidates, type Finding } from "../../core/diagnose/finding";
import type { EventOf } from "../../core/loop/events";
import type { ModelStep } from "../../core/loop/steps";
import { locateInValue } from "../../core/validate/locate";
import type { SchemaError } from "../../core/validate/validator";
import type { AllWords } from "../../messages/languages";
import { OutcomeBadge } from "../ui/badges";
import { ProblemNote } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import { FindingNote } from "./FindingNote";
import { MarkedText, type TextMark } from "./MarkedText";
import { RawDialog } from "./RawDialog";
import { StepFrame } from "./StepFrame";
import { useStreamed } from "./streaming";
import type { TimelineProps } from "./Timeline";

function marksIn(json: string, errors: readonly SchemaError[], offset: number, t: AllWords): TextMark[] {
  return errors.map((error) => {
    const { start, end } = locateInValue(json, error);
    return { start: offset + start, end: offset + end, title: t.schemaError(error) };
  });
}

function Reasoning({ text, isOpen }: { text: string; isOpen?: boolean }) {
  const t = useAllWords();
  if (text.trim() === "") return null;
  return (
    <details open={isOpen}>
      <summary>{t.timeline.reasoning}</summary>
      <pre className="well muted">{text}</pre>
    </details>
  );
}

function Streaming({ trial }: { trial: string | undefined }) {
  const { reasoning, content, call } = useStreamed(trial);
  return (
    <>
      <Reasoning text={reasoning} isOpen />
      <pre className="well streaming">{[content, call].filter(Boolean).join("\n")}</pre>
    </>
  );
}

export function Reply({ replied: { reply, findings } }: { replied: EventOf<"replied"> }) {
  const t = useAllWords();
  const contentMarks = findings.flatMap((finding) =>
    finding.code === "schema-violation"
      ? marksIn(reply.content.slice(finding.start, finding.end), finding.errors, finding.start, t)
      : [],
  );
  const argumentMarks = (text: string, own: Finding[]) =>
    own.flatMap((finding) => (finding.code === "arguments-invalid" ? marksIn(text, finding.errors, 0, t) : []));
  return (
    <>
      <Reasoning text={reply.reasoning} />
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

function titleOf({ asked, replied }: ModelStep, hasEnded: boolean, t: AllWords): string {
  const { model } = t.timeline;
  if (!replied) return hasEnded ? model.none : model.replying;
  if (asked.purpose !== "step") return model[asked.purpose];
  if (replied.setAside) return model.setAside;
  return replied.reply.calls.length > 0 ? model.calls(replied.reply.calls.length) : model.replies;
}

function factsOf({ reply: { usage }, ms }: EventOf<"replied">, t: AllWords): string {
  const tokens = usage.prompt !== null || usage.completion !== null;
  return [
    tokens && t.timeline.tokens(t.number(usage.prompt), t.number(usage.completion)),
    usage.cached && t.log.cached(t.number(usage.cached)),
    t.duration(ms),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function ModelTurn({
  step,
  hasEnded,
  variant,
  exchanges,
  streaming,
  edit,
}: TimelineProps & { step: ModelStep; hasEnded: boolean; edit: ReactNode }) {
  const t = useAllWords();
  const [showsRaw, setShowsRaw] = useState(false);
  const { asked, replied, retries, turn } = step;
  const isActive = !replied && !hasEnded;
  const title = `${asked.step} · ${titleOf(step, hasEnded, t)}`;
  const actions = !isActive && (
    <>
      <button className="link quiet" onClick={() => setShowsRaw(true)}>
        {t.raw.open}
      </button>
      {edit}
    </>
  );
  return (
    <StepFrame title={title} isActive={isActive} facts={replied && factsOf(replied, t)} actions={actions}>
      {retries.map(({ problem, waitMs }, index) => (
        <ProblemNote key={index} problem={problem} tone="warn">
          <strong>{t.timeline.retry(index + 1, t.duration(waitMs))}</strong>
        </ProblemNote>
      ))}
      {isActive && <Streaming trial={streaming} />}
      {replied && <Reply replied={replied} />}
      {replied?.findings.map((finding, index) => (
        <FindingNote key={index} finding={finding} variant={variant} />
      ))}
      {showsRaw && (
        <RawDialog
          title={title}
          exchanges={exchanges().filter((exchange) => exchange.turn === turn)}
          onClose={() => setShowsRaw(false)}
        />
      )}
    </StepFrame>
  );
}
