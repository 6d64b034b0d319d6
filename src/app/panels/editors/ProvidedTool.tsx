// A tool of a server or of the skills. Its wording is edited in the variant's `describe` file, and never at its source.
import { FileCode } from "lucide-react";
import { useState } from "react";
import { asText, jsonText, own, type Json } from "../../../core/base/json";
import { DEFAULT_STAND_IN } from "../../../core/edits/stand-ins";
import { isReworded, offeredAs, propertiesOf } from "../../../core/lab/describe";
import type { VariantView } from "../../../core/lab/read-lab";
import { isToolName, type Tool } from "../../../core/lab/tools-file";
import type { Lint } from "../../../core/lint/lint";
import { ProblemNote } from "../../../display/ProblemNote";
import { CodeEditor } from "../../parts/CodeEditor";
import { useLife, useSession } from "../../parts/session";
import { TryTool } from "../../parts/TryTool";
import type { ToolTab } from "../../state/session/screen";
import type { Session } from "../../state/session/session";
import { Checkbox, Choice, Empty, IconButton, Labelled } from "../../ui/controls";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { markOf } from "./lint";

const PasteDialog = lazyPart("PasteDialog", () => import("./PasteDialog"));

const TABS = ["description", "parameters", "try", "setup"] as const;
const shownTab = (tab: ToolTab) => TABS.find((each) => each === tab) ?? "description";
const parameterText = ({ parameters }: Tool, name: string) =>
  asText(own(own(propertiesOf(parameters), name), "description"));

interface ProvidedProps {
  variant: string;
  original: Tool;
  /** Its entry in the `describe` file. */
  describeKey: string;
  /** Missing if it is hidden. */
  offered: Tool | undefined;
  /** All that the variant offers. */
  tools: readonly Tool[];
  tab: ToolTab;
}

function describe(
  session: Session,
  { variant, describeKey }: ProvidedProps,
  path: string[],
  value: Json,
  asItComes: Json,
): void {
  session.variants.change(variant, {
    type: "describe",
    path: [describeKey, ...path],
    value: value === asItComes ? undefined : value,
  });
}

export function ProvidedControls({ onTab, ...props }: ProvidedProps & { onTab: (tab: ToolTab) => void }) {
  const t = useWords();
  const session = useSession();
  const { original, offered, tab } = props;
  return (
    <span className="row">
      <Checkbox
        label={t.servers.hidden}
        checked={!offered}
        onChange={(isHidden) => describe(session, props, ["hidden"], isHidden, false)}
      />
      <Choice
        label={original.name}
        value={shownTab(tab)}
        options={TABS.map((each) => [each, t.tools.tabs[each]])}
        onChange={onTab}
      />
    </span>
  );
}

function Setup(props: ProvidedProps & { offered: Tool }) {
  const t = useWords();
  const session = useSession();
  const { original, offered, tools } = props;
  // A name that is half typed may be a bad one, which would leave the variant with no tools to show.
  const [draft, setDraft] = useState<string | null>(null);
  const isFree = (name: string) => isToolName(name) && tools.every((tool) => tool === offered || tool.name !== name);
  function rename(typed: string): void {
    setDraft(typed);
    const name = typed || original.name;
    if (isFree(name)) describe(session, props, ["name"], name, original.name);
  }
  const result = offered.runner.kind === "result" ? offered.runner.text : null;
  const setResult = (text: string | null) => describe(session, props, ["result"], text, null);
  return (
    <div className="form stack try-tool">
      <Labelled label={t.common.name}>
        <input
          spellCheck={false}
          value={draft ?? offered.name}
          placeholder={original.name}
          onChange={({ target }) => rename(target.value)}
          onBlur={() => setDraft(null)}
        />
      </Labelled>
      <output className="muted">
        {draft && !isFree(draft) ? t.servers.badName : offered.original && t.servers.keepsName(offered.original)}
      </output>
      {original.runner.kind === "mcp" && (
        <Checkbox
          label={t.servers.standIn}
          checked={result !== null}
          onChange={(isOn) => setResult(isOn ? DEFAULT_STAND_IN : null)}
        />
      )}
      {result !== null && (
        <textarea
          rows={2}
          aria-label={t.tools.result}
          value={result}
          onChange={({ target }) => setResult(target.value)}
        />
      )}
    </div>
  );
}

