// What holds for every case: the kind of answer, shared checks, ways to compare, the judge and the variables.
import { ANSWER_KINDS, fitsKind } from "../../../core/answers/kinds";
import { asNumber, asObject, own, plain, type Json, type JsonObject } from "../../../core/base/json";
import { keysOfCase, kindsAmong } from "../../../core/cases/answer-column";
import { typesOf } from "../../../core/cases/columns";
import { needsJudge } from "../../../core/cases/task";
import { anyItem } from "../../../core/checks/json-paths";
import { filledChecks } from "../../../core/edits/case-draft";
import { withManifestValue } from "../../../core/edits/edit";
import { withVariables } from "../../../core/edits/edit-variables";
import { comparablePaths } from "../../../core/lab/check-lab";
import { writtenManifest, type LabFiles } from "../../../core/lab/lab-files";
import type { Wanted } from "../../../core/lab/manifest";
import { ChecksForm } from "../../parts/forms/ChecksForm";
import { useDraft } from "../../parts/forms/draft";
import { Entry, withMember } from "../../parts/forms/entries";
import { useLabView, useOpenLab, useSession } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import { modelsAmong } from "../../state/engines";
import { Checkbox, NumberField } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Sheet } from "./Sheet";

const orNothing = (object: JsonObject) => (Object.keys(object).length > 0 ? object : undefined);

/** A top-level key of the manifest, as a form holds it. `stored` leaves out what is not filled in. */
function useManifestObject(key: string, stored: (draft: JsonObject) => JsonObject) {
  const { lab } = useSession();
  const read = (files: LabFiles) => asObject(own(writtenManifest(files), key));
  return useDraft(read(useOpenLab()), (draft) => {
    lab.edit((files) => withManifestValue(files, [key], orNothing(stored(draft))));
    return read(lab.now());
  });
}

function RuleForm({ path, rule, onChange }: { path: string; rule: JsonObject; onChange: (rule: JsonObject) => void }) {
  const t = useWords();
  const types = typesOf(useLabView().cases.paths.get(anyItem(path)) ?? {});
  const suits = (key: string, ...kinds: string[]) =>
    key in rule || types.length === 0 || types.some((type) => kinds.includes(plain(type)));
  const set = (key: string, value: Json | undefined) => onChange(withMember(rule, key, value));
  return (
    <fieldset className="row wrap rule" aria-label={path}>
      {suits("tolerance", "number", "integer", "object") && (
        <label className="checkbox">
          {t.forms.within}
          <NumberField
            min={0}
            step="any"
            placeholder="0"
            value={asNumber(rule.tolerance)}
            onChange={(value) => set("tolerance", value || undefined)}
          />
        </label>
      )}
      {suits("text", "string", "object", "array") && (
        <Checkbox
          label={t.forms.looseText}
          hint={t.forms.looseTextHint}
          checked={rule.text === "loose"}
          onChange={(isOn) => set("text", isOn ? "loose" : undefined)}
        />
      )}
      {suits("order", "array") && (
        <Checkbox
          label={t.forms.anyOrder}
          checked={rule.order === "any"}
          onChange={(isOn) => set("order", isOn ? "any" : undefined)}
        />
      )}
    </fieldset>
  );
}

