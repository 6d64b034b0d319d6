import "./servers.css";
import { asText, jsonText, own, parseJson, plain } from "../../core/base/json";
import { revealed } from "../../core/lab/server-listing";
import type { Frame } from "../../core/mcp/platform";
import { useWords } from "../ui/page-hooks";

function FrameLine({ frame: { kind, text }, isOpen }: { frame: Frame; isOpen: boolean }) {
  const t = useWords();
  const message = kind === "sent" || kind === "received" ? parseJson(text) : undefined;
  const id = own(message, "id");
  const what = asText(own(message, "method")) || (own(message, "error") === undefined ? "result" : "error");
  return (
    <details className="frame" open={isOpen}>
      <summary className="clip">
        <span className={kind === "noise" ? "badge wrong" : "badge"}>{t.servers.frames[kind]}</span>{" "}
        <code>{message === undefined ? text.slice(0, 120) : `${id === undefined ? "" : `#${plain(id)} `}${what}`}</code>
      </summary>
      <pre className="well">{revealed(message === undefined ? text : jsonText(message, 2))}</pre>
    </details>
  );
}

export function Frames({ frames, isOpen = false }: { frames: readonly Frame[]; isOpen?: boolean }) {
  return (
    <div>
      {frames.map((frame, index) => (
        <FrameLine key={index} frame={frame} isOpen={isOpen} />
      ))}
    </div>
  );
}
