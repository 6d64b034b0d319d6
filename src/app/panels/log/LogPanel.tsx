import { jsonText } from "../../../core/base/json";
import { slug } from "../../../core/base/text";
import { JUDGE } from "../../../core/score/judge";
import "./log.css";
import { FAULTS } from "../../../core/engines/faults";
import type { LogLine, ModelLine } from "../../../core/run/log";
import { OutcomeBadge } from "../../../display/badges";
import { useLog, useSession } from "../../parts/session";
import { TimeoutField } from "../../parts/TimeoutField";
import { download } from "../../platform/download";
import { injectedFault } from "../../state/engines";
import { requestOf } from "../../state/session/log";
import { Choice, Empty } from "../../ui/controls";
import { useFault, usePreferences, useWords } from "../../ui/page-hooks";
import { VirtualTable } from "../../ui/VirtualTable";
import { CopyRequest } from "../../views/CopyRequest";

const ROW_HEIGHT = 25;
const COLUMNS = ["time", "variant", "id", "what", "tokens", "duration", "attempts", "status", "copy"] as const;

function ModelCells({ line }: { line: ModelLine }) {
  const t = useWords();
  const cached = line.tokensCached ? ` (${t.log.cached(t.number(line.tokensCached))})` : "";
  const waits = line.waitsMs.length > 0 ? ` (${t.log.waited(line.waitsMs.map(t.duration).join(", "))})` : "";
  return (
    <>
      <td title={t.run.origin(line.model, line.engine)}>{line.model}</td>
      <td>{line.status === "ok" && `${t.number(line.tokensIn)} → ${t.number(line.tokensOut)}${cached}`}</td>
      <td>{t.duration(line.ms)}</td>
      <td title={waits}>{`${line.attempts}${waits}`}</td>
    </>
  );
}

function Line({ line }: { line: LogLine }) {
  const t = useWords();
  const language = usePreferences((state) => state.language);
  const sent = requestOf.get(line);
  return (
    <>
      <td className="muted">{new Date(line.time).toLocaleTimeString(language, { hour12: false })}</td>
      <td>{line.variant === JUDGE.name ? t.log.judge : line.variant}</td>
      <td className="muted" title={line.id}>
        <code>{line.id}</code>
      </td>
      {line.type === "model" ? (
        <ModelCells line={line} />
      ) : (
        <>
          <td colSpan={2} title={line.arguments}>
            <code>{`${line.tool}(${line.arguments})`}</code>
          </td>
          <td colSpan={2}>{t.duration(line.ms)}</td>
        </>
      )}
      <td>
        <OutcomeBadge outcome={line.status === "ok" ? "pass" : "error"} text={t.log.status(line.status)} />{" "}
        {line.type === "model" && line.injected && <span className="badge">{t.log.injected}</span>}
      </td>
      <td>{sent && <CopyRequest sent={sent} />}</td>
    </>
  );
}

export function LogPanel() {
  const t = useWords();
  const lines = useLog();
  const header = COLUMNS.map((name) => (
    <th key={name} className={name}>
      {t.log.columns[name]}
    </th>
  ));
  return (
    <div className="card grow log-card">
      {lines.length === 0 ? (
        <Empty title={t.log.empty}>{t.log.emptyHint}</Empty>
      ) : (
        <VirtualTable
          label={t.tabs.log}
          className="log"
          count={lines.length}
          rowHeight={ROW_HEIGHT}
          header={header}
          row={(index) => <Line line={lines.at(-1 - index)!} />}
        />
      )}
    </div>
  );
}

export function LogToolbar() {
  const t = useWords();
  const session = useSession();
  const fault = useFault();
  const lines = useLog();
  const save = () =>
    download(
      `etabli-${slug(t.tabs.log)}.jsonl`,
      "application/jsonl",
      lines.map((line) => `${jsonText(line)}\n`).join(""),
    );
  return (
    <>
      <span className="muted">{t.log.inject}</span>
      <Choice
        label={t.log.inject}
        value={fault ?? "none"}
        options={["none" as const, ...FAULTS].map((name) => [name, t.log.faults[name]])}
        onChange={(name) => injectedFault.setState(name === "none" ? null : name, true)}
      />
      <span className="muted clip grow" title={fault ? t.log.faultHints[fault] : undefined}>
        {fault && t.log.faultHints[fault]}
      </span>
      {fault === "stall" && <TimeoutField />}
      <button className="link" disabled={lines.length === 0} onClick={() => session.log.clear()}>
        {t.log.clear}
      </button>
      <button className="button" disabled={lines.length === 0} onClick={save}>
        {t.log.export}
      </button>
    </>
  );
}
