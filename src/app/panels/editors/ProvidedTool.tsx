// A tool of a server or of the skills. Its wording is edited in the variant's `describe` file, and never at its source.
import { FileDiff } from "lucide-react";
import { asObject, jsonText, type Json } from "../../../core/base/json";
import { slug } from "../../../core/base/text";
import type { VariantView } from "../../../core/lab/read-lab";
import type { Tool } from "../../../core/lab/tools-file";
import type { Lint } from "../../../core/lint/lint";
import { parameterText, rewording } from "../../../messages/documents/servers";
import { CodeEditor } from "../../parts/CodeEditor";
import { useLife, useSession } from "../../parts/session";
import { TryTool } from "../../parts/TryTool";
import { download } from "../../platform/download";
import type { ToolTab } from "../../state/session/screen";
import type { Session } from "../../state/session/session";
import { Checkbox, Choice, Empty, IconButton, Labelled } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { ProblemNote } from "../../ui/ProblemNote";
import { markOf } from "./lint";

const TABS = ["description", "parameters", "try"] as const;
const shownTab = (tab: ToolTab) => TABS.find((each) => each === tab) ?? "description";

interface ProvidedProps {
  variant: string;
  original: Tool;
  /** Its entry in the `describe` file. */
  describeKey: string;
  /** Missing if it is hidden. */
  offered: Tool | undefined;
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

export function ProvidedEditor({ lints, ...props }: ProvidedProps & { lints: readonly Lint[] }) {
  const t = useWords();
  const session = useSession();
  const { variant, original, offered } = props;
  const tab = shownTab(props.tab);
  if (!offered) return <Empty title={t.servers.isHidden} />;
  if (tab === "try") return <TryTool tool={offered} notes={{}} />;
  if (tab === "parameters") {
    return (
      <div className="form stack try-tool">
        {Object.keys(asObject(original.parameters.properties)).map((name) => (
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
        wordingOf={{ variant, tool: original.name }}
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

export function ExportRewording({ view }: { view: VariantView }) {
  const t = useWords();
  const difference = rewording(view.read?.provided ?? [], view.read?.variant.tools ?? [], t);
  const file = `${slug(view.spec.name) || "variant"}-descriptions.md`;
  return (
    difference && (
      <IconButton
        icon={FileDiff}
        label={t.servers.exportDifference}
        onClick={() => download(file, "text/markdown", difference)}
      />
    )
  );
}
