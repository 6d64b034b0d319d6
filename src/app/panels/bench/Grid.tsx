import { memo } from "../../../core/base/memo";
import type { StoredResult } from "../../../core/bench/results";
import { labelsOf } from "../../../core/cases/labels";
import { expectsNoAnswer, labelOf, turnsOf, type Case } from "../../../core/cases/task";
import { expectedText } from "../../../core/checks/expect";
import { namedFaults } from "../../../core/marks/opinions";
import type { Standing } from "../../../core/report/standings";
import { seenCases } from "../../../core/run/conversation";
import { isScored, shownOutcome } from "../../../core/score/score";
import { letterOf, SIGNS } from "../../../display/badges";
import { reasonOf } from "../../../messages/reasons";
import { useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { VirtualTable } from "../../ui/VirtualTable";

const ROW_HEIGHT = 24;
const MOST_WIDE_COLUMNS = 3;

/** Of several repeats, the one that failed is the one worth reading. */
export function worthReading(repeats: readonly StoredResult[]): StoredResult | undefined {
  const scored = repeats.filter(({ result }) => result.outcome !== "error");
  return scored.find(({ result }) => result.outcome !== "pass") ?? scored[0] ?? repeats[0];
}

export function useIsSeen({ view }: Standing, { id }: Case): boolean {
  const { cases } = useLabView().cases;
  return view.read !== undefined && seenCases(view.read.variant, cases).has(id);
}

function GridCell({ case: each, standing, isOpen }: { case: Case; standing: Standing; isOpen: boolean }) {
  const t = useWords();
  const session = useSession();
  const isSeen = useIsSeen(standing, each);
  const { variants, opinions } = useLabView();
  const isNarrow = variants.length > MOST_WIDE_COLUMNS;
  const repeats = standing.byCase.get(each.id) ?? [];
  const shown = worthReading(repeats);
  if (!shown)
    return (
      isSeen && (
        <span className="grid-cell" title={t.review.seenHint}>
          <span className="badge">{t.review.seen}</span>
        </span>
      )
    );
  const isStale = repeats.some((stored) => !standing.isCurrent(stored, each));
  const scored = repeats.filter(({ result }) => isScored(result));
  const passes = scored.filter(({ result }) => result.outcome === "pass").length;
  const { faults } = namedFaults(opinions, each.askedHash, shown.result);
  const reason = reasonOf(shown.result, t);
  const outcome = shownOutcome(shown.result);
  const failed = shown.result.checks.filter(({ pass }) => !pass).map(({ key, read }) => read ?? t.checks.name(key));
  const brief =
    isNarrow && outcome === "wrong" && (failed.length > 1 ? t.review.failedChecks(failed.length) : failed[0]);
  const said = outcome === "noFault" && faults.length > 0 ? t.replies.missedByChecks : t.outcomes[outcome];
  const name = passes > 0 && passes < scored.length ? t.bench.flaky : said;
  return (
    <button
      className={isStale ? "grid-cell stale" : `grid-cell ${outcome}`}
      title={[name, reason].filter(Boolean).join(t.colon)}
      aria-current={isOpen}
      onClick={() => session.screen.setState({ reviewed: { id: each.id, variant: standing.view.spec.name } })}
    >
      <strong aria-hidden>{SIGNS[outcome]}</strong> <span className="unseen">{name}</span>
      {repeats.length > 1 && scored.length > 0 && ` ${passes}/${scored.length}`}
      {isStale && <span className="badge">{t.bench.stale}</span>}
      {faults.length > 0 && <span className="badge wrong clip named-faults">{faults.join(", ")}</span>}
      {isSeen && <span className="badge">{t.review.seen}</span>}
      <span className={brief ? "unseen" : "clip reason"}>{reason}</span>
      {brief && (
        <span className="clip reason" aria-hidden>
          {brief}
        </span>
      )}
    </button>
  );
}

interface GridProps {
  standings: readonly Standing[];
  rows: readonly Case[];
  /** The run that is shown beside it. */
  open?: { row: number; standing: Standing };
}

const expectsAny = memo((cases: readonly Case[]) => !cases.every(expectsNoAnswer));

export function Grid({ standings, rows, open }: GridProps) {
  const t = useWords();
  const { cases } = useLabView().cases;
  const [labels, isExpecting] = [labelsOf(cases), expectsAny(cases)];
  const showsExpected = !open && isExpecting;
  const header = (
    <>
      <th className="case-column">{t.bench.case}</th>
      {showsExpected && <th className="expected-column">{t.bench.expected}</th>}
      {standings.map(({ view }) => (
        <th key={view.index} className="variant-column" title={view.spec.name}>
          <strong>{letterOf(view.index)}</strong>
          <span className={open && "unseen"}> {view.axes?.variant ?? view.spec.name}</span>
        </th>
      ))}
    </>
  );
  function cellsOf(index: number) {
    const row = rows[index]!;
    const expected = turnsOf(row)
      .map(({ expect }) => expectedText(expect, t.checks))
      .filter(Boolean)
      .join(" → ");
    return (
      <>
        <th scope="row" title={labelOf(row)}>
          {labels.get(row.id)}
        </th>
        {showsExpected && (
          <td className="muted expected-column" title={expected}>
            {expected}
          </td>
        )}
        {standings.map((standing, column) => (
          <td key={column} className="outcome-cell">
            <GridCell case={row} standing={standing} isOpen={open?.row === index && open.standing === standing} />
          </td>
        ))}
      </>
    );
  }
  return (
    <div className="card grid-card">
      <VirtualTable
        label={t.bench.grid}
        className={isExpecting ? "grid" : "grid of-replies"}
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        header={header}
        row={cellsOf}
        inView={open?.row}
      />
      {rows.length === 0 && <p className="empty">{t.review.noMatch}</p>}
    </div>
  );
}
