import { Trash2 } from "lucide-react";
import { compareEntries, keyChange, previousEntry, type NotebookEntry } from "../../core/bench/notebook";
import type { VariantResults } from "../../core/bench/report";
import { summarise, verdictOf, type Comparison } from "../../core/bench/summary";
import { ReportItems } from "../bench/exporting";
import { restore, withUndo } from "../lab/editing";
import { useOpenLab } from "../lab/store";
import { OutcomeBadge } from "../ui/badges";
import { IconButton } from "../ui/controls";
import { notify } from "../ui/notices";
import { Popover } from "../ui/Popover";
import { Note } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import { FileDiffs } from "./FileDiffs";
import { putEntry, removeEntry, useNotebook } from "./store";

interface ChangeProps {
  variant: VariantResults;
  earlier: VariantResults | undefined;
  comparison: Comparison | undefined;
  otherName: string;
}

function VariantChange({ variant, earlier, comparison, otherName }: ChangeProps) {
  const t = useAllWords();
  const scoreOf = ({ results }: VariantResults) => {
    const { score } = summarise(results);
    return score === null ? "–" : t.percent(score);
  };
  const origins = [
    ...new Set([earlier, variant].flatMap((each) => (each ? t.run.origin(each.model, each.engine) : []))),
  ];
  const changes = (["fixed", "broke"] as const).flatMap((kind) =>
    (comparison?.[kind] ?? []).map((id) => ({ kind, id })),
  );
  return (
    <li>
      <strong>{`${variant.name} ${earlier ? `${scoreOf(earlier)} → ` : ""}${scoreOf(variant)}`}</strong>{" "}
      <span className="muted origin">{origins.join(" → ")}</span>
      {comparison && changes.length > 0 && (
        <details>
          <summary>{`${t.bench.verdicts[verdictOf(comparison)](otherName)} ${t.bench.fixesAndBreaks(comparison.fixed.length, comparison.broke.length)}`}</summary>
          {changes.map(({ kind, id }) => (
            <p key={id} className="clip">
              <OutcomeBadge outcome={kind === "fixed" ? "pass" : "wrong"} text={t.notebook[kind]} />{" "}
              {variant.results.find((result) => result.case === id)?.input}
            </p>
          ))}
        </details>
      )}
    </li>
  );
}

export function EntryCard({ entry, entries }: { entry: NotebookEntry; entries: readonly NotebookEntry[] }) {
  const t = useAllWords();
  const { id: lab } = useOpenLab();
  const against = useNotebook((state) => state.against);
  const others = entries.filter((each) => each !== entry);
  const other =
    others.find(({ time }) => time === against) ??
    previousEntry(
      entries,
      entry,
      entry.variants.map(({ name }) => name),
    );
  const nameOf = (each: NotebookEntry) => t.notebook.entry(entries.indexOf(each) + 1);
  const comparisons = other && compareEntries(other, entry);
  const change = other && keyChange(other, entry);

  function remove(): void {
    removeEntry(lab, entry);
    notify({ text: t.notices.deleted(nameOf(entry)), undo: () => putEntry(lab, entry) });
  }
  return (
    <section className="card" aria-label={nameOf(entry)}>
      <header>
        <h2>{nameOf(entry)}</h2>
        {others.length > 0 && (
          <label className="row muted">
            {t.notebook.against}
            <select
              value={other?.time ?? ""}
              onChange={({ target }) => useNotebook.setState({ against: Number(target.value) })}
            >
              {!other && <option value="">{t.checks.nothing}</option>}
              {others.map((each) => (
                <option key={each.time} value={each.time}>
                  {nameOf(each)}
                </option>
              ))}
            </select>
          </label>
        )}
        <span className="grow" />
        <Popover className="link" label={t.bench.export}>
          <ReportItems subject={() => entry} />
        </Popover>
        <button className="link" onClick={() => withUndo(t.notebook.restored(nameOf(entry)), () => restore(entry))}>
          {t.notebook.restore}
        </button>
        <IconButton icon={Trash2} label={t.files.remove(nameOf(entry))} onClick={remove} />
      </header>
      <div className="scroll">
        <div className="form stack">
          <textarea
            rows={2}
            aria-label={t.notebook.note}
            placeholder={t.notebook.noteHint}
            value={entry.note}
            onChange={({ target }) => putEntry(lab, { ...entry, note: target.value })}
          />
          {change && <Note tone="warn">{t.notebook.keyChanged(change.added, change.removed, change.edited)}</Note>}
          {(entry.isPartial || other?.isPartial) && <Note tone="warn">{t.notebook.partialHint}</Note>}
          <ul className="checks">
            {entry.variants.map((variant) => (
              <VariantChange
                key={variant.name}
                variant={variant}
                earlier={other?.variants.find(({ name }) => name === variant.name)}
                comparison={comparisons?.get(variant.name)}
                otherName={other ? t.notebook.inSentence(entries.indexOf(other) + 1) : ""}
              />
            ))}
          </ul>
          {other && <FileDiffs before={other} after={entry} />}
        </div>
      </div>
    </section>
  );
}
