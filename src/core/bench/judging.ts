// The judge's calls are cells like any other, so they are stored, recorded and replayed as runs are.
import { hash } from "../base/text";
import { plainTask } from "../cases/task";
import type { CheckVerdict } from "../checks/definition";
import type { Target } from "../engines/engine";
import { JUDGE, verdictIn } from "../score/judge";
import type { Result } from "../score/score";
import { planCells, seriesOf, type Cell } from "./cells";
import type { Results } from "./results";

export function judgeCell(target: Target, question: string): Cell {
  const id = hash(question);
  return planCells(
    [{ variant: JUDGE, target }],
    [{ ...plainTask(question), id, hash: id, row: 0, at: { file: "" } }],
    1,
    false,
  )[0]!;
}

export const judgeIdentity = (target: Target): NonNullable<Result["judge"]> => ({
  engine: target.engine.label,
  model: target.model,
  series: seriesOf(judgeCell(target, "").key),
});

/** What a judge has said before. It needs no engine. */
export function storedVerdict(results: Results, series: string, question: string): CheckVerdict | undefined {
  const result = results.get(series)?.byCase.get(hash(question))?.[0]?.result;
  return result?.outcome === "pass" ? verdictIn(result.reply) : undefined;
}

/** One engine would load the two models in turn for each case, so the judge then waits until the runs are made. */
export const takesTurns = (judge: Target, { engine, model }: Target): boolean =>
  judge.engine.label === engine.label && judge.model !== model;
