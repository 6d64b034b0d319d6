import { ChevronRight } from "lucide-react";
import type { ComponentType } from "react";
import type { VariantView } from "../../core/lab/read-lab";
import { AddPart, usePartsOf } from "../panels/editors/AddPart";
import type { PaneProps } from "../panels/editors/Pane";
import { PromptPane } from "../panels/editors/PromptPane";
import { ToolsPane } from "../panels/editors/ToolsPane";
import { AddVariant, VariantChip, VariantChips } from "../panels/editors/VariantControls";
import { useLabView, useScreen, useSelectedView, useShownVariants } from "../parts/session";
import { PARTS, prefer, type EditorView, type Part } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { Choice } from "../ui/controls";
import { usePreferences, useWords } from "../ui/page-hooks";
import {
  CasesControls,
  CasesTable,
  FilesEditor,
  NotesEditor,
  SchemaPane,
  ServersView,
  SettingsPane,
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

const LAB_VIEWS: EditorView[] = ["cases", "notes", "skills", "servers", "files"];

function Toolbar({ view }: { view: EditorView }) {
  const t = useWords();
  const part = usePreferences((state) => state.part);
  const selected = useSelectedView();
  const views = (names: EditorView[]) => (
    <Choice
      label={t.views.label}
      value={view}
      options={names.map((name) => [name, t.views[name]])}
      onChange={(name) => prefer({ view: name })}
    />
  );
  return (
    <div className="editors-bar">
      {selected && (view === "one" || view === "wide") && <VariantChips selected={selected} />}
      {view === "compare" && (
        <Choice
          label={t.views.compare}
          value={part}
          options={PARTS.map((name) => [name, t.parts[name]])}
          onChange={(name) => prefer({ part: name })}
        />
      )}
      {selected && !LAB_VIEWS.includes(view) ? (
        view === "compare" && <AddVariant from={selected} />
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
      {selected && view === "wide" && <AddPart view={selected} />}
      <span className="grow" />
      {view === "one" ? (
        <button className="link widen" title={t.views.hints.compare} onClick={() => prefer({ view: "compare" })}>
          {t.views.compare}
        </button>
      ) : (
        <>
          {views(["one", "wide", "compare"])}
          {views(LAB_VIEWS)}
        </>
      )}
    </div>
  );
}

function OneVariant() {
  const t = useWords();
  const variants = useShownVariants();
  const selected = useSelectedView();
  const hidden = useScreen((state) => state.hiddenPanes);
  const parts = usePartsOf(selected);
  if (!selected) return null;
  return parts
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
        <VariantChip view={view} />
        {view === variants[0] && <span className="badge optional">{t.variants.baseline}</span>}
      </span>
    );
    return <PartPane key={name} view={view} baseline={baselineAmong(variants, view)} heading={heading} />;
  });
}

const BODIES: Record<EditorView, ComponentType> = {
  one: OneVariant,
  wide: OneVariant,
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
  const selected = useSelectedView();
  const Body = BODIES[view];
  return (
    <section className="half" aria-label={t.views.label}>
      <Toolbar view={view} />
      <div className={view === "one" ? "stack editors-body" : "columns editors-body"}>
        <Boundary key={view}>
          <Body />
        </Boundary>
      </div>
      {view === "one" && selected && (
        <div className="row editors-foot">
          <AddPart view={selected} />
          <span className="grow" />
          <button className="link" onClick={() => prefer({ view: "cases" })}>
            {t.views.rest} <ChevronRight size={13} aria-hidden />
          </button>
        </div>
      )}
    </section>
  );
}
