import { useState } from "react";
import { TOOL_TEXT } from "../../core/model-text";
import { failed, succeeded } from "../../core/tools/dispatch";
import { needsApproval, setAlways } from "../servers/trust";
import { useAllWords } from "../words";
import type { Pause } from "./store";

function BeforeTool({ tool, resume }: Extract<Pause, { before: "tool" }>) {
  const t = useAllWords();
  const { runner } = tool;
  const asks = needsApproval(tool);
  const isManual = tool.runner.kind === "manual";
  const [typed, setTyped] = useState<string | null>(isManual ? "" : null);
  return (
    <>
      <strong>
        {isManual ? t.pause.typeResult(tool.name) : asks ? t.pause.approve(tool.name) : t.pause.beforeTool(tool.name)}
      </strong>
      {typed !== null && (
        <textarea
          aria-label={t.pause.result}
          rows={2}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <div className="row wrap">
        {typed !== null && (
          <button className="button primary" onClick={() => resume(succeeded(typed))}>
            {t.pause.sendResult}
          </button>
        )}
        {!isManual && (
          <button className={typed === null ? "button primary" : "button"} onClick={() => resume("run")}>
            {asks ? t.pause.allow : t.pause.runTool}
          </button>
        )}
        {asks && runner.kind === "mcp" && (
          <button
            className="button"
            onClick={() => {
              setAlways(runner.server, runner.tool, true);
              resume("run");
            }}
          >
            {t.servers.always}
          </button>
        )}
        {typed === null && (
          <button className="button" onClick={() => setTyped("")}>
            {t.pause.byHand}
          </button>
        )}
        <button className="button" onClick={() => resume(failed(TOOL_TEXT.refused))}>
          {t.pause.refuse}
        </button>
      </div>
    </>
  );
}

export function PauseControls({ pause }: { pause: Pause }) {
  const t = useAllWords();
  return (
    <div className="pause stack">
      {pause.before === "tool" ? (
        <BeforeTool {...pause} />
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
