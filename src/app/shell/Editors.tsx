import type { ComponentType } from "react";
import type { VariantView } from "../../core/lab/read-lab";
import type { PaneProps } from "../panels/editors/Pane";
import { PromptPane } from "../panels/editors/PromptPane";
import { SchemaPane } from "../panels/editors/SchemaPane";
import { SettingsForm, SettingsPane } from "../panels/editors/SettingsPane";
import { ToolsPane } from "../panels/editors/ToolsPane";
import { AddVariant, VariantMenu } from "../panels/editors/VariantControls";
import { useLabView, useScreen, useSelectedView, useSession, useShownVariants } from "../parts/session";
import { PARTS, prefer, type EditorView, type Part } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { Choice } from "../ui/controls";
import { usePreferences, useWords } from "../ui/page-hooks";
import { Popover } from "../ui/Popover";
import { VariantName } from "../views/badges";
import {
  CasesControls,
  CasesTable,
  FilesEditor,
  NotesEditor,
  ServersView,
  SkillsControls,
  SkillsEditor,
} from "./lazy-panels";
import "../panels/editors/editors.css";

const PANES: Record<Part, ComponentType<PaneProps>> = {
  prompt: PromptPane,
  schema: SchemaPane,
  tools: ToolsPane,
  settings: SettingsPane,
};

const baselineAmong = (variants: VariantView[], view: VariantView) => (view === variants[0] ? undefined : variants[0]);

function Toolbar({ view }: { view: EditorView }) {
  const t = useWords();
  const session = useSession();
  const part = usePreferences((state) => state.part);
  const variants = useShownVariants();
  const selected = useSelectedView();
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
            <button
              aria-pressed={index === selected?.index}
              onClick={() => session.screen.setState({ selected: name })}
            >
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
        <Boundary>
          <CasesControls />
        </Boundary>
      ) : view === "skills" ? (
        <Boundary>
          <SkillsControls />
        </Boundary>
      ) : (
        <span className="muted clip hint">{t.views.hints[view]}</span>
      )}
      <span className="grow" />
      {view === "one" && selected && (
        <Popover className="link" label={t.parts.settings}>
          <SettingsForm view={selected} baseline={baselineAmong(variants, selected)} />
        </Popover>
      )}
      {views("one", "compare")}
      {views("cases", "notes", "skills", "servers", "files")}
    </div>
  );
}

function OneVariant() {
  const t = useWords();
  const variants = useShownVariants();
  const selected = useSelectedView();
  const hidden = useScreen((state) => state.hiddenPanes);
  if (!selected) return null;
  return (["prompt", "schema", "tools"] as const)
    .filter((part) => !hidden.includes(part))
    .map((part) => {
      const PartPane = PANES[part];
      return (
        <PartPane
          key={`${selected.spec.name} ${part}`}
          view={selected}
          baseline={baselineAmong(variants, selected)}
          heading={t.parts[part]}
        />
      );
    });
}

function Compare() {
  const t = useWords();
  const part = usePreferences((state) => state.part);
  const variants = useShownVariants();
  const PartPane = PANES[part];
  return variants.map((view) => {
    const { name } = view.spec;
    const heading = (
      <span className="row">
        <VariantName index={view.index} name={name} />
        {view === variants[0] && <span className="badge optional">{t.variants.baseline}</span>}
        <VariantMenu name={name} />
      </span>
    );
    return <PartPane key={name} view={view} baseline={baselineAmong(variants, view)} heading={heading} />;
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
  const wanted = usePreferences((state) => state.view);
  // Without a manifest there is nothing to show but the files, where it can be mended.
  const view = useLabView().manifest ? wanted : "files";
  const Body = BODIES[view];
  return (
    <section className="half" aria-label={t.views.label}>
      <Toolbar view={view} />
      <div className="columns editors-body">
        <Boundary key={view}>
          <Body />
        </Boundary>
      </div>
    </section>
  );
}
