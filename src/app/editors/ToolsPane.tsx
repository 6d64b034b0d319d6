import { ChevronRight, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { sameJson } from "../../core/json";
import { chatRequest } from "../../core/loop/request";
import { ToolTokens } from "../context/counts";
import { useTarget } from "../engine/status";
import { changeVariant } from "../lab/editing";
import { onLabOpened } from "../lab/store";
import { useVariantProblem } from "../lab/view";
import { later } from "../later";
import { Empty } from "../ui/controls";
import { ProblemNote } from "../ui/ProblemNote";
import { useWords } from "../words";
import { LintList, useLints } from "./lint";
import { Pane, paneOf, type PaneProps } from "./Pane";
import { useToolDrafts, type ToolDraft } from "./tool-drafts";
import { ToolEditor, ToolTabs, type ToolTab } from "./ToolEditor";

const ExportRewording = later((rest) => rest.ExportRewording);
const ProvidedControls = later((rest) => rest.ProvidedControls);
const ProvidedEditor = later((rest) => rest.ProvidedEditor);
const UnlistedServer = later((rest) => rest.UnlistedServer);

/** Shared by all variants, so that side by side they show the same part of the same tool. */
const useOpenTool = create<{ index: number | null; tab: ToolTab }>(() => ({ index: 0, tab: "description" }));

onLabOpened(() => useOpenTool.setState(useOpenTool.getInitialState()));

const comparable = (tool: ToolDraft | undefined): string => JSON.stringify({ ...tool, scriptFile: "" });

interface SectionProps {
  index: number;
  tool: Pick<ToolDraft, "name" | "description">;
  /** What shows beside the name while the tool is closed. */
  badges: ReactNode;
  controls: ReactNode;
  children: ReactNode;
}

function ToolSection({ index, tool, badges, controls, children }: SectionProps) {
  const isOpen = useOpenTool((open) => open.index === index);
  return (
    <section className={isOpen ? "tool open" : "tool"} aria-label={tool.name}>
      <header>
        <button
          className="tool-title"
          aria-expanded={isOpen}
          onClick={() => useOpenTool.setState({ index: isOpen ? null : index })}
        >
          <ChevronRight size={13} aria-hidden />
          <code>{tool.name}</code>
          {!isOpen && <span className="muted clip">{tool.description}</span>}
          {!isOpen && badges}
        </button>
        {isOpen && controls}
      </header>
      {isOpen && children}
    </section>
  );
}

const setTab = (tab: ToolTab) => useOpenTool.setState({ tab });

export function ToolsPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name } = view.spec;
  const problem = useVariantProblem(view);
  const tools = useToolDrafts(view);
  const baselineTools = useToolDrafts(baseline);
  const tab = useOpenTool((open) => open.tab);
  const lints = useLints(view).filter((lint) => "tool" in lint);
  const lintsOf = (tool: string) => lints.filter((lint) => lint.tool === tool);
  const { provided = [], unlisted = [], variant } = view.read ?? {};
  const count = (tools?.length ?? 0) + provided.length;
  const stranger = view.read?.warnings.find(({ code }) => code === "describes-unknown" || code === "no-skills");
  const target = useTarget(view.spec.settings).value;
  const ofTemplate =
    variant &&
    target?.engine
      .warnings(chatRequest(variant, target.model, [], "step"))
      .find(({ code }) => code.startsWith("template-"));
  const differs = <span className="badge pass">{t.tools.differs}</span>;

  function addTool(): void {
    if (changeVariant(name, { type: "add-tool" })) useOpenTool.setState({ index: tools?.length ?? 0, tab: "setup" });
  }

  const controls = tools && (
    <>
      {count > 0 && <span className="muted optional">{t.tools.count(variant?.tools.length ?? count)}</span>}
      <ToolTokens view={view} />
      {provided.length > 0 && <ExportRewording view={view} />}
      <button className="link" aria-label={t.tools.add} onClick={addTool}>
        <Plus size={13} aria-hidden /> <span className="optional">{t.tools.tool}</span>
      </button>
    </>
  );
  return (
    <Pane
      view={view}
      label={t.parts.tools}
      heading={heading}
      fileKey="tools"
      controls={controls}
      problem={paneOf(view, problem) === "tools" ? problem : null}
    >
      <div className="scroll tool-list">
        {tools && count + unlisted.length === 0 && <Empty title={t.tools.none}>{t.tools.noneHint}</Empty>}
        {tools?.map((tool, index) => {
          const before = baselineTools?.find((other) => other.name === tool.name);
          return (
            <ToolSection
              key={index}
              index={index}
              tool={tool}
              badges={baselineTools && comparable(before) !== comparable(tool) && differs}
              controls={<ToolTabs tool={tool} tab={tab} onChange={setTab} />}
            >
              <ToolEditor
                view={view}
                lints={lintsOf(tool.name)}
                variant={name}
                index={index}
                tool={tool}
                tab={tab}
                baseline={baselineTools && (before ?? null)}
              />
            </ToolSection>
          );
        })}
        {provided.map((original, index) => {
          const offered = variant?.tools.find((tool) => tool.name === original.name);
          const props = { variant: name, original, offered, tab };
          const badges = (
            <>
              {offered ? (
                !sameJson({ ...offered, runner: null }, { ...original, runner: null }) && differs
              ) : (
                <span className="badge">{t.servers.hidden}</span>
              )}
              {original.runner.kind === "mcp" && <span className="badge">{original.runner.server}</span>}
            </>
          );
          return (
            <ToolSection
              key={original.name}
              index={(tools?.length ?? 0) + index}
              tool={offered ?? original}
              badges={badges}
              controls={<ProvidedControls {...props} onTab={setTab} />}
            >
              <ProvidedEditor {...props} lints={lintsOf(original.name)} />
            </ToolSection>
          );
        })}
        {unlisted.map((server) => (
          <UnlistedServer key={server} server={server} />
        ))}
      </div>
      {ofTemplate && <ProblemNote problem={ofTemplate} tone="warn" />}
      {stranger && <ProblemNote problem={stranger} tone="warn" />}
      <LintList lints={lints} />
    </Pane>
  );
}
