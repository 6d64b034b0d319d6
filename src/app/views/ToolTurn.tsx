import { useState, type ReactNode } from "react";
import { LIMITS } from "../../core/base/limits";
import { shorten } from "../../core/base/text";
import type { ToolResult } from "../../core/base/tool-result";
import type { CallProgress } from "../../core/mcp/platform";
import type { ToolStep } from "../../core/run/steps";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";
import { StepFrame } from "../ui/StepFrame";
import { Frames } from "./Frames";

export function ConsoleLines({ logs }: { logs: readonly string[] | undefined }) {
  return logs && <pre className="well console">{logs.map((line) => `console: ${line}`).join("\n")}</pre>;
}

export function ResultWell({ result: { ok, text, images = [], logs, thrownAt } }: { result: ToolResult }) {
  const t = useWords();
  return (
    <>
      <ConsoleLines logs={logs} />
      <pre className={ok ? "well" : "well failed"}>
        {shorten(text, LIMITS.toolResultCharacters) || t.timeline.emptyResult}
      </pre>
      {thrownAt?.line && <span className="muted">{t.timeline.thrownAt(thrownAt.file, thrownAt.line)}</span>}
      {images.map((image, index) => (
        <img key={index} className="result-image" src={image} alt={t.servers.image} title={t.servers.image} />
      ))}
    </>
  );
}

export function ToolProgress({ progress: { progress, total, message } }: { progress: CallProgress }) {
  const t = useWords();
  return (
    <span className="row muted">
      <progress aria-label={t.servers.progress} value={total ? progress : undefined} max={total ?? 1} /> {message}
    </span>
  );
}

interface ToolTurnProps {
  step: ToolStep;
  isLive: boolean;
  isLeftOut: boolean;
  actions?: ReactNode;
}

export function ToolTurn({ step, isLive, isLeftOut, actions }: ToolTurnProps) {
  const t = useWords();
  const [showsFrames, setShowsFrames] = useState(false);
  const { called, returned, progress, frames } = step;
  const { name } = called.call;
  const title = returned
    ? t.timeline.toolBy[returned.result.standsIn ? "standIn" : returned.by](name)
    : (progress ?? frames)
      ? t.timeline.toolBy.tool(name)
      : t.timeline.toolWaits(name);
  const framesButton = frames && (
    <button className="link quiet" onClick={() => setShowsFrames(true)}>
      {t.servers.tabs.frames}
    </button>
  );
  return (
    <StepFrame
      by="tool"
      title={title}
      isActive={isLive && !returned}
      leftOut={isLeftOut && t.stage.leftOut.result}
      facts={[
        step.nth && t.stage.nthCall(step.nth),
        returned?.by === "tool" && returned.ms !== null && t.duration(returned.ms),
      ]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <>
          {framesButton}
          {actions}
        </>
      }
    >
      {progress && isLive && !returned && <ToolProgress progress={progress} />}
      {returned && <ResultWell result={returned.result} />}
      {showsFrames && frames && (
        <Dialog wide title={title} onClose={() => setShowsFrames(false)}>
          <Frames frames={frames} isOpen />
        </Dialog>
      )}
    </StepFrame>
  );
}
