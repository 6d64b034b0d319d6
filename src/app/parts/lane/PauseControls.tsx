import { useLayoutEffect, useRef, type MouseEvent } from "react";
import { TOOL_TEXT } from "../../../core/base/model-text";
import { failed, succeeded } from "../../../core/base/tool-result";
import { lastingChanges } from "../../../core/lab/server-listing";
import { lazyPart } from "../../ui/lazy-part";
import { useSession } from "../session";
import type { Pause, StageRun } from "../../state/stage/stage-run";
import { Boundary } from "../../ui/Boundary";
import { Form } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { continueFieldOf } from "./ContinueForm";

const Lasting = lazyPart("Lasting", () => import("../Lasting"));
const QuestionForm = lazyPart("QuestionForm", () => import("../QuestionForm"));

/** The next call's buttons come where these were, so a double click would decide for both. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.stopPropagation();
}

function BeforeTool({ run, tool, call, typed, resume }: Extract<Pause, { before: "tool" }> & { run: StageRun }) {
  const t = useWords();
  const session = useSession();
  const { runner } = tool;
  const asks = session.trust.needsApproval(tool);
  const isManual = tool.runner.kind === "manual";
  // Only a model's call has an id.
  const isLook = call.id === "";
  const lasting = asks ? lastingChanges([tool]) : [];
  const setTyped = (text: string) => session.runs.typeResult(run, text);
  const field = useRef<HTMLTextAreaElement>(null);
  const isTyping = typed !== null;
  // The focus goes to and fro between a result and the next message, and is not taken from other work.
  useLayoutEffect(() => {
    const [focused, next] = [document.activeElement, continueFieldOf(field.current)];
    if (focused === document.body || (focused === next && next?.value === "")) field.current?.focus();
  }, [isTyping]);

  function send(result: string): void {
    continueFieldOf(field.current)?.focus();
    resume(succeeded(result, run.variant.language));
  }
  // Only the button sends an empty result: keys pressed twice would answer the next call too.
  return (
    <Form onSend={() => typed && send(typed)}>
      <strong>
        {isManual ? t.pause.typeResult(tool.name) : asks ? t.pause.approve(tool.name) : t.pause.beforeTool(tool.name)}
      </strong>
      {isLook && <span>{t.afterwards.isLook}</span>}
      {(isLook || lasting.length > 0) && <code className="clip">{`${tool.name}(${call.arguments})`}</code>}
      {lasting.map((problem) => (
        <Lasting key={problem.server} problem={problem} />
      ))}
      {typed !== null && (
        <textarea
          ref={field}
          aria-label={t.pause.result}
          rows={2}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <div className="row wrap">
        {typed !== null && (
          <button type="button" className="button primary" onClick={() => send(typed)}>
            {t.pause.sendResult}
          </button>
        )}
        {!isManual && (
          <button type="button" className={typed === null ? "button primary" : "button"} onClick={() => resume("run")}>
            {asks ? t.pause.allow : t.pause.runTool}
          </button>
        )}
        {asks && runner.kind === "mcp" && (
          <button
            type="button"
            className="button"
            onClick={() => {
              session.trust.setAlways(runner.server, runner.tool, true);
              resume("run");
              // The other variants may be waiting to make the same call.
              if (!session.runs.getState().isStepping) session.runs.nextStep();
            }}
          >
            {t.servers.always}
          </button>
        )}
        {typed === null && !isLook && (
          <button type="button" className="button" onClick={() => setTyped("")}>
            {t.pause.byHand}
          </button>
        )}
        <button
          type="button"
          className="button"
          onClick={() => resume(failed(TOOL_TEXT.refused, run.variant.language))}
        >
          {t.pause.refuse}
        </button>
      </div>
    </Form>
  );
}

export function PauseControls({ run, pause }: { run: StageRun; pause: Pause }) {
  const t = useWords();
  const { runs } = useSession();
  const isDecision = pause.before === "tool" && runs.needsUser(pause.tool);
  return (
    <div className="pause stack" onClickCapture={isDecision ? dropSecondClick : undefined}>
      {pause.before === "tool" ? (
        <BeforeTool key={pause.call.id} run={run} {...pause} />
      ) : pause.before === "answer" ? (
        <Boundary>
          <QuestionForm key={JSON.stringify(pause.question)} {...pause} />
        </Boundary>
      ) : (
        <div className="row wrap">
          <strong className="grow">{t.pause.beforeModel}</strong>
          <button className="button primary" onClick={() => pause.resume()}>
            {t.pause.send}
          </button>
        </div>
      )}
    </div>
  );
}
