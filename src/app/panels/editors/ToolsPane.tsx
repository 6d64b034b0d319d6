import { ChevronRight, Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { attempt } from "../../../core/base/problem";
import { draftOf, type ToolDraft } from "../../../core/edits/tool-drafts";
import { isReworded, offeredAs, overlaidDescription } from "../../../core/lab/describe";
import type { VariantView } from "../../../core/lab/read-lab";
import { toolEntries, type Tool } from "../../../core/lab/tools-file";
import { chatRequest } from "../../../core/run/request";
import { ProblemNote } from "../../../display/ProblemNote";
import { useScreen, useSession, useVariantProblem } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { ToolTokens } from "../../parts/TokenCount";
import type { ToolTab } from "../../state/session/screen";
import { Empty } from "../../ui/controls";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { LintList, useLints } from "./lint";
import { Pane, paneOf, useVariantText, type PaneProps } from "./Pane";

const LeftOut = lazyPart("LeftOut", () => import("./ProvidedTool"));
const PasteButton = lazyPart("PasteButton", () => import("./ProvidedTool"));
const ProvidedControls = lazyPart("ProvidedControls", () => import("./ProvidedTool"));
const ProvidedEditor = lazyPart("ProvidedEditor", () => import("./ProvidedTool"));
const UnlistedServer = lazyPart("UnlistedServer", () => import("./ProvidedTool"));

const ToolEditor = lazyPart("ToolEditor", () => import("./ToolEditor"));
const ToolTabs = lazyPart("ToolTabs", () => import("./ToolEditor"));

const comparable = (tool: ToolDraft | undefined): string => JSON.stringify({ ...tool, scriptFile: "" });

/** Undefined if the file is not a list of tools at all. */
function useToolDrafts(view: VariantView | undefined): ToolDraft[] | undefined {
  const text = useVariantText(view, "tools");
  const file = view?.spec.files.tools ?? "";
  const overlay = useVariantText(view, "describe") ?? "";
  const overlayFile = view?.spec.files.describe ?? "";
  return useMemo(() => {
    const drafts = text === undefined ? undefined : attempt(() => toolEntries(file, text).map(draftOf)).value;
    return drafts?.map((draft) => ({
      ...draft,
      description: overlaidDescription(overlayFile, overlay, draft.name) ?? draft.description,
    }));
  }, [file, text, overlayFile, overlay]);
}

export function useAddTool(view: VariantView): () => void {
  const t = useWords();
  const { variants, screen } = useSession();
  const index = useToolDrafts(view)?.length ?? 0;
  return () => {
    if (variants.change(view.spec.name, { type: "add-tool", name: t.tools.newName }))
      screen.setState({ tool: { index }, toolTab: "setup" });
  };
}

interface SectionProps {
  index: number;
  isOpen: boolean;
  tool: Pick<ToolDraft, "name" | "description">;
  offered: Tool | undefined;
  /** What shows beside the name while the tool is closed. */
  badges: ReactNode;
  controls: ReactNode;
  children: ReactNode;
}

function ToolSection({ index, isOpen, tool, offered, badges, controls, children }: SectionProps) {
  const session = useSession();
  return (
    <section className={isOpen ? "tool open" : "tool"} aria-label={tool.name}>
      <header>
        <button
          className="tool-title"
          aria-expanded={isOpen}
          onClick={() => session.screen.setState({ tool: isOpen ? null : { name: tool.name, index } })}
        >
          <ChevronRight size={13} aria-hidden />
          <code>{offered?.original ? `${tool.name} → ${offered.name}` : tool.name}</code>
          {!isOpen && badges}
          {!isOpen && <span className="muted tool-description">{tool.description}</span>}
        </button>
        {isOpen && controls}
      </header>
      {isOpen && children}
    </section>
  );
}

export function ToolsPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const session = useSession();
  const { name } = view.spec;
  const problem = useVariantProblem(view);
  const tools = useToolDrafts(view);
  const baselineTools = useToolDrafts(baseline);
  const tab = useScreen((state) => state.toolTab);
  const setTab = (toolTab: ToolTab) => session.screen.setState({ toolTab });
  const open = useScreen((state) => state.tool);
  const lints = useLints(view).filter((lint) => "tool" in lint);
  const { provided = [], unlisted = [], variant } = view.read ?? {};
  const offers = variant?.tools ?? [];
  const lintsOf = (tool: string) => lints.filter((lint) => lint.tool === offeredAs(offers, tool)?.name);
  const named = [...(tools ?? []), ...provided].map((tool) => tool.name === open?.name);
  const openAt = open && (named[open.index] || !named.includes(true) ? open.index : named.indexOf(true));
  const count = (tools?.length ?? 0) + provided.length;
  const target = useTarget(view).value;
  const ofTemplate =
    variant &&
    target?.engine
      .warnings(chatRequest(variant, target.model, [], "step"))
      .find(({ code }) => code.startsWith("template-"));
  const differs = <span className="badge pass">{t.tools.differs}</span>;
  const addTool = useAddTool(view);

  const controls = tools && (
    <>
      {count > 0 && <span className="muted optional">{t.tools.count(variant?.tools.length ?? count)}</span>}
      <ToolTokens view={view} />
      {provided.length > 0 && <PasteButton view={view} />}
      {(open !== null || count === 0) && (
        <button className="link" aria-label={t.tools.add} onClick={addTool}>
          <Plus size={13} aria-hidden /> <span className="optional">{t.tools.tool}</span>
        </button>
      )}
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
              isOpen={index === openAt}
              tool={tool}
              offered={offeredAs(offers, tool.name)}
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
          const offered = offeredAs(offers, original.name);
          const describeKey = view.read!.describeKeys.get(original.name)!;
          const props = { variant: name, describeKey, original, offered, tools: offers, tab };
          const badges = (
            <>
              {offered ? isReworded(original, offered) && differs : <span className="badge">{t.servers.hidden}</span>}
              {offered?.runner.kind === "result" && <span className="badge">{t.servers.stoodIn}</span>}
              {original.runner.kind === "mcp" && <span className="badge">{original.runner.server}</span>}
            </>
          );
          return (
            <ToolSection
              key={original.name}
              index={(tools?.length ?? 0) + index}
              isOpen={(tools?.length ?? 0) + index === openAt}
              tool={{ ...(offered ?? original), name: original.name }}
              offered={offered}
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
      {problem?.code === "bare-parameters" && tools && (
        <button
          className="button mend"
          onClick={() =>
            session.variants.change(name, {
              type: "tool-parameters",
              tool: tools.findIndex((tool) => tool.name === problem.tool),
              text: problem.meant,
            })
          }
        >
          {t.tools.mendParameters(problem.tool)}
        </button>
      )}
      {ofTemplate && <ProblemNote problem={ofTemplate} tone="warn" />}
      <LeftOut view={view} />
      <LintList lints={lints} />
    </Pane>
  );
}
