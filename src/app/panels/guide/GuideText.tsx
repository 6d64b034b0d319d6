import Markdown, { type Components, type ExtraProps } from "react-markdown";
import { createContext, useContext, useMemo, type ComponentProps } from "react";
import { editsIn } from "../../../core/lab/guide-edits";
import { useSession } from "../../parts/session";
import { reported } from "../../state/library/importing";
import { openLog } from "../../state/library/watching";
import { EDITOR_VIEWS, PARTS, prefer, RESULTS_TABS } from "../../state/preferences";
import type { Session } from "../../state/session/session";
import { useWords } from "../../ui/page-hooks";
import { Figure } from "./Figure";
import { ProposedEdit } from "./ProposedEdit";

/**
 * `#view=compare&part=prompt&tab=bench&variant=NAME&file=PATH`: a link only shows things, and runs nothing. With
 * `tab=program`, the file is a log.
 */
function follow({ screen, lab }: Session, href: string): void {
  const wanted = new URLSearchParams(href.slice(1));
  const [view, part, tab] = [
    EDITOR_VIEWS.find((each) => each === wanted.get("view")),
    PARTS.find((each) => each === wanted.get("part")),
    RESULTS_TABS.find((each) => each === wanted.get("tab")),
  ];
  const [variant, file] = [wanted.get("variant"), wanted.get("file")];
  const log = tab === "program" ? lab.now().files.get(file ?? "") : undefined;
  if (log !== undefined) return void reported(openLog(file!, log, false));
  if (variant !== null) screen.setState({ selected: variant });
  if (file !== null) screen.setState({ file });
  const implied = file !== null ? "files" : part ? "compare" : variant !== null ? "one" : undefined;
  const shown = view ?? implied;
  prefer({ ...(shown && { view: shown }), ...(part && { part }), ...(tab && { tab }) });
}

function Link({ href = "", children }: ComponentProps<"a">) {
  const session = useSession();
  return href.startsWith("#") ? (
    <a
      href={href}
      onClick={(event) => {
        event.preventDefault();
        follow(session, href);
      }}
    >
      {children}
    </a>
  ) : (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const Source = createContext({ text: "", hidesEdits: false });

function Block({ node, children }: ComponentProps<"pre"> & ExtraProps) {
  const t = useWords();
  const { text, hidesEdits } = useContext(Source);
  const [edit] = editsIn(text.slice(node?.position?.start.offset, node?.position?.end.offset));
  if (!edit) return <pre className="well">{children}</pre>;
  return hidesEdits ? (
    <details>
      <summary>{t.guide.showSolution}</summary>
      <ProposedEdit edit={edit} />
    </details>
  ) : (
    <ProposedEdit edit={edit} />
  );
}

const Code = ({ children }: ComponentProps<"code">) =>
  typeof children === "string" && children.startsWith("{{") ? <Figure written={children} /> : <code>{children}</code>;

const COMPONENTS: Components = {
  h1: "h3",
  h2: "h4",
  h3: "h5",
  a: Link,
  pre: Block,
  code: Code,
  // Opening a lab contacts nothing.
  img: ({ alt }) => alt,
};

export function GuideText({ text, hidesEdits = false }: { text: string; hidesEdits?: boolean }) {
  const source = useMemo(() => ({ text, hidesEdits }), [text, hidesEdits]);
  return (
    <Source value={source}>
      <Markdown components={COMPONENTS}>{text}</Markdown>
    </Source>
  );
}
