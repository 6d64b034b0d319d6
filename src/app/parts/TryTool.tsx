import { useState } from "react";
import { asList, asObject, asText, plain, type JsonObject } from "../../core/base/json";
import { toProblem, type Attempt } from "../../core/base/problem";
import { dereferenced, typedField } from "../../core/lab/columns";
import type { Notes } from "../../core/lab/notes";
import type { Tool } from "../../core/lab/tools-file";
import { fault } from "../../core/run/fault-text";
import { callFindings } from "../../core/run/findings/calls";
import { dispatcher, failed, type ToolResult } from "../../core/tools/dispatch";
import type { CallWatcher, Progress } from "../../core/tools/mcp/platform";
import { callTool, runServers } from "../../core/tools/mcp/pool";
import type { Session } from "../state/session/session";
import { Form, Labelled } from "../ui/controls";
import { useWords } from "../ui/page-hooks";
import { ProblemNote } from "../ui/ProblemNote";
import { ResultWell, ToolProgress } from "../views/ToolTurn";
import { useSession } from "./session";

/** The same checks and the same dispatch as a model's call gets. A server keeps its state from one try to the next. */
async function tryTool(
  { services, servers }: Session,
  tool: Tool,
  notes: Notes,
  args: JsonObject,
  watcher: CallWatcher,
): Promise<ToolResult> {
  const { runner, name } = tool;
  const findings = await callFindings({ id: "", name, arguments: JSON.stringify(args) }, 0, [tool], services.validator);
  if (findings.length > 0) return failed(findings.map(fault).join("; "));
  if (runner.kind !== "mcp") return dispatcher(notes, services.sandbox, runServers(undefined))(tool, args, watcher);
  return (await servers.poolOf(runner.server)).byHand(
    (lease) => callTool(lease, runner.tool, args, watcher),
    watcher.signal,
  );
}

function ArgumentField({
  schema,
  text,
  onChange,
}: {
  schema: JsonObject;
  text: string;
  onChange: (text: string) => void;
}) {
  const choices = schema.type === "boolean" ? [true, false] : asList(schema.enum);
  if (choices.length === 0) {
    const hint = asText(schema.description) || [schema.type ?? []].flat().map(plain).join(" | ");
    return (
      <input spellCheck={false} placeholder={hint} value={text} onChange={({ target }) => onChange(target.value)} />
    );
  }
  return (
    <select value={text} onChange={({ target }) => onChange(target.value)}>
      {["", ...choices.map(plain)].map((choice, index) => (
        <option key={index}>{choice}</option>
      ))}
    </select>
  );
}

export function TryTool({ tool, notes }: { tool: Tool; notes: Notes }) {
  const t = useWords();
  const session = useSession();
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const [outcome, setOutcome] = useState<Attempt<ToolResult> | null>(null);
  const [running, setRunning] = useState<AbortController | null>(null);
  const [progress, onProgress] = useState<Progress | null>(null);
  const { parameters } = tool;
  const fields = Object.entries(asObject(parameters.properties)).map(([name, schema]) => ({
    name,
    schema: dereferenced(parameters, schema),
    text: texts.get(name) ?? "",
  }));
  // An empty field is an absent key, which is how a missing argument is tried.
  const args = Object.fromEntries(
    fields.filter(({ text }) => text !== "").map(({ name, schema, text }) => [name, typedField(text, schema)]),
  );
  function call(): void {
    const controller = new AbortController();
    const { signal } = controller;
    setRunning(controller);
    setOutcome(null);
    onProgress(null);
    void tryTool(session, tool, notes, args, { signal, onProgress })
      .then(
        (value) => setOutcome({ value }),
        (error: unknown) => setOutcome(signal.aborted ? null : { problem: toProblem(error) }),
      )
      .finally(() => setRunning(null));
  }
  return (
    <Form className="form stack try-tool" onSend={call}>
      {fields.map(({ name, schema, text }) => (
        <Labelled
          key={name}
          label={asList(parameters.required).includes(name) ? `${name} *` : name}
          hint={asText(schema.description)}
        >
          <ArgumentField schema={schema} text={text} onChange={(typed) => setTexts(new Map(texts).set(name, typed))} />
        </Labelled>
      ))}
      <div className="row">
        <button className="button" disabled={running !== null}>
          {t.tools.call}
        </button>
        {running && (
          <button type="button" className="button" onClick={() => running.abort()}>
            {t.run.stop}
          </button>
        )}
        <code className="muted clip">{`${tool.name}(${JSON.stringify(args)})`}</code>
      </div>
      <output>
        {running && progress && <ToolProgress progress={progress} />}
        {outcome?.problem && <ProblemNote problem={outcome.problem} />}
        {outcome?.value && <ResultWell result={outcome.value} />}
      </output>
    </Form>
  );
}
