import { useState } from "react";
import { jsonText } from "../../../core/base/json";
import { draftSchema } from "../../../core/drafts/draft-schema";
import { jsonInText } from "../../../core/run/findings/json-in-text";
import { Note } from "../../../display/ProblemNote";
import { useSession } from "../../parts/session";
import type { Session } from "../../state/session/session";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

const MOST_OFFERED = 60;

/** The JSON in the replies that the model has given so far, as a start. */
function repliesSoFar({ results, runs }: Session, variant: string): string {
  const { results: all, lineage } = results.getState();
  const series = lineage.get(variant)?.flatMap((id) => all.get(id) ?? [])[0];
  const benched = [...(series?.byCase.values() ?? [])].flat().map(({ result }) => result.reply);
  const run = runs.getState().stageRuns.flatMap(({ score }) => score?.reply ?? []);
  const found = [...run, ...benched].slice(0, MOST_OFFERED).flatMap((reply) => [...jsonInText(reply)].slice(0, 1));
  return found.map(({ value }) => jsonText(value)).join("\n");
}

export function DraftSchemaDialog({ variant, onClose }: { variant: string; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const [text, setText] = useState(() => repliesSoFar(session, variant));
  const examples = [...jsonInText(text)];
  const leftOver = examples.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const draft = examples.length === 0 ? "" : `${jsonText(draftSchema(examples.map(({ value }) => value)), 2)}\n`;
  function use(): void {
    session.variants.change(variant, { type: "file", key: "schema", text: draft }, t.draft.replaced(variant));
    onClose();
  }
  return (
    <Dialog wide title={t.draft.title} onClose={onClose}>
      <div className="raw">
        <label className="stack">
          {t.draft.examples}
          <textarea
            className="code"
            rows={16}
            spellCheck={false}
            placeholder={t.draft.examplesHint}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
        <label className="stack">
          {t.draft.from(examples.length)}
          <textarea className="code" rows={16} readOnly value={draft} />
        </label>
      </div>
      {/[{[]/.test(leftOver) && <Note tone="warn">{t.draft.leftOut}</Note>}
      <div className="row">
        <button className="button primary" disabled={draft === ""} onClick={use}>
          {t.draft.use}
        </button>
        <span className="muted">{t.draft.caveat}</span>
      </div>
    </Dialog>
  );
}
