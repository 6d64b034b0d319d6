import { useId, type ReactNode } from "react";
import type { Settings } from "../../../core/lab/manifest";
import { useSession } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import { Labelled, NumberField } from "../../ui/controls";
import { useConnections, useWords } from "../../ui/page-hooks";
import { Pane, type PaneProps } from "./Pane";

const NUMBERS = [
  { key: "temperature", min: 0, step: "any" },
  { key: "seed", min: 0, isOptional: true },
  { key: "maxTokens", min: 1 },
  { key: "maxSteps", min: 1 },
  { key: "repairs", min: 0 },
  { key: "contextSize", min: 1, isOptional: true },
] as const;
const SWITCHES = ["schemaInPrompt", "constrain", "decide", "think", "serverInstructions"] as const;

function ModelField({ name, settings }: { name: string; settings: Settings }) {
  const t = useWords();
  const session = useSession();
  const { all, current } = useEngines([{ lab: settings }]);
  const status = settings.engine === null ? current.value : all.find((each) => each.name === settings.engine);
  const listId = useId();
  return (
    <>
      <input
        list={listId}
        value={settings.model ?? ""}
        placeholder={t.settings.current}
        onChange={({ target }) => session.variants.set(name, "model", target.value.trim() || null)}
      />
      <datalist id={listId}>
        {status?.info?.models.map(({ name: model, isCloud }) => (
          <option key={model} value={model}>
            {t.engine.modelName(model, isCloud)}
          </option>
        ))}
      </datalist>
    </>
  );
}

export function SettingsForm({ view, baseline }: Omit<PaneProps, "heading">) {
  const t = useWords();
  const session = useSession();
  const { name, settings } = view.spec;
  const connections = useConnections((state) => state.connections);
  const engines = new Set([
    ...connections.map((connection) => connection.name),
    ...(settings.engine === null ? [] : [settings.engine]),
  ]);
  const isIdle: Partial<Record<keyof Settings, boolean>> = {
    decide: !settings.constrain && !settings.decide,
    serverInstructions: view.spec.servers.length === 0,
  };
  const row = (key: keyof Settings, control: ReactNode) => (
    <div
      key={key}
      className={baseline && baseline.spec.settings[key] !== settings[key] ? "setting differs" : "setting"}
    >
      <Labelled label={t.settings.names[key]} hint={t.settings.hints[key]}>
        {control}
      </Labelled>
    </div>
  );
  return (
    <div className="form">
      {NUMBERS.map(({ key, min, ...rest }) =>
        row(
          key,
          <NumberField
            min={min}
            step={"step" in rest ? rest.step : 1}
            placeholder={"isOptional" in rest ? t.settings.unset : undefined}
            value={settings[key]}
            onChange={(value) => session.variants.set(name, key, value)}
          />,
        ),
      )}
      {SWITCHES.filter((key) => !isIdle[key]).map((key) =>
        row(
          key,
          <input
            type="checkbox"
            checked={settings[key]}
            onChange={({ target }) => session.variants.set(name, key, target.checked)}
          />,
        ),
      )}
      {row(
        "engine",
        <select
          value={settings.engine ?? ""}
          onChange={({ target }) => session.variants.set(name, "engine", target.value || null)}
        >
          <option value="">{t.settings.current}</option>
          {[...engines].map((engine) => (
            <option key={engine}>{engine}</option>
          ))}
        </select>,
      )}
      {row("model", <ModelField name={name} settings={settings} />)}
    </div>
  );
}

export function SettingsPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  return (
    <Pane view={view} label={t.parts.settings} heading={heading}>
      <div className="scroll">
        <SettingsForm view={view} baseline={baseline} />
      </div>
    </Pane>
  );
}