function CompareForm() {
  const t = useWords();
  const [rules, change] = useManifestObject("compare", (draft) =>
    Object.fromEntries(Object.entries(draft).filter(([, rule]) => orNothing(asObject(rule)))),
  );
  const free = comparablePaths(useLabView()).filter((path) => own(rules, path) === undefined);
  if (free.length + Object.keys(rules).length === 0) return null;
  return (
    <div className="entry-list">
      <h3>{t.forms.compare}</h3>
      {Object.entries(rules).map(([path, rule]) => (
        <Entry key={path} name={path} onRemove={() => change(withMember(rules, path, undefined))}>
          <RuleForm path={path} rule={asObject(rule)} onChange={(next) => change({ ...rules, [path]: next })} />
        </Entry>
      ))}
      <select
        className="new-name"
        aria-label={t.forms.addRule}
        value=""
        onChange={({ target }) => change({ ...rules, [target.value]: {} })}
      >
        <option value="">{`+ ${t.forms.addRule}`}</option>
        {free.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
    </div>
  );
}

/** What kind of answer the cases have, and so how a reply is read. */
function AnswersForm() {
  const t = useWords();
  const { cases } = useLabView().cases;
  const [set, change] = useManifestObject("answers", filledChecks);
  const kinds = kindsAmong(cases);
  const keys = [...new Set(cases.flatMap(keysOfCase).flat())];
  if (kinds.length === 0 && Object.keys(set).length === 0) return null;
  const labels = cases[0]?.answers?.labels ?? [];
  return (
    <div className="entry-list">
      <Entry name={t.answers.title}>
        <select
          aria-label={t.answers.title}
          value={plain(set.kind ?? "")}
          onChange={({ target: { value: kind } }) => change(kind === "label" ? { ...set, kind } : { kind })}
        >
          <option value="">{t.answers.automatic}</option>
          {ANSWER_KINDS.map((kind) => (
            <option key={kind} value={kind} disabled={!keys.every((key) => fitsKind(key, kind))}>
              {t.answers.kinds[kind]}
            </option>
          ))}
        </select>
      </Entry>
      {kinds.map((kind) => (
        <p key={kind} className="muted">
          {t.answers.rules[kind]} {kind === "label" && t.answers.labels(labels)}
        </p>
      ))}
    </div>
  );
}

function JudgeChoice({ judge }: { judge: Wanted }) {
  const t = useWords();
  const { lab } = useSession();
  const models = modelsAmong(useEngines("all").all);
  const choices = [
    ...new Map(
      [{ engine: null, model: null }, ...models, judge].map(({ engine, model }) => [
        `${engine} ${model}`,
        { engine, model },
      ]),
    ).values(),
  ];
  function choose({ engine, model }: Wanted): void {
    // A lab that names no connection works for whoever opens it.
    const isElsewhere = models.some((other) => other.engine !== engine);
    lab.edit((files) =>
      withManifestValue(
        files,
        ["judge"],
        orNothing({ ...(isElsewhere && engine !== null && { engine }), ...(model !== null && { model }) }),
      ),
    );
  }
  const isCurrent = ({ engine, model }: Wanted) => model === judge.model && (judge.engine ?? engine) === engine;
  return (
    <Entry name={t.scoring.judge}>
      <select
        aria-label={t.scoring.judge}
        value={choices.findIndex(isCurrent)}
        onChange={({ target }) => choose(choices[target.selectedIndex]!)}
      >
        {choices.map(({ engine, model }, index) => (
          <option key={index} value={index}>
            {[model ?? t.forms.currentModel, engine].filter(Boolean).join(" · ")}
          </option>
        ))}
      </select>
    </Entry>
  );
}

export function ScoringSheet() {
  const t = useWords();
  const { lab } = useSession();
  const {
    manifest,
    cases: { cases, variables },
  } = useLabView();
  const [checks, change] = useManifestObject("checks", filledChecks);
  const undeclare = (name: string) =>
    lab.remove(name, (files) =>
      withVariables(
        files,
        variables.filter((other) => other !== name),
      ),
    );
  return (
    <Sheet isLocked={manifest?.lockCases ?? false} title={t.cases.everyCase}>
      <AnswersForm />
      <p className="muted">{t.forms.sharedChecks}</p>
      <ChecksForm expect={checks} onChange={change} />
      {manifest && ("rubric" in checks || cases.some(needsJudge)) && (
        <div className="entry-list">
          <JudgeChoice judge={manifest.judge} />
        </div>
      )}
      <CompareForm />
      {variables.length > 0 && <h3>{t.forms.variables}</h3>}
      {variables.map((name) => (
        <Entry key={name} name={`{{${name}}}`} onRemove={() => undeclare(name)}>
          {null}
        </Entry>
      ))}
    </Sheet>
  );
}
