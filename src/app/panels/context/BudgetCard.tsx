import type { Usage } from "../../../core/engines/engine";
import type { Budget } from "../../../core/run/tokens";
import { Note } from "../../../display/ProblemNote";
import { useCountText } from "../../parts/TokenCount";
import { Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

interface BudgetProps {
  budget: Budget | undefined;
  contextSize: number | null;
  usage: Usage | undefined;
}

function Figures({
  budget: { parts, floor, total, savedBySkills },
  contextSize,
  usage,
}: BudgetProps & { budget: Budget }) {
  const t = useWords();
  const countText = useCountText();
  const largest = Math.max(1, ...parts.map(({ tokens }) => tokens));
  const figure = (name: string, value: string) => (
    <tr className="sum">
      <th scope="row" colSpan={2}>
        {name}
      </th>
      <td>{value}</td>
    </tr>
  );
  return (
    <div className="scroll form stack">
      <table className="budget">
        <tbody>
          {parts.map((part) => (
            <tr key={`${part.kind} ${part.name}`}>
              <th scope="row">{part.name === undefined ? t.context.parts[part.kind] : <code>{part.name}</code>}</th>
              <td className="share" aria-hidden>
                <span style={{ width: `${(100 * part.tokens) / largest}%` }} />
              </td>
              <td>{countText(part)}</td>
            </tr>
          ))}
          {figure(t.context.total, countText(total))}
          {figure(t.context.floor, countText(floor))}
          {savedBySkills && figure(t.skills.saved, countText(savedBySkills))}
          {usage && figure(t.context.cached, usage.cached === null ? t.context.notReported : t.number(usage.cached))}
          {figure(t.context.size, contextSize === null ? t.context.notReported : t.number(contextSize))}
        </tbody>
      </table>
      {contextSize !== null && (
        <label className="stack fill">
          <meter min={0} max={contextSize} high={contextSize * 0.8} optimum={0} value={total.tokens} />
          <span className="muted">
            {t.context.fill(t.percent(total.tokens / contextSize), t.percent(floor.tokens / contextSize))}
          </span>
        </label>
      )}
      {contextSize !== null && total.tokens > contextSize && <Note tone="bad">{t.context.overflows}</Note>}
      {parts.some(({ isExact }) => !isExact) && <p className="muted">{t.context.estimated}</p>}
    </div>
  );
}

export function BudgetCard({ budget, ...rest }: BudgetProps) {
  const t = useWords();
  return (
    <section className="card" aria-label={t.context.tokens}>
      <header>
        <h2>{t.context.tokens}</h2>
      </header>
      {budget ? <Figures budget={budget} {...rest} /> : <Empty title={t.context.asking} />}
    </section>
  );
}
