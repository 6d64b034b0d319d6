import "./editors.css";
import type { ComponentType } from "react";
import { useLab, useOpenLab } from "../lab/store";
import { useLabView, useSelectedView, useShownVariants, type VariantView } from "../lab/view";
import { later } from "../later";
import { PARTS, type EditorView, type Part } from "../panels";
import { prefer, usePreferences } from "../preferences";
import { usePresent } from "../present/view";
import { VariantName } from "../ui/badges";
import { Boundary } from "../ui/Boundary";
import { Choice } from "../ui/controls";
import { Popover } from "../ui/Popover";
import { useWords } from "../words";
import type { PaneProps } from "./Pane";
import { PromptPane } from "./PromptPane";
import { SchemaPane } from "./SchemaPane";
import { ToolsPane } from "./ToolsPane";
import { AddVariant, VariantMenu } from "./VariantControls";

const CasesControls = later((rest) => rest.CasesControls);
const CasesTable = later((rest) => rest.CasesTable);
const FilesEditor = later((rest) => rest.FilesEditor);
const NotesEditor = later((rest) => rest.NotesEditor);
const SkillsControls = later((rest) => rest.SkillsControls);
const SkillsEditor = later((rest) => rest.SkillsEditor);
const SettingsForm = later((rest) => rest.SettingsForm);
const SettingsPane = later((rest) => rest.SettingsPane);
const ServersView = later((rest) => rest.ServersView);

const PANES: Record<Part, ComponentType<PaneProps>> = {
  prompt: PromptPane,
  schema: SchemaPane,
  tools: ToolsPane,
  settings: SettingsPane,
};

function useVariants(): {
  variants: VariantView[];
  selected: VariantView | undefined;
  baselineFor: (view: VariantView) => VariantView | undefined;
} {
  const { variants } = useLabView();
  return {
    variants: useShownVariants(),
    selected: useSelectedView(),
    baselineFor: (view) => (view.index === 0 ? undefined : variants[0]),
  };
}

function Toolbar({ view }: { view: EditorView }) {
  const t = useWords();
  const part = usePreferences((state) => state.part);
  const { variants, selected, baselineFor } = useVariants();
  const views = (...names: EditorView[]) => (
    <Choice
      label={t.views.label}
      value={view}
      options={names.map((name) => [name, t.views[name]])}
      onChange={(name) => prefer({ view: name })}
    />
  );
  return (
    <div className="editors-bar">
      {view === "one" &&
        variants.map(({ spec: { name }, index, problem }) => (
          <span key={name} className={index === selected?.index ? "variant-chip selected" : "variant-chip"}>
            <button aria-pressed={index === selected?.index} onClick={() => useLab.setState({ selected: name })}>
              <VariantName index={index} name={name} />
              {problem && <span className="badge invalid">!</span>}
            </button>
            {index === selected?.index && <VariantMenu name={name} />}
          </span>
        ))}
      {view === "compare" && (
        <Choice
          label={t.views.compare}
          value={part}
          options={PARTS.map((name) => [name, t.parts[name]])}
          onChange={(name) => prefer({ part: name })}
        />
      )}
      {selected && (view === "one" || view === "compare") ? (
        <AddVariant from={selected.spec.name} />
      ) : view === "cases" ? (
        <CasesControls />
      ) : view === "skills" ? (
        <SkillsControls />
      ) : (
        <span className="muted clip hint">{t.views.hints[view]}</span>
      )}
      <span className="grow" />
      {view === "one" && selected && (
        <Popover className="link" label={t.parts.settings}>
          <SettingsForm view={selected} baseline={baselineFor(selected)} />
        </Popover>
      )}
      {views("one", "compare")}
      {views("cases", "notes", "skills", "servers", "files")}
    </div>
  );
}

function OneVariant() {
  const t = useWords();
  const { selected, baselineFor } = useVariants();
  const hidden = usePresent((state) => state.hiddenPanes);
  if (!selected) return null;
  return (["prompt", "schema", "tools"] as const)
    .filter((part) => !hidden.includes(part))
    .map((part) => {
      const PartPane = PANES[part];
      return (
        <PartPane
          key={`${selected.spec.name} ${part}`}
          view={selected}
          baseline={baselineFor(selected)}
          heading={t.parts[part]}
        />
      );
    });
}

function Compare() {
  const t = useWords();
  const part = usePreferences((state) => state.part);
  const { variants, baselineFor } = useVariants();
  const PartPane = PANES[part];
  return variants.map((view) => {
    const { name } = view.spec;
    const heading = (
      <span className="row">
        <VariantName index={view.index} name={name} />
        {view.index === 0 && <span className="badge optional">{t.variants.baseline}</span>}
        <VariantMenu name={name} />
      </span>
    );
    return <PartPane key={name} view={view} baseline={baselineFor(view)} heading={heading} />;
  });
}

const BODIES: Record<EditorView, ComponentType> = {
  one: OneVariant,
  compare: Compare,
  cases: CasesTable,
  notes: NotesEditor,
  skills: SkillsEditor,
  servers: ServersView,
  files: FilesEditor,
};

export function Editors() {
  const t = useWords();
  const { id } = useOpenLab();
  const wanted = usePreferences((state) => state.view);
  // Without a manifest there is nothing to show but the files, where it can be mended.
  const view = useLabView().manifest ? wanted : "files";
  const Body = BODIES[view];
  return (
    <section className="half" aria-label={t.views.label}>
      <Toolbar view={view} />
      <div className="columns editors-body">
        <Boundary key={`${id} ${view}`}>
          <Body />
        </Boundary>
      </div>
    </section>
  );
}
