import { useState } from "react";
import { jsonText, type JsonObject } from "../../core/base/json";
import { toProblem, type Attempt } from "../../core/base/problem";
import { failed, type ToolResult } from "../../core/base/tool-result";
import type { Notes } from "../../core/lab/notes";
import type { Tool } from "../../core/lab/tools-file";
import type { CallProgress, CallWatcher, QuestionAnswer } from "../../core/mcp/platform";
import { callTool } from "../../core/mcp/pool";
import { World } from "../../core/mcp/world";
import { faultsText } from "../../core/run/fault-text";
import { callFindings } from "../../core/run/findings/calls";
import { dispatcher } from "../../core/tools/dispatch";
import { ProblemNote } from "../../display/ProblemNote";
import type { Session } from "../state/session/session";
import { Form } from "../ui/controls";
import { Outcome } from "../ui/Outcome";
import { useWords } from "../ui/page-hooks";
import { ResultWell, ToolProgress } from "../views/ToolTurn";
import { QuestionForm } from "./QuestionForm";
import { useSchemaFields } from "./schema-fields";
import { useSession } from "./session";

interface TryProps {
  tool: Tool;
  notes: Notes;
  /** A server is then called in the real folder, and keeps its state from one try to the next. Otherwise, as in a run. */
  isByHand?: boolean;
}

/** The same checks and the same dispatch as a model's call gets. */
async function tryTool(
  { services, servers }: Session,
  { tool, notes, isByHand }: TryProps,
  args: JsonObject,
  watcher: CallWatcher,
): Promise<ToolResult> {
  const { runner, name } = tool;
  const findings = await callFindings({ id: "", name, arguments: jsonText(args) }, 0, [tool], services.validator);
  if (findings.length > 0) return failed(faultsText(findings, watcher.language), watcher.language);
  if (isByHand && runner.kind === "mcp") {
    const pool = await servers.poolOf(runner.server, { isByHand });
    return pool.byHand((lease) => callTool(lease, runner.tool, args, watcher), watcher.signal);
  }
  const world = new World(servers.poolOf, [tool]);
  return world
    .enter([], watcher.signal)
    .then(() => dispatcher(notes, services.sandbox, world)(tool, args, watcher))
    .finally(() => world.end());
}

export function TryTool(props: TryProps) {
  const { tool, isByHand } = props;
  const t = useWords();
  const session = useSession();
  const [asking, setAsking] = useState<Parameters<typeof QuestionForm>[0] | null>(null);
  const [outcome, setOutcome] = useState<Attempt<ToolResult> | null>(null);
  const [running, setRunning] = useState<AbortController | null>(null);
  const [progress, onProgress] = useState<CallProgress | null>(null);
  const { fields, value: args } = useSchemaFields(tool.parameters);
  function call(): void {
    const controller = new AbortController();
    const { signal } = controller;
    setRunning(controller);
    setOutcome(null);
    onProgress(null);
    const onQuestion: CallWatcher["onQuestion"] = (question, withdrawn) =>
      new Promise<QuestionAnswer>((resume, reject) => {
        withdrawn.addEventListener("abort", reject);
        setAsking({ question, resume });
      }).finally(() => setAsking(null));
    const language = session.lab.view().manifest?.language;
    void tryTool(session, props, args, { signal, language, onProgress, onQuestion })
      .then(
        (value) => setOutcome({ value }),
        (error: unknown) => setOutcome(signal.aborted ? null : { problem: toProblem(error) }),
      )
      .finally(() => setRunning(null));
  }
  if (asking)
    return (
      <div className="form try-tool">
        <QuestionForm {...asking} />
      </div>
    );
  return (
    <Form className="form stack try-tool" onSend={call}>
      {fields}
      {isByHand && tool.confirm && <span className="muted">{t.servers.actsForReal}</span>}
      <div className="row">
        <button className="button" disabled={running !== null}>
          {t.tools.call}
        </button>
        {running && (
          <button type="button" className="button" onClick={() => running.abort()}>
            {t.run.stop}
          </button>
        )}
        <code className="muted clip">{`${tool.name}(${jsonText(args)})`}</code>
      </div>
      <Outcome>
        {running && progress && <ToolProgress progress={progress} />}
        {outcome?.problem && <ProblemNote problem={outcome.problem} />}
        {outcome?.value?.warning && <ProblemNote problem={outcome.value.warning} tone="warn" />}
        {outcome?.value && <ResultWell result={outcome.value} />}
      </Outcome>
    </Form>
  );
}
