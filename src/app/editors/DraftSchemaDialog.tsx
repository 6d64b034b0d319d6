import { useState } from "react";
import { draftSchema } from "../../core/diagnose/draft-schema";
import { jsonInText } from "../../core/diagnose/json-in-text";
import { useBench } from "../bench/store";
import { changeVariant, withUndo } from "../lab/editing";
import { useRuns } from "../run/store";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/ProblemNote";
import { useWords } from "../words";

const MOST_OFFERED = 60;

/** The JSON in the replies that the model has given so far, as a start. */
function repliesSoFar(variant: string): string {
  const benched = [...(useBench.getState().cells.get(variant)?.values() ?? [])]
    .flat()
    .map(({ result }) => result.reply);
  const run = useRuns.getState().trials.flatMap(({ score }) => score?.reply ?? []);
  const found = [...run, ...benched].slice(0, MOST_OFFERED).flatMap((reply) => [...jsonInText(reply)].slice(0, 1));
  return found.map(({ value }) => JSON.stringify(value)).join("\n");
}

export function DraftSchemaDialog({ variant, onClose }: { variant: string; onClose: () => void }) {
  const t = useWords();
  const [text, setText] = useState(() => repliesSoFar(variant));
  const examples = [...jsonInText(text)];
  const leftOver = examples.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const draft =
    examples.length === 0 ? "" : `${JSON.stringify(draftSchema(examples.map(({ value }) => value)), null, 2)}\n`;
  function use(): void {
    withUndo(t.draft.replaced(variant), () => changeVariant(variant, { type: "file", key: "schema", text: draft }));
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
