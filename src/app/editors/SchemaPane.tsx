import { useMemo } from "react";
import { locateInSchema } from "../../core/validate/locate";
import { changeVariant } from "../lab/editing";
import { useVariantProblem } from "../lab/view";
import { Checkbox, NumberField } from "../ui/controls";
import { useWords } from "../words";
import { CodeEditor, lineSpan, type Mark } from "./CodeEditor";
import { Pane, paneOf, useVariantText, type PaneProps } from "./Pane";
import { useBrokenRules } from "./schema-marks";
import { setSetting } from "./SettingsPane";

export function SchemaPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name, settings, files } = view.spec;
  const text = useVariantText(view, "schema") ?? "";
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "schema" ? anyProblem : null;
  const broken = useBrokenRules((all) => all.get(name));
  const holds = broken?.schemaText === text;
  const marks = useMemo((): Mark[] => {
    const line = problem?.at?.file === files.schema ? problem?.at?.line : undefined;
    if (problem && line) return [{ ...lineSpan(text, line), severity: "error", message: t.problem(problem) }];
    if (!holds) return [];
    return broken.errors.map((error) => ({
      ...locateInSchema(text, error),
      severity: "error",
      message: t.editors.replyBreaks(t.schemaError(error)),
    }));
  }, [problem, files.schema, text, holds, broken, t]);

  const controls = (text.trim() !== "" || settings.constrain || settings.schemaInPrompt) && (
    <>
      <Checkbox
        label={t.settings.inPrompt}
        hint={t.settings.hints.schemaInPrompt}
        checked={settings.schemaInPrompt}
        onChange={(on) => setSetting(name, "schemaInPrompt", on)}
      />
      <Checkbox
        label={t.settings.enforced}
        hint={t.settings.hints.constrain}
        checked={settings.constrain}
        onChange={(on) => setSetting(name, "constrain", on)}
      />
      <label className="checkbox" title={t.settings.hints.repairs}>
        <NumberField
          className="tiny-number"
          min={0}
          value={settings.repairs}
          onChange={(count) => setSetting(name, "repairs", count ?? 0)}
        />
        {t.settings.repairsUnit}
      </label>
    </>
  );
  return (
    <Pane view={view} label={t.parts.schema} heading={heading} fileKey="schema" controls={controls} problem={problem}>
      <CodeEditor
        label={t.editors.of(t.parts.schema, name)}
        language="schema"
        value={text}
        baseline={useVariantText(baseline, "schema")}
        marks={marks}
        reveal={holds ? broken.reveal : null}
        placeholder={t.editors.schemaHint}
        onChange={(typed) => changeVariant(name, { type: "file", key: "schema", text: typed })}
      />
    </Pane>
  );
}
