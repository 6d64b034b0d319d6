// Benches a class's answers, each different one once.
import { toProblem, type Problem } from "../base/problem";
import { runsOf, runVariant, type Job } from "../job/prepare";
import { checkSchemas } from "../lab/variant";
import { checkReady } from "../run/readiness";
import { countText, writtenText } from "../run/tokens";
import type { Result } from "../score/score";
import type { Answer } from "./answers";

/** What is learnt of an answer before it runs. With a problem, it does not. */
export type Inspection = { promptTokens: number; problem?: undefined } | { promptTokens?: undefined; problem: Problem };

export interface GradingOptions {
  answers: readonly Answer[];
  onInspected?: (inspections: ReadonlyMap<string, Inspection>, runs: number) => void;
}

/** One answer may make every run time out. When the next is given up too, the engine is at fault. */
const MOST_GIVEN_UP = 2;

/** The job's variants are those that the answers start from. Both maps are by the answer's hash. */
export async function grade(job: Job, options: GradingOptions) {
  const { validator, signal, store } = job.services;
  const answers = [...new Map(options.answers.map((answer) => [answer.hash, answer])).values()];
  const targetOf = ({ variant }: Answer) => job.variants.find((each) => each.variant.name === variant.name)!.target;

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
  const ready = answers
    .filter(({ hash }) => inspections.get(hash)?.promptTokens !== undefined)
    .map((answer) => ({ hash: answer.hash, variant: answer.variant, target: targetOf(answer) }));
  const left = ready.flatMap((each) => runsOf(job, each)).filter((planned) => !store?.resultOf?.(planned));
  options.onInspected?.(inspections, left.length);

  const results = new Map<string, Result[]>();
  let [givenUp, problem] = [0, null as Problem | null];
  for (const each of ready) {
    if (signal.aborted || givenUp >= MOST_GIVEN_UP) break;
    const end = await runVariant(job, each, job.cases);
    results.set(each.hash, end.results);
    givenUp = end.problem ? givenUp + 1 : 0;
    problem = end.problem && (end.results.findLast(({ error }) => error)?.error ?? end.problem);
  }
  return { inspections, results, problem };
}
