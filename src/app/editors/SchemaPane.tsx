import { useMemo, useState } from "react";
import type { Settings } from "../../core/lab/manifest";
import { schemaRequest } from "../../core/model-text";
import { withPlainPatterns } from "../../core/validate/engine-safety";
import { locateInSchema } from "../../core/validate/locate";
import { TextTokens } from "../context/counts";
import { useTarget } from "../engine/status";
import { changeVariant, setSetting } from "../lab/editing";
import { useVariantProblem } from "../lab/view";
import { later } from "../later";
import { Checkbox, NumberField } from "../ui/controls";
import { MenuItem } from "../ui/Popover";
import { Note } from "../ui/ProblemNote";
import { useWords } from "../words";
import { CodeEditor, problemMarks, type Mark } from "./CodeEditor";
import { LintList, markOf, useLints } from "./lint";
import { Pane, PaneMenu, paneOf, useVariantText, type PaneProps } from "./Pane";
import { useBrokenRules } from "./schema-marks";

const DraftSchemaDialog = later((rest) => rest.DraftSchemaDialog);

function Switches({ name, settings }: { name: string; settings: Settings }) {
  const t = useWords();
  const { hints } = t.settings;
  return (
    <div className="switches">
      <Checkbox
        label={t.settings.inPrompt}
        hint={hints.schemaInPrompt}
        checked={settings.schemaInPrompt}
        onChange={(on) => setSetting(name, "schemaInPrompt", on)}
      />
      <Checkbox
        label={t.settings.enforced}
        hint={hints.constrain}
        checked={settings.constrain}
        onChange={(on) => setSetting(name, "constrain", on)}
      />
      <label className="checkbox" title={hints.repairs}>
        <NumberField
          className="tiny-number"
          min={0}
          value={settings.repairs}
          onChange={(count) => setSetting(name, "repairs", count ?? 0)}
        />
        {t.settings.repairsUnit}
      </label>
    </div>
  );
}

export function SchemaPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name, settings, files } = view.spec;
  const hasGrammar = useVariantText(view, "grammar")?.trim() !== "";
  const [key, setKey] = useState<"schema" | "grammar">(hasGrammar && files.schema === undefined ? "grammar" : "schema");
  const [isDrafting, setDrafting] = useState(false);
  const isSchema = key === "schema";
  const text = useVariantText(view, key) ?? "";
  const engine = useTarget(settings).value?.engine;
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "schema" ? anyProblem : null;
  const lints = useLints(view);
  const lastBroken = useBrokenRules((all) => all.get(name));
  const broken = isSchema && lastBroken?.schemaText === text ? lastBroken : undefined;
  const marks = useMemo(
    (): Mark[] => [
      ...problemMarks(problem, files[key], text, t),
      ...lints.flatMap((lint) => (lint.part === "schema" && key === "schema" ? markOf(lint, lint.span, t) : [])),
      ...(broken?.errors ?? []).map((error): Mark => ({
        ...locateInSchema(text, error),
        severity: "error",
        message: t.editors.replyBreaks(t.schemaError(error)),
      })),
    ],
    [problem, files, key, text, lints, broken, t],
  );

  const schema = view.read?.variant.schema;
  const hasEquivalent = lints.some(({ problem: found }) => "instead" in found && found.instead !== null);
  const controls = (
    <>
      {!isSchema && <span className="badge">{t.editors.grammar}</span>}
      {isSchema && schema && settings.schemaInPrompt && <TextTokens view={view} text={schemaRequest(schema)} />}
      <PaneMenu label={t.editors.of(t.parts.schema, name)} badge={isSchema && hasGrammar && t.editors.grammar}>
        <MenuItem onClick={() => setKey(isSchema ? "grammar" : "schema")}>
          {isSchema ? t.editors.toGrammar : t.editors.toSchema}
        </MenuItem>
        {isSchema && <MenuItem onClick={() => setDrafting(true)}>{t.draft.title}</MenuItem>}
      </PaneMenu>
    </>
  );
  return (
    <Pane view={view} label={t.parts.schema} heading={heading} fileKey={key} controls={controls} problem={problem}>
      <CodeEditor
        key={key}
        label={t.editors.of(isSchema ? t.parts.schema : t.editors.grammar, name)}
        language={isSchema ? "schema" : "gbnf"}
        value={text}
        baseline={useVariantText(baseline, key)}
        marks={marks}
        reveal={broken?.reveal}
        placeholder={isSchema ? t.editors.schemaHint : 'root ::= "yes" | "no"'}
        onChange={(typed) => changeVariant(name, { type: "file", key, text: typed })}
      />
      {isSchema && (text.trim() !== "" || settings.constrain || settings.schemaInPrompt) && (
        <Switches name={name} settings={settings} />
      )}
      {isSchema && schema && hasEquivalent && (
        <Note tone="warn">
          {t.editors.riskyPatterns}{" "}
          <button
            className="link"
            onClick={() => changeVariant(name, { type: "file", key, text: withPlainPatterns(text, schema) })}
          >
            {t.editors.plainPatterns}
          </button>
        </Note>
      )}
      <LintList lints={lints.filter(({ part }) => part === "schema")} />
      {(hasGrammar || !isSchema) && engine && engine.api !== "llama" && (
        <Note tone="warn">{t.editors.noGrammars(engine.label)}</Note>
      )}
      {isDrafting && <DraftSchemaDialog variant={name} onClose={() => setDrafting(false)} />}
    </Pane>
  );
}
