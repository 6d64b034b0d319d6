// Benches a class's answers, each different one once.
import { toProblem, type Problem } from "../base/problem";
import { bench, type BenchPlan, type BenchServices } from "../bench/bench";
import { planCells, type Approval, type Entrant } from "../bench/cells";
import type { Case } from "../cases/task";
import { checkSchemas } from "../lab/variant";
import { checkReady } from "../run/readiness";
import { countText, writtenText } from "../run/tokens";
import type { Result } from "../score/score";
import type { Answer } from "./answers";

/** What is learnt of an answer before it runs. With a problem, it does not. */
export type Inspection = { promptTokens: number; problem?: undefined } | { promptTokens?: undefined; problem: Problem };

export interface GradingOptions extends BenchServices, Pick<BenchPlan, "concurrency"> {
  answers: readonly Answer[];
  /** The lab's own variants that the answers start from. */
  starters: readonly Entrant[];
  cases: readonly Case[];
  repeats: number;
  approved: Approval;
  onInspected?: (inspections: ReadonlyMap<string, Inspection>, runs: number) => void;
}

/** One answer may make every run time out. When the next is given up too, the engine is at fault. */
const MOST_GIVEN_UP = 2;

/** Both maps are by the answer's hash. */
export async function grade(options: GradingOptions) {
  const { starters, cases, repeats, approved, concurrency, validator, signal } = options;
  const answers = [...new Map(options.answers.map((answer) => [answer.hash, answer])).values()];
  const targetOf = ({ variant }: Answer) => starters.find((each) => each.variant.name === variant.name)!.target;

  async function inspect(answer: Answer): Promise<Inspection> {
    await checkSchemas(answer.schemas, validator);
    await checkReady(answer.variant, targetOf(answer), signal);
    return { promptTokens: (await countText(targetOf(answer), writtenText(answer.variant), signal)).tokens };
  }

  const inspections = new Map<string, Inspection>();
  for (const answer of answers) {
    const found = await inspect(answer).catch((error: unknown) => ({ problem: toProblem(error) }));
    if (!signal.aborted) inspections.set(answer.hash, found);
  }
  const plans = answers
    .filter(({ hash }) => inspections.get(hash)?.promptTokens !== undefined)
    .map((answer) => ({
      hash: answer.hash,
      cells: planCells([{ variant: answer.variant, target: targetOf(answer) }], cases, repeats, approved),
    }));
  const left = plans.flatMap(({ cells }) => cells).filter((cell) => !options.store?.resultOf(cell));
  options.onInspected?.(inspections, left.length);

  const results = new Map<string, Result[]>();
  let [givenUp, problem] = [0, null as Problem | null];
  for (const { hash, cells } of plans) {
    if (signal.aborted || givenUp >= MOST_GIVEN_UP) break;
    const end = await bench({ cells, concurrency }, options);
    results.set(hash, end.resultsOf(cells));
    givenUp = end.problem ? givenUp + 1 : 0;
    problem = end.problem && (results.get(hash)!.findLast(({ error }) => error)?.error ?? end.problem);
  }
  return { inspections, results, problem };
}
