import { ChevronDown } from "lucide-react";
import { useMemo, useState } from "react";
import { schemaRequest } from "../../../core/base/model-text";
import { choicesIn } from "../../../core/engines/decide";
import { DIALECTS } from "../../../core/engines/dialects";
import type { Settings } from "../../../core/lab/manifest";
import { withPlainPatterns } from "../../../core/schema/engine-safety";
import { locateInSchema } from "../../../core/schema/locate";
import { Note } from "../../../display/ProblemNote";
import { CodeEditor, problemMarks, type EditorMarker } from "../../parts/CodeEditor";
import { useScreen, useSession, useVariantProblem } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { TextTokens } from "../../parts/TokenCount";
import { Boundary } from "../../ui/Boundary";
import { Checkbox, NumberField } from "../../ui/controls";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { LintList, markOf, useLints } from "./lint";
import { Pane, PaneMenu, paneOf, useVariantText, type PaneProps } from "./Pane";

const DraftSchemaDialog = lazyPart("DraftSchemaDialog", () => import("./DraftSchemaDialog"));

function Switches({ name, settings, hasOnlyChoices }: { name: string; settings: Settings; hasOnlyChoices: boolean }) {
  const t = useWords();
  const session = useSession();
  const { hints } = t.settings;
  return (
    <div className="form stack">
      <Checkbox
        label={t.settings.names.schemaInPrompt}
        hint={hints.schemaInPrompt}
        checked={settings.schemaInPrompt}
        onChange={(on) => session.variants.set(name, "schemaInPrompt", on)}
      />
      <Checkbox
        label={t.settings.names.constrain}
        hint={hints.constrain}
        checked={settings.constrain}
        onChange={(on) => session.variants.set(name, "constrain", on)}
      />
      {(settings.decide || (settings.constrain && hasOnlyChoices)) && (
        <Checkbox
          label={t.settings.names.decide}
          hint={hints.decide}
          checked={settings.decide}
          onChange={(on) => session.variants.set(name, "decide", on)}
        />
      )}
      <label className="checkbox" title={hints.repairs}>
        <NumberField
          className="tiny-number"
          min={0}
          value={settings.repairs}
          onChange={(count) => session.variants.set(name, "repairs", count ?? 0)}
        />
        {t.settings.repairsUnit}
      </label>
    </div>
  );
}

export function SchemaPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const session = useSession();
  const { name, settings, files } = view.spec;
  const hasGrammar = useVariantText(view, "grammar")?.trim() !== "";
  const [key, setKey] = useState<"schema" | "grammar">(hasGrammar && files.schema === undefined ? "grammar" : "schema");
  const [isDrafting, setDrafting] = useState(false);
  const isSchema = key === "schema";
  const text = useVariantText(view, key) ?? "";
  const engine = useTarget(view).value?.engine;
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "schema" ? anyProblem : null;
  const lints = useLints(view);
  const lastBroken = useScreen(({ brokenRules }) => brokenRules.get(name));
  const broken = isSchema && lastBroken?.schemaText === text ? lastBroken : undefined;
  const marks = useMemo(
    (): EditorMarker[] => [
      ...problemMarks(problem, files[key], text, t),
      ...lints.flatMap((lint) => (lint.part === "schema" && key === "schema" ? markOf(lint, lint.span, t) : [])),
      ...(broken?.errors ?? []).map((error): EditorMarker => ({
        ...locateInSchema(text, error),
        severity: "error",
        message: t.editors.replyBreaks(t.schemaError(error)),
      })),
    ],
    [problem, files, key, text, lints, broken, t],
  );

  const schema = view.read?.variant.schema;
  const hasEquivalent = lints.some(({ problem: found }) => "instead" in found && found.instead !== null);
  const isInUse = isSchema && (text.trim() !== "" || settings.constrain || settings.schemaInPrompt);
  const effect = t.editors.schemaEffect(settings.schemaInPrompt, settings.constrain, settings.repairs);
  const ways = (
    <>
      <MenuItem onClick={() => setKey(isSchema ? "grammar" : "schema")}>
        {isSchema ? t.editors.toGrammar : t.editors.toSchema}
      </MenuItem>
      {isSchema && <MenuItem onClick={() => setDrafting(true)}>{t.draft.title}</MenuItem>}
    </>
  );
  const controls = (
    <>
      {(!isSchema || (hasGrammar && isInUse)) && <span className="badge">{t.editors.grammar}</span>}
      {isSchema && schema && settings.schemaInPrompt && (
        <TextTokens view={view} text={schemaRequest(schema, view.spec.language)} />
      )}
      {!isInUse && (
        <PaneMenu label={t.editors.of(t.parts.schema, name)} badge={isSchema && hasGrammar && t.editors.grammar}>
          {ways}
        </PaneMenu>
      )}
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
        placeholder={isSchema ? t.editors.schemaHint : t.editors.grammarHint}
        onChange={(typed) => session.variants.change(name, { type: "file", key, text: typed })}
      />
      {isInUse && (
        <Popover
          className="schema-effect"
          label={effect}
          face={
            <>
              {effect} <ChevronDown size={13} aria-hidden />
            </>
          }
        >
          <Switches name={name} settings={settings} hasOnlyChoices={Boolean(schema && choicesIn(schema))} />
          <hr />
          {ways}
        </Popover>
      )}
      {isSchema && schema && hasEquivalent && (
        <Note tone="warn">
          {t.editors.riskyPatterns}{" "}
          <button
            className="link"
            onClick={() => session.variants.change(name, { type: "file", key, text: withPlainPatterns(text, schema) })}
          >
            {t.editors.plainPatterns}
          </button>
        </Note>
      )}
      <LintList lints={lints.filter(({ part }) => part === "schema")} />
      {(hasGrammar || !isSchema) && engine && !DIALECTS[engine.api].takesGrammar && (
        <Note tone="warn">{t.editors.noGrammars(engine.label)}</Note>
      )}
      <Boundary>{isDrafting && <DraftSchemaDialog variant={name} onClose={() => setDrafting(false)} />}</Boundary>
    </Pane>
  );
}
