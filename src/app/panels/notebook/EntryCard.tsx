import { useMemo } from "react";
import { Trash2 } from "lucide-react";
import { labelsOf } from "../../../core/cases/labels";
import {
  casesOfFiles,
  compareEntries,
  keyChange,
  previousEntry,
  reportOfEntry,
  type EntryChange,
  type NotebookEntry,
} from "../../../core/report/notebook";
import type { VariantResults } from "../../../core/report/report";
import { storedVerdicts } from "../../../core/report/stored-bench";
import { summarise } from "../../../core/score/summary";
import { Note } from "../../../display/ProblemNote";
import { OutcomeBadge } from "../../../display/badges";
import { scoreText, verdictSentence } from "../../../messages/verdict";
import { ReportItems } from "../../parts/ReportItems";
import { useLabView, useNotebook, useResults, useSession } from "../../parts/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { FileDiffs } from "./FileDiffs";

interface ChangeProps {
  variant: VariantResults;
  earlier: VariantResults | undefined;
  comparison: EntryChange | undefined;
  otherName: string;
  labels: ReadonlyMap<string, string>;
}

function VariantChange({ variant, earlier, comparison, otherName, labels }: ChangeProps) {
  const t = useWords();
  const scoreOf = ({ results }: VariantResults) => scoreText(summarise(results), t);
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
          <summary>{`${comparison.verdict ? t.bench.verdicts[comparison.verdict](otherName) : t.review.partlyAgainst(otherName)} ${t.bench.fixesAndBreaks(comparison.fixed.length, comparison.broke.length)}`}</summary>
          {changes.map(({ kind, id }) => (
            <p key={id} className="clip">
              <OutcomeBadge outcome={kind === "fixed" ? "pass" : "wrong"} text={t.notebook[kind]} />{" "}
              {labels.get(id) ?? variant.results.find((result) => result.case === id)?.input}
            </p>
          ))}
        </details>
      )}
    </li>
  );
}

export function EntryCard({ entry, entries }: { entry: NotebookEntry; entries: readonly NotebookEntry[] }) {
  const t = useWords();
  const session = useSession();
  const against = useNotebook((state) => state.against);
  const others = entries.filter((each) => each !== entry);
  const other =
    others.find(({ time }) => time === against) ??
    previousEntry(
      entries,
      entry,
      entry.variants.map(({ name }) => name),
    );
  const nameOf = (each: NotebookEntry) => t.notebook.entry(each.number);
  const comparisons = other && compareEntries(other, entry);
  const results = useResults((state) => state.results);
  const { opinions } = useLabView();
  const report = useMemo(() => reportOfEntry(entry, storedVerdicts(results), opinions), [entry, results, opinions]);
  const [lead, rest] = verdictSentence(report.variants, t);
  const change = other && keyChange(other, entry);

  return (
    <section className="card" aria-label={nameOf(entry)}>
      <header>
        <h2>{nameOf(entry)}</h2>
        {others.length > 0 && (
          <label className="row muted">
            {t.notebook.against}
            <select
              value={other?.time ?? ""}
              onChange={({ target }) => session.notebook.setState({ against: Number(target.value) })}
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
          <ReportItems subject={() => ({ entry, report })} />
        </Popover>
        <button className="link" onClick={() => session.lab.restore(entry, t.notebook.restored(nameOf(entry)))}>
          {t.notebook.restore}
        </button>
        <IconButton
          icon={Trash2}
          label={t.files.remove(nameOf(entry))}
          onClick={() => session.notebook.remove(entry)}
        />
      </header>
      <div className="scroll">
        <div className="form stack">
          <textarea
            rows={2}
            aria-label={t.notebook.note}
            placeholder={t.notebook.noteHint}
            value={entry.note}
            onChange={({ target }) => void session.notebook.put({ ...entry, note: target.value })}
          />
          {change && change.added + change.removed + change.edited > 0 && (
            <Note tone="warn">{t.notebook.keyChanged(change.added, change.removed, change.edited)}</Note>
          )}
          {change?.hasNewJudge && <Note tone="warn">{t.notebook.judgeChanged}</Note>}
          {(entry.isPartial || other?.isPartial) && <Note tone="warn">{t.notebook.partialHint}</Note>}
          {report.variants.length > 1 && (
            <p>
              <strong>{lead}</strong> {rest}
            </p>
          )}
          <ul className="checks">
            {entry.variants.map((variant) => (
              <VariantChange
                key={variant.name}
                variant={variant}
                earlier={other?.variants.find(({ name }) => name === variant.name)}
                comparison={comparisons?.get(variant.name)}
                otherName={other ? t.notebook.inSentence(other.number) : ""}
                labels={labelsOf(casesOfFiles(entry.files, entry.manifest).cases)}
              />
            ))}
          </ul>
          {other && <FileDiffs before={other} after={entry} />}
        </div>
      </div>
    </section>
  );
}
