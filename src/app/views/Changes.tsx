// What a tool that reads gave before a run and after it.
import type { ReactNode } from "react";
import { canonical, plain, type Json } from "../../core/base/json";
import { changesBetween, type Change } from "../../core/explain/changes";
import { byTurn, eventsOf, type RunEvent } from "../../core/run/events";
import { TableHead } from "../ui/controls";
import { useWords } from "../ui/page-hooks";

const FEWEST_ON_STAGE = 4;
const MOST_ON_STAGE = 8;

interface ChangesProps {
  caption: ReactNode;
  rows: readonly Change[];
  hasBefore: boolean;
  /** A control for a row. */
  pick?: (row: Change) => ReactNode;
}

export function Changes({ caption, rows, hasBefore, pick }: ChangesProps) {
  const words = useWords().afterwards;
  const hasPaths = rows.some(({ path }) => path !== "");
  const cell = (value: Json | undefined, isMarked: boolean) => (
    <td>{value === undefined ? "—" : isMarked ? <mark>{plain(value)}</mark> : plain(value)}</td>
  );
  const titles = [hasPaths && words.value, hasBefore && words.before, words.after, pick && words.mustHold];
  return (
    <table className="table changes">
      <caption>{caption}</caption>
      <TableHead titles={titles.filter(Boolean)} />
      <tbody>
        {rows.map((row, index) => (
          <tr key={index} className={row.isChanged || !hasBefore ? undefined : "muted"}>
            {hasPaths && <th scope="row">{row.path}</th>}
            {hasBefore && cell(row.before, false)}
            {cell(row.after, row.isChanged)}
            {pick && <td>{pick(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Each call of a run's `afterwards`. A later turn's is set against the same call in the turn before. */
export function Looks({ events }: { events: readonly RunEvent[] }) {
  const { afterwards: words, forms } = useWords();
  const turns = byTurn(events);
  const all = turns.flatMap((own, turn) =>
    eventsOf(own, "looked").flatMap(({ when, seen }) => seen.map((each) => ({ when, turn, ...each }))),
  );
  return all.map(({ when, turn, tool, args, result }, index) => {
    if (when === "before") return null;
    const before = all
      .slice(0, index)
      .findLast((each) => canonical([each.tool, each.args]) === canonical([tool, args]));
    const rows = changesBetween(before?.result, result);
    const changed = rows.filter(({ isChanged }) => isChanged).length;
    const shown = rows.slice(0, before ? Math.min(Math.max(changed, FEWEST_ON_STAGE), MOST_ON_STAGE) : MOST_ON_STAGE);
    const caption = (
      <>
        {turns.length > 1 && <strong>{`${forms.turn(turn + 1)} `}</strong>}
        <code>{`${tool}(${Object.values(args).map(plain).join(", ")})`}</code>{" "}
        <span className="muted">{words.looked(before ? changed : null, rows.length - shown.length)}</span>
      </>
    );
    return <Changes key={index} caption={caption} rows={shown} hasBefore={before !== undefined} />;
  });
}