export function ProvidedEditor({ lints, ...props }: ProvidedProps & { lints: readonly Lint[] }) {
  const t = useWords();
  const session = useSession();
  const { variant, original, offered } = props;
  const tab = shownTab(props.tab);
  if (!offered) return <Empty title={t.servers.isHidden} />;
  if (tab === "setup") return <Setup {...props} offered={offered} />;
  if (tab === "try") return <TryTool tool={offered} notes={{}} />;
  if (tab === "parameters") {
    return (
      <div className="form stack try-tool">
        {Object.keys(propertiesOf(original.parameters)).map((name) => (
          <Labelled key={name} label={name}>
            <textarea
              rows={1}
              value={parameterText(offered, name)}
              onChange={({ target }) =>
                describe(session, props, ["parameters", name], target.value, parameterText(original, name))
              }
            />
          </Labelled>
        ))}
        <details>
          <summary>{t.editors.schema}</summary>
          <pre className="well">{jsonText(offered.parameters, 2)}</pre>
        </details>
      </div>
    );
  }
  const { description } = offered;
  const setDescription = (text: string) => describe(session, props, ["description"], text, original.description);
  return (
    <>
      <CodeEditor
        label={t.editors.of(t.editors.of(t.tools.tabs.description, original.name), variant)}
        language="plaintext"
        wordingOf={{ variant, tool: offered.name }}
        value={description}
        baseline={original.description}
        marks={lints.flatMap((lint) =>
          lint.part === "description" ? markOf(lint, { start: 0, end: description.length }, t) : [],
        )}
        placeholder={t.tools.descriptionHint}
        onChange={setDescription}
      />
      {description !== original.description && (
        <button className="link quiet" onClick={() => setDescription(original.description)}>
          {t.servers.revert}
        </button>
      )}
    </>
  );
}

export function UnlistedServer({ server }: { server: string }) {
  const t = useWords();
  const session = useSession();
  const life = useLife(server);
  const isStarting = life.state === "starting";
  return (
    <div className="form stack">
      <div className="row wrap">
        <span className="muted grow">{t.servers.toolsOf(server)}</span>
        <button className="button" disabled={isStarting} onClick={() => session.servers.restart(server)}>
          {isStarting ? t.servers.states.starting : t.servers.start}
        </button>
      </div>
      {life.state === "failed" && <ProblemNote problem={life.problem} />}
    </div>
  );
}

/** Skills that are not offered, and wording that applies to nothing any more. */
export function LeftOut({ view }: { view: VariantView }) {
  const t = useWords();
  const session = useSession();
  const drop = (path: string[]) =>
    session.variants.change(view.spec.name, { type: "describe", path, value: undefined });
  return view.read?.warnings
    .filter(({ code }) => ["describes-unknown", "no-skills", "skill-left-out", "skill-not-for-models"].includes(code))
    .map((problem, index) => (
      <ProblemNote key={index} problem={problem} tone="warn">
        {problem.code === "describes-unknown" && (
          <button
            className="link"
            onClick={() => drop(problem.tool ? [problem.tool, "parameters", problem.name] : [problem.name])}
          >
            {t.servers.dropWording}
          </button>
        )}
      </ProblemNote>
    ));
}

export function PasteButton({ view }: { view: VariantView }) {
  const t = useWords();
  const [isOpen, setOpen] = useState(false);
  const { provided, variant } = view.read!;
  if (!provided.some((tool) => tool.runner.kind === "mcp" && isReworded(tool, offeredAs(variant.tools, tool.name))))
    return null;
  return (
    <>
      <IconButton icon={FileCode} label={t.servers.paste.title} onClick={() => setOpen(true)} />
      {isOpen && <PasteDialog view={view} onClose={() => setOpen(false)} />}
    </>
  );
}
