import { jsonText, parseJson, type Json } from "../../../core/base/json";
import type { ToolDraft } from "../../../core/edits/tool-drafts";
import { syntaxErrorOffset } from "../../../core/files/document";
import { offeredAs } from "../../../core/lab/describe";
import { BUILTIN_NAMES } from "../../../core/lab/notes";
import type { VariantView } from "../../../core/lab/read-lab";
import type { WrittenKind } from "../../../core/lab/tools-file";
import type { Lint } from "../../../core/lint/lint";
import { locate } from "../../../core/schema/locate";
import { CodeEditor, type EditorMarker } from "../../parts/CodeEditor";
import { useOpenLab, useScreen, useSession } from "../../parts/session";
import { TryTool } from "../../parts/TryTool";
import type { ToolTab } from "../../state/session/screen";
import { Boundary } from "../../ui/Boundary";
import { Choice, Empty, Labelled } from "../../ui/controls";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { FormOrJson } from "./FormOrJson";
import { markOf } from "./lint";

const ParametersForm = lazyPart("ParametersForm", () => import("./ParametersForm"));

const TABS = ["description", "parameters", "script", "try", "setup"] as const;
const KINDS: WrittenKind[] = ["script", "builtin", "result", "manual"];

const shownTab = (tool: ToolDraft, tab: ToolTab): ToolTab =>
  (tab === "script" && tool.kind !== "script") || (tab === "try" && tool.kind === "manual") ? "setup" : tab;

export function ToolTabs({ tool, tab, onChange }: { tool: ToolDraft; tab: ToolTab; onChange: (tab: ToolTab) => void }) {
  const t = useWords();
  const tabs = TABS.filter((each) => shownTab(tool, each) === each);
  return (
    <>
      {tab === "parameters" && <FormOrJson />}
      <Choice
        label={tool.name}
        value={shownTab(tool, tab)}
        options={tabs.map((each) => [each, t.tools.tabs[each]])}
        onChange={onChange}
      />
    </>
  );
}

interface ToolProps {
  variant: string;
  index: number;
  tool: ToolDraft;
}

function Setup({ variant, index, tool }: ToolProps) {
  const t = useWords();
  const session = useSession();
  const set = (key: string, value: Json | undefined) =>
    session.variants.change(variant, { type: "tool-key", tool: index, key, value });
  return (
    <div className="form stack">
      <Labelled label={t.common.name}>
        <input spellCheck={false} value={tool.name} onChange={({ target }) => set("name", target.value)} />
      </Labelled>
      <Labelled label={t.tools.runsBy}>
        <select
          value={tool.kind}
          onChange={({ target }) =>
            session.variants.change(
              variant,
              { type: "tool-runner", tool: index, kind: KINDS[target.selectedIndex]! },
              tool.kind === "result" && tool.result !== "" ? t.notices.deleted(t.tools.result) : undefined,
            )
          }
        >
          {KINDS.map((kind) => (
            <option key={kind} value={kind}>
              {t.tools.kinds[kind]}
            </option>
          ))}
        </select>
      </Labelled>
      {tool.kind === "builtin" && (
        <Labelled label={t.tools.kinds.builtin} hint={t.tools.builtinHint}>
          <select value={tool.builtin} onChange={({ target }) => set("builtin", target.value)}>
            {BUILTIN_NAMES.map((builtin) => (
              <option key={builtin}>{builtin}</option>
            ))}
          </select>
        </Labelled>
      )}
      {tool.kind === "result" && (
        <Labelled label={t.tools.result}>
          <textarea rows={2} value={tool.result} onChange={({ target }) => set("result", target.value)} />
        </Labelled>
      )}
      <Labelled label={t.tools.confirm}>
        <input
          type="checkbox"
          checked={tool.confirm}
          onChange={({ target }) => set("confirm", target.checked || undefined)}
        />
      </Labelled>
      <div>
        <button
          className="button"
          onClick={() =>
            session.variants.change(variant, { type: "remove-tool", tool: index }, t.notices.deleted(tool.name))
          }
        >
          {t.tools.remove}
        </button>
      </div>
    </div>
  );
}

/** Valid parameters are stored as data and come back formatted, which must not move the cursor. */
const sameData = (typed: string, stored: string): boolean => jsonText(parseJson(typed), 2) === stored;

/** `baseline` is null if the baseline lacks this tool, and missing on the baseline itself. */
export function ToolEditor({
  tab: wanted,
  baseline,
  view,
  lints,
  ...props
}: ToolProps & { view: VariantView; lints: readonly Lint[]; tab: ToolTab; baseline: ToolDraft | null | undefined }) {
  const t = useWords();
  const session = useSession();
  const { files } = useOpenLab();
  const showsJson = useScreen((state) => state.showsJson);
  const { variant, index, tool } = props;
  const tab = shownTab(tool, wanted);
  const offered = offeredAs(view.read?.variant.tools ?? [], tool.name);
  if (tab === "setup") return <Setup {...props} />;
  if (tab === "try") {
    return offered && view.read ? (
      <TryTool tool={offered} notes={view.read.variant.notes} />
    ) : (
      <Empty title={t.tools.cannotTry} />
    );
  }

  const textOf = (draft: ToolDraft | null) =>
    draft === null ? "" : tab === "script" ? (files.get(draft.scriptFile) ?? "") : draft[tab];
  const shared = {
    label: t.editors.of(t.editors.of(t.tools.tabs[tab], tool.name), variant),
    value: textOf(tool),
    baseline: baseline === undefined ? undefined : textOf(baseline),
  };
  if (tab === "script") {
    return (
      <CodeEditor
        key={tab}
        {...shared}
        language="javascript"
        onChange={(text) => session.variants.change(variant, { type: "tool-script", tool: index, text })}
      />
    );
  }
  if (tab === "parameters") {
    const start = parseJson(tool.parameters) === undefined ? syntaxErrorOffset(tool.parameters) : null;
    const linted = lints.flatMap((lint) =>
      lint.part === "parameters" ? markOf(lint, locate(tool.parameters, lint.path), t) : [],
    );
    const marks: EditorMarker[] =
      start === null ? linted : [{ start, end: start + 1, severity: "error", message: t.tools.notJson }];
    const change = (text: string, notice?: string) =>
      session.variants.change(variant, { type: "tool-parameters", tool: index, text }, notice);
    if (!showsJson)
      return (
        <Boundary>
          <ParametersForm text={tool.parameters} onChange={change} />
        </Boundary>
      );
    return (
      <CodeEditor
        key={tab}
        {...shared}
        language="schema"
        marks={marks}
        isSame={sameData}
        onChange={(text) => change(text)}
      />
    );
  }
  const describe = (value: string) =>
    session.variants.change(variant, { type: "tool-key", tool: index, key: "description", value });
  return (
    <CodeEditor
      key={tab}
      {...shared}
      language="plaintext"
      wordingOf={{ variant, tool: offered?.name ?? tool.name }}
      marks={lints
        .filter(({ part }) => part === "description")
        .map((lint) => markOf(lint, { start: 0, end: tool.description.length }, t))}
      placeholder={t.tools.descriptionHint}
      onChange={describe}
    />
  );
}
