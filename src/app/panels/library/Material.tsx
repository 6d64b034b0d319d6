// What New lab has been given, as it was understood.
import { X } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { rowsOf } from "../../../core/sheets/column-preview";
import { serverFrom } from "../../../core/edits/server-entry";
import { extensionOf } from "../../../core/files/files";
import { sourceLine } from "../../../core/lab/server-config";
import { estimate } from "../../../core/run/tokens";
import { bareLab, textsOf, viewOf, withSetup, type Draft } from "../../../core/start/draft";
import { piecesOf, type Split } from "../../../core/start/pasted";
import { Note } from "../../../display/ProblemNote";
import { useEngines } from "../../parts/targets";
import { changeDraft } from "../../state/library/new-lab";
import { Choice, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { ColumnChoices, HeaderChoice } from "../../views/ColumnChoices";

const SHOWN_TEXTS = 200;
const SPLITS: Split[] = ["lines", "paragraphs", "whole"];

interface GivenProps {
  title: string;
  controls?: ReactNode;
  without: (draft: Draft) => Draft;
  children: ReactNode;
}

function Given({ title, controls, without, children }: GivenProps) {
  const t = useWords();
  return (
    <section className="stack given" aria-label={title}>
      <div className="row wrap">
        <strong className="grow clip">{title}</strong>
        {controls}
        <IconButton icon={X} label={t.newLab.remove(title)} onClick={() => changeDraft(without)} />
      </div>
      {children}
    </section>
  );
}

function Sheet({ draft, sheet }: { draft: Draft; sheet: NonNullable<Draft["sheet"]> }) {
  const t = useWords();
  const view = useMemo(() => viewOf(bareLab(draft)), [draft]);
  const { file, preview } = sheet;
  const onChange = (next: typeof preview) => changeDraft((now) => ({ ...now, sheet: { ...sheet, preview: next } }));
  return (
    <Given
      title={t.newLab.sheet(file, rowsOf(preview).length)}
      controls={<HeaderChoice preview={preview} onChange={onChange} />}
      without={(now) => ({ ...now, sheet: null })}
    >
      <ColumnChoices view={view} preview={preview} onChange={onChange} />
    </Given>
  );
}

/** A lone text may be a list of messages, one long message, or a prompt. */
function Reading({ draft: { documents, split, prompt } }: { draft: Draft }) {
  const t = useWords();
  const [only, ...others] = documents;
  if (!only || others.length > 0 || extensionOf(only.name) === "pdf") return null;
  const counts = SPLITS.map((each) => piecesOf(only.text, each).length);
  const useful = SPLITS.filter((each, at) => each === split || counts[at] !== counts[at + 1]);
  const asPrompt = { documents: [], prompt: [prompt, only.text].filter(Boolean).join("\n") };
  return (
    <Choice
      label={t.newLab.reads}
      value={split}
      options={[...useful, "prompt" as const].map((each) => [each, t.newLab.splits[each]])}
      onChange={(each) => changeDraft((now) => ({ ...now, ...(each === "prompt" ? asPrompt : { split: each }) }))}
    />
  );
}

function TooLong({ text, room }: { text: string; room: number }) {
  const t = useWords();
  const { tokens } = useMemo(() => estimate(text), [text]);
  return tokens > room && <Note tone="warn">{t.newLab.tooLong(tokens, room)}</Note>;
}

function Texts({ draft }: { draft: Draft }) {
  const t = useWords();
  const texts = textsOf(draft);
  const room = useEngines().current.value?.info?.contextSize ?? Infinity;
  const areFiles = texts.some(({ name }) => name !== "");
  return (
    <Given
      title={t.newLab.texts(texts.length, areFiles)}
      controls={<Reading draft={draft} />}
      without={(now) => ({ ...now, documents: [] })}
    >
      <article className="given-texts" tabIndex={0}>
        {texts.slice(0, SHOWN_TEXTS).map(({ name, text, unread }, index) => (
          <div key={index}>
            {name && <strong>{name}</strong>}
            {unread.length > 0 && <Note tone="warn">{t.newLab.unread(unread)}</Note>}
            <TooLong text={text} room={room} />
            <p className="well">{text}</p>
          </div>
        ))}
        {texts.length > SHOWN_TEXTS && <p className="muted">{t.newLab.more(texts.length - SHOWN_TEXTS)}</p>}
      </article>
    </Given>
  );
}

function Servers({ draft: { servers, offered } }: { draft: Draft }) {
  const t = useWords();
  const leftOut = servers.flatMap((server) => server.leftOut);
  return (
    <Given title={t.newLab.servers(servers.length)} without={(now) => withSetup(now, { servers: [], offered: null })}>
      {servers.map(({ name, entry }) => (
        <label key={name} className="checkbox">
          <input
            type="radio"
            name="offered"
            checked={name === offered}
            onChange={() => changeDraft((now) => withSetup(now, { offered: name }))}
          />
          {name} <code className="clip">{sourceLine(serverFrom(name, entry))}</code>
        </label>
      ))}
      {leftOut.length > 0 && <p className="muted">{t.newLab.leftOut(leftOut)}</p>}
    </Given>
  );
}

export function Material({ draft }: { draft: Draft }) {
  const t = useWords();
  const { sheet, documents, parts, servers } = draft;
  return (
    <>
      {sheet && <Sheet draft={draft} sheet={sheet} />}
      {documents.length > 0 && <Texts draft={draft} />}
      {servers.length > 0 && <Servers draft={draft} />}
      {(["tools", "schema"] as const).map(
        (key) =>
          parts[key] && (
            <Given
              key={key}
              title={t.parts[key]}
              without={(now) => withSetup(now, { parts: { ...now.parts, [key]: undefined } })}
            >
              <pre className="well given-part" tabIndex={0}>
                {parts[key]}
              </pre>
            </Given>
          ),
      )}
    </>
  );
}
