import type { Json } from "../../../core/base/json";
import { withManifestValue } from "../../../core/edits/edit";
import { changedPaths } from "../../../core/files/merge";
import { EDITABLE } from "../../../core/lab/goal";
import { useExercise, useLabView, useOpenLab, useSession } from "../../parts/session";
import { Checkbox, Labelled, NumberField } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

const FIRST_GOAL = { score: 0.8, edit: ["prompt"] };

export function GoalForm() {
  const t = useWords();
  const { lab, exercise } = useSession();
  const { manifest } = useLabView();
  const { files } = useOpenLab();
  const hasChanged = useExercise(
    ({ asReceived }) => asReceived && !asReceived.isAuthors && changedPaths(asReceived.files, files).length > 0,
  );
  const goal = manifest?.goal;
  const set = (path: string[], value: Json | undefined) =>
    lab.edit((files) => withManifestValue(files, ["goal", ...path], value)) && exercise.startFromNow();
  return (
    <div className="form stack">
      <Checkbox
        label={t.exercise.isExercise}
        checked={Boolean(goal)}
        onChange={(isOn) => set([], isOn ? FIRST_GOAL : undefined)}
      />
      {goal && (
        <>
          {hasChanged && (
            <button className="button" onClick={exercise.startFromNow}>
              {t.exercise.startFromNow}
            </button>
          )}
          <Labelled label={t.exercise.scoreToReach}>
            <NumberField
              min={0}
              max={100}
              value={Math.round(goal.score * 100)}
              onChange={(value) => set(["score"], value! / 100)}
            />
          </Labelled>
          <Labelled label={t.exercise.mostTokens}>
            <NumberField
              min={1}
              placeholder="–"
              value={goal.maxPromptTokens}
              onChange={(value) => set(["maxPromptTokens"], value ?? undefined)}
            />
          </Labelled>
          <Labelled label={t.exercise.starter}>
            <select value={goal.variant ?? ""} onChange={({ target }) => set(["variant"], target.value || undefined)}>
              <option value="">{t.exercise.anyStarter}</option>
              {manifest.variants.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Labelled>
          <fieldset className="editable">
            <legend className="muted">{t.exercise.editable}</legend>
            {EDITABLE.map((part) => (
              <Checkbox
                key={part}
                label={t.exercise.parts[part]}
                checked={goal.edit.includes(part)}
                onChange={(isOn) =>
                  set(
                    ["edit"],
                    EDITABLE.filter((each) => (each === part ? isOn : goal.edit.includes(each))),
                  )
                }
              />
            ))}
          </fieldset>
        </>
      )}
    </div>
  );
}
