// The ways to narrow the grid: by a cause of failure, by outcome, or by a text.
import { X } from "lucide-react";
import { failureGroups } from "../../../core/report/causes";
import { casesByFilter, sinceLastChange, type Filter } from "../../../core/report/filters";
import type { ComparedStanding } from "../../../core/report/stored-bench";
import { letterOf } from "../../../display/badges";
import { causeText } from "../../../messages/verdict";
import { useLabView, useScreen, useSelectedView, useSession } from "../../parts/session";
import { Choice } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

const MOST_GROUPS = 8;

export function SearchBox() {
  const t = useWords();
  const { screen } = useSession();
  const search = useScreen((state) => state.search);
  return (
    <input
      type="search"
      className="search"
      aria-label={t.bench.search}
      placeholder={t.bench.search}
      value={search}
      onChange={({ target }) => screen.setState({ search: target.value })}
    />
  );
}

function Groups({ standing }: { standing: ComparedStanding }) {
  const { view, results, versus } = standing;
  const t = useWords();
  const { screen } = useSession();
  const narrowed = useScreen((state) => state.narrowed);
  const letter = letterOf(view.index);
  const labelled = (group: { text: string; cases: string[] }) => ({
    ...group,
    label: `${view.spec.name} · ${group.text}`,
  });
  const failures = [
    ...failureGroups(results)
      .slice(0, MOST_GROUPS)
      .map(({ cause, cases }) => ({ text: causeText(cause, t), cases })),
    ...(versus && versus.broke.length > 0 ? [{ text: t.review.brokenBy(letter), cases: versus.broke }] : []),
  ].map(labelled);
  const change = sinceLastChange(standing);
  const changes = (["fixed", "broke"] as const)
    .map((kind) => labelled({ text: t.review.changed[kind], cases: change?.[kind] ?? [] }))
    .filter(({ cases }) => cases.length > 0);

  function show(label: string, cases: string[]): void {
    const reviewed = { id: cases[0]!, variant: view.spec.name };
    screen.setState(
      label === narrowed?.label ? { narrowed: null } : { filter: "all", narrowed: { label, cases }, reviewed },
    );
  }
  const chip = ({ text, label, cases }: (typeof failures)[number], index: number) => (
    <button
      key={index}
      className="button cause"
      aria-pressed={label === narrowed?.label}
      onClick={() => show(label, cases)}
    >
      <span className="clip">{text}</span> <strong>{t.number(cases.length)}</strong>
    </button>
  );
  return (
    <>
      {changes.length > 0 && <span className="muted">{t.review.sinceChange}</span>}
      {changes.map(chip)}
      {failures.length > 0 && (
        <span className="muted">
          {t.review.failsOn(letter, new Set(failureGroups(results).flatMap(({ cases }) => cases)).size)}
        </span>
      )}
      {failures.map(chip)}
      {narrowed && ![...changes, ...failures].some(({ label }) => label === narrowed.label) && (
        <button className="button narrowed" title={t.bench.showAll} onClick={() => screen.setState({ narrowed: null })}>
          <span className="clip">{narrowed.label}</span> <X size={13} aria-hidden />
        </button>
      )}
    </>
  );
}

export function Filters({ standings }: { standings: readonly ComparedStanding[] }) {
  const t = useWords();
  const { screen } = useSession();
  const filter = useScreen((state) => state.filter);
  const narrowed = useScreen((state) => state.narrowed);
  const selected = useSelectedView();
  const standing = standings.find(({ view }) => view.index === selected?.index);
  const rows = casesByFilter(useLabView().cases.cases, standings);
  const rare = (["flaky", "unsure"] as const).filter((name) => rows[name].length > 0 || filter === name);
  const names: Filter[] = ["all", "failing", "changed", ...rare];
  return (
    <div className="row wrap filters">
      {standing && <Groups standing={standing} />}
      <Choice
        label={t.bench.filter}
        value={narrowed ? null : filter}
        options={names.map((name) => [name, `${t.bench.filters[name]} ${t.number(rows[name].length)}`])}
        onChange={(name) => screen.setState({ filter: name, narrowed: null })}
      />
    </div>
  );
}
