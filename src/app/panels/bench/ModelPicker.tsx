import { useState } from "react";
import { LIMITS } from "../../../core/base/limits";
import type { ModelChoice } from "../../../core/bench/model-axis";
import { modelName } from "../../../core/engines/engine-info";
import { listedModel } from "../../../core/engines/model-choice";
import { useEngines } from "../../parts/targets";
import { modelsAmong } from "../../state/engines";
import { prefer } from "../../state/preferences";
import { Checkbox } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { ENGINE_MENU } from "../../views/Obstacle";

/** A gateway may list hundreds. */
const MOST_LISTED = 8;

const isSame = (a: ModelChoice, b: ModelChoice): boolean => a.engine === b.engine && a.model === b.model;

export function ModelPicker() {
  const t = useWords();
  const engines = useEngines("all").all;
  const offered = modelsAmong(engines);
  // A model may have been ticked under another of its names.
  const chosen = usePreferences((state) => state.models).map(({ engine, model }) => {
    const info = engines.find(({ name }) => name === engine)?.info;
    return { engine, model: (info && listedModel(info, model)?.name) ?? modelName(model) };
  });
  const [search, setSearch] = useState("");
  const isChosen = (choice: ModelChoice) => chosen.some((other) => isSame(other, choice));
  // One that is gone stays in the list, so that it can be unticked.
  const gone = chosen.filter((choice) => !offered.some((other) => isSame(other, choice)));
  const found = offered.filter(({ model }) => model.toLowerCase().includes(search.toLowerCase())).slice(0, MOST_LISTED);
  const shown = [
    ...offered.filter((choice) => isChosen(choice) || found.includes(choice)),
    ...gone.map((choice) => ({ ...choice, isCloud: false })),
  ];
  function toggle({ engine, model }: ModelChoice, isOn: boolean): void {
    const others = chosen.filter((other) => !isSame(other, { engine, model }));
    prefer({ models: isOn ? [...others, { engine, model }].slice(0, LIMITS.models) : others });
  }
  return (
    <fieldset className="stack model-picker">
      <legend>{t.models.compare}</legend>
      {offered.length > MOST_LISTED && (
        <input
          type="search"
          aria-label={t.models.find}
          placeholder={t.models.find}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {shown.map((choice) => (
        <Checkbox
          key={`${choice.engine} ${choice.model}`}
          label={`${t.engine.modelName(choice.model, choice.isCloud)} · ${choice.engine}`}
          checked={isChosen(choice)}
          onChange={(isOn) => toggle(choice, isOn)}
        />
      ))}
      <p className="muted">{offered.length < 2 ? t.models.needsTwo : t.models.hint(LIMITS.models)}</p>
      <button className="button" popoverTarget={ENGINE_MENU}>
        {t.experiments.connectModel}
      </button>
    </fieldset>
  );
}
