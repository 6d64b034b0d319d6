import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../../../core/base/problem";
import { filesOf } from "../../../core/lab/lab-files";
import type { FileKey } from "../../../core/lab/manifest";
import type { VariantView } from "../../../core/lab/read-lab";
import { Note, ProblemNote } from "../../../display/ProblemNote";
import { useLabView, useOpenLab, useSession, useSharing } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";

/** What every pane of a variant is given, in either layout. */
export interface PaneProps {
  view: VariantView;
  heading: ReactNode;
  /** Missing on the baseline itself. */
  baseline: VariantView | undefined;
}

interface FrameProps {
  view: VariantView;
  label: string;
  heading: ReactNode;
  /** The manifest's key for the file that is edited here. */
  fileKey?: FileKey;
  controls?: ReactNode;
  problem?: Problem | null;
  children: ReactNode;
}

export function useVariantText(view: VariantView | undefined, key: FileKey): string | undefined {
  const { files } = useOpenLab();
  return view && (files.get(view.spec.files[key] ?? "") ?? "");
}

function Sharing({ view, fileKey }: { view: VariantView; fileKey: FileKey }) {
  const t = useWords();
  const session = useSession();
  const lab = useOpenLab();
  const { variants } = useLabView();
  const { question, changedForAll } = useSharing();
  const [first] = question?.changes ?? [];
  if (
    question?.variant === view.spec.name &&
    (first?.type === "file" ? first.key.replace("message", "prompt") : "tools") === fileKey
  ) {
    return (
      <Note tone="warn">
        <div className="row wrap">
          <span>{t.editors.wasShared(question.sharedWith)}</span>
          <button className="button" onClick={() => session.variants.answer(true)}>
            {t.editors.changeAll}
          </button>
          <button className="button" onClick={() => session.variants.answer(false)}>
            {t.editors.keepCopy(view.spec.name)}
          </button>
        </div>
      </Note>
    );
  }
  const here =
    changedForAll.length === 0 ? [] : filesOf(lab, { ...view.spec, files: { [fileKey]: view.spec.files[fileKey] } });
  const linked = changedForAll.filter((path) => here.includes(path));
  const others = variants.filter(
    (other) => other !== view && linked.some((path) => filesOf(lab, other.spec).includes(path)),
  );
  if (others.length === 0) return null;
  return (
    <Note tone="warn">
      {t.editors.alsoChanges(others.map(({ spec }) => spec.name))}{" "}
      <button
        className="link"
        onClick={() =>
          session.variants.setState({ changedForAll: changedForAll.filter((path) => !linked.includes(path)) })
        }
      >
        {t.editors.stopSharing}
      </button>
    </Note>
  );
}

const ABOUT_THE_FILE = ["recognised", "accepts-everything", "unjudged-keyword", "cut-at-hash"];

export function Pane({ view, label, heading, fileKey, controls, problem, children }: FrameProps) {
  const t = useWords();
  return (
    <section className="card" aria-label={t.editors.of(label, view.spec.name)}>
      <header>
        <h2 className="pane-heading">{heading}</h2>
        {controls}
      </header>
      {children}
      {problem && <ProblemNote problem={problem} />}
      {view.read?.warnings
        .filter(({ code, at }) => ABOUT_THE_FILE.includes(code) && fileKey && at?.file === view.spec.files[fileKey])
        .map((warning, index) => (
          <ProblemNote key={index} problem={warning} tone="warn" />
        ))}
      {fileKey && <Sharing view={view} fileKey={fileKey} />}
    </section>
  );
}

/** What a pane can do beyond its first use. `badge` says that something is set in there. */
export function PaneMenu({ label, badge, children }: { label: string; badge: string | false; children: ReactNode }) {
  const t = useWords();
  const face = badge ? `+ ${badge}` : <Ellipsis size={15} aria-hidden />;
  return (
    <Popover className={badge ? "badge" : "icon-button"} label={t.editors.more(label)} face={face}>
      {children}
    </Popover>
  );
}

/** The pane in which a variant's problem can be fixed. */
export function paneOf({ spec: { files } }: VariantView, problem: Problem | null): FileKey | null {
  if (!problem) return null;
  if (problem.code === "needs-schema" || (problem.code === "exclusive-keys" && problem.keys.includes("grammar")))
    return "schema";
  if (files.describe !== undefined && files.describe === problem.at?.file) return "tools";
  if (files.grammar !== undefined && files.grammar === problem.at?.file) return "schema";
  return (
    (["schema", "tools"] as const).find((key) => files[key] !== undefined && files[key] === problem.at?.file) ??
    "prompt"
  );
}
