import { jsonText, type Json } from "../../core/base/json";
import { shorten } from "../../core/base/text";
import { ruleAt, type Rules } from "../../core/checks/compare";
import { comparedIn, type Check } from "../../core/checks/expect";
import { differenceLines, type Line } from "../../core/score/differences";
import { TableHead } from "../ui/controls";
import { useWords } from "../ui/page-hooks";

const MOST_LINES = 40;
const SIGNS = { same: "✓", different: "✕", missing: "−", extra: "+" };

/** Expected beside actual, path by path. `otherwise` is for a check whose parts cannot be paired. */
export function Differences({ check, rules, otherwise }: { check: Check; rules: Rules; otherwise: string }) {
  const t = useWords();
  const all = comparedIn(check).flatMap(({ path, expected, actual }) => differenceLines(expected, actual, rules, path));
  const faults = all.filter(({ kind }) => kind !== "same");
  if (faults.length === 0) return otherwise;
  const lines = all.length > MOST_LINES ? faults.slice(0, MOST_LINES) : all;
  const text = (value: Json | undefined) => (value === undefined ? "" : shorten(jsonText(value), 200));
  const within = ({ path, expected }: Line) => (typeof expected === "number" && ruleAt(rules, path).tolerance) || 0;
  return (
    <table className="differences" aria-label={t.checks.name(check.key)}>
      <TableHead titles={t.scoring.differenceColumns} />
      <tbody>
        {lines.map((line, index) => (
          <tr key={index} className={line.kind}>
            <th scope="row">
              <span aria-hidden>{SIGNS[line.kind]}</span> {line.path}{" "}
              {line.kind !== "same" && <strong>{t.scoring.differences[line.kind]}</strong>}
            </th>
            <td>
              <code>{text(line.expected)}</code>{" "}
              {within(line) ? <span className="muted">{`± ${t.exact(within(line))}`}</span> : null}
            </td>
            <td>
              <code>{text(line.actual)}</code>
            </td>
          </tr>
        ))}
        {faults.length > lines.length && (
          <tr>
            <td colSpan={3}>{t.scoring.moreDifferences(faults.length - lines.length)}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
