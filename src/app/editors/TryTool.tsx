import { useState } from "react";
import { callFindings } from "../../core/diagnose/calls";
import { asList, asObject, asText, plain, type JsonObject } from "../../core/json";
import { dereferenced, typedField } from "../../core/lab/columns";
import type { Tool } from "../../core/lab/tools-file";
import { fault } from "../../core/model-text";
import { toProblem, type Attempt } from "../../core/problem";
import { dispatcher, failed, type ToolResult } from "../../core/tools/dispatch";
import type { Notes } from "../../core/tools/notes";
import { Labelled } from "../ui/controls";
import { ProblemNote } from "../ui/ProblemNote";
import { useWords } from "../words";
import { services } from "../workers/services";

/** The same checks and the same dispatch as a model's call gets. */
async function tryTool(tool: Tool, notes: Notes, args: JsonObject): Promise<ToolResult> {
  const findings = await callFindings(
    { id: "", name: tool.name, arguments: JSON.stringify(args) },
    0,
    [tool],
    services.validator,
  );
  if (findings.length > 0) return failed(findings.map(fault).join("; "));
  return dispatcher(notes, services.sandbox, new AbortController().signal)(tool, args);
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
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const [outcome, setOutcome] = useState<Attempt<ToolResult> | "running" | null>(null);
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
    setOutcome("running");
    tryTool(tool, notes, args).then(
      (value) => setOutcome({ value }),
      (error: unknown) => setOutcome({ problem: toProblem(error) }),
    );
  }
  return (
    <form
      className="form stack try-tool"
      onSubmit={(event) => {
        event.preventDefault();
        call();
      }}
    >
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
        <button className="button" disabled={outcome === "running"}>
          {t.tools.call}
        </button>
        <code className="muted clip">{`${tool.name}(${JSON.stringify(args)})`}</code>
      </div>
      <output>
        {outcome !== "running" && outcome?.problem && <ProblemNote problem={outcome.problem} />}
        {outcome !== "running" && outcome?.value && (
          <pre className={outcome.value.ok ? "well" : "well failed"}>
            {outcome.value.text || t.timeline.emptyResult}
          </pre>
        )}
      </output>
    </form>
  );
}
