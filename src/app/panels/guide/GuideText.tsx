import Markdown, { type Components } from "react-markdown";
import type { ComponentProps } from "react";
import { useSession } from "../../parts/session";
import { EDITOR_VIEWS, PARTS, prefer, RESULTS_TABS } from "../../state/preferences";
import type { Session } from "../../state/session/session";

/** `#view=compare&part=prompt&tab=bench&variant=NAME&file=PATH`: a link only shows things, and runs nothing. */
function follow({ screen }: Session, href: string): void {
  const wanted = new URLSearchParams(href.slice(1));
  const [view, part, tab] = [
    EDITOR_VIEWS.find((each) => each === wanted.get("view")),
    PARTS.find((each) => each === wanted.get("part")),
    RESULTS_TABS.find((each) => each === wanted.get("tab")),
  ];
  const [variant, file] = [wanted.get("variant"), wanted.get("file")];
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

const COMPONENTS: Components = {
  h1: "h3",
  h2: "h4",
  h3: "h5",
  a: Link,
  // Opening a lab contacts nothing.
  img: ({ alt }) => alt,
};

export default function GuideText({ text }: { text: string }) {
  return <Markdown components={COMPONENTS}>{text}</Markdown>;
}
