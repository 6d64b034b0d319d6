import { ChevronRight, Plus } from "lucide-react";
import { create } from "zustand";
import { ToolTokens } from "../context/counts";
import { changeVariant } from "../lab/editing";
import { onLabOpened } from "../lab/store";
import { useVariantProblem } from "../lab/view";
import { Empty } from "../ui/controls";
import { useWords } from "../words";
import { LintList, useLints } from "./lint";
import { Pane, paneOf, type PaneProps } from "./Pane";
import { useToolDrafts, type ToolDraft } from "./tool-drafts";
import { ToolEditor, ToolTabs, type ToolTab } from "./ToolEditor";

/** Shared by all variants, so that side by side they show the same part of the same tool. */
const useOpenTool = create<{ index: number | null; tab: ToolTab }>(() => ({ index: 0, tab: "description" }));

onLabOpened(() => useOpenTool.setState(useOpenTool.getInitialState()));

const comparable = (tool: ToolDraft | undefined): string => JSON.stringify({ ...tool, scriptFile: "" });

export function ToolsPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name } = view.spec;
  const problem = useVariantProblem(view);
  const tools = useToolDrafts(view);
  const baselineTools = useToolDrafts(baseline);
  const open = useOpenTool();
  const lints = useLints(view).filter((lint) => "tool" in lint);

  function addTool(): void {
    if (changeVariant(name, { type: "add-tool" })) useOpenTool.setState({ index: tools?.length ?? 0, tab: "setup" });
  }

  const controls = tools && (
    <>
      {tools.length > 0 && <span className="muted">{t.tools.count(tools.length)}</span>}
      <ToolTokens view={view} />
      <button className="link" aria-label={t.tools.add} onClick={addTool}>
        <Plus size={13} aria-hidden /> {t.tools.tool}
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
        {tools?.length === 0 && <Empty title={t.tools.none}>{t.tools.noneHint}</Empty>}
        {tools?.map((tool, index) => {
          const isOpen = index === open.index;
          const before = baselineTools?.find((other) => other.name === tool.name);
          return (
            <section key={index} className={isOpen ? "tool open" : "tool"} aria-label={tool.name}>
              <header>
                <button
                  className="tool-title"
                  aria-expanded={isOpen}
                  onClick={() => useOpenTool.setState({ index: isOpen ? null : index })}
                >
                  <ChevronRight size={13} aria-hidden />
                  <code>{tool.name}</code>
                  {!isOpen && <span className="muted clip">{tool.description}</span>}
                  {!isOpen && baselineTools && comparable(before) !== comparable(tool) && (
                    <span className="badge pass">{t.tools.differs}</span>
                  )}
                </button>
                {isOpen && <ToolTabs tool={tool} tab={open.tab} onChange={(tab) => useOpenTool.setState({ tab })} />}
              </header>
              {isOpen && (
                <ToolEditor
                  view={view}
                  lints={lints.filter((lint) => lint.tool === tool.name)}
                  variant={name}
                  index={index}
                  tool={tool}
                  tab={open.tab}
                  baseline={baselineTools && (before ?? null)}
                />
              )}
            </section>
          );
        })}
      </div>
      <LintList lints={lints} />
    </Pane>
  );
}
