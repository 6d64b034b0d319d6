// The judge's calls are runs like any other, so they are stored, recorded and replayed as runs are.
import { fail } from "../base/problem";
import { hash, shorten } from "../base/text";
import { plainTask } from "../cases/task";
import type { CheckVerdict } from "../checks/definition";
import type { Target } from "../engines/engine";
import { judgeVariant, verdictIn, type Judge } from "../score/judge";
import type { Result } from "../score/score";
import { makeRun, scorePlanned } from "./one-run";
import { planRuns, type PlannedRun } from "./plan";
import type { Results } from "./results";
import { keepAndTell, type BenchServices } from "./services";

function planQuestion(target: Judge, question: string): PlannedRun {
  const id = hash(question);
  const asked = { ...plainTask(question), id, hash: id, unmarkedHash: id, askedHash: id, row: 0, at: { file: "" } };
  return planRuns({ variant: judgeVariant(target), target }, [asked], 1, false)[0]!;
}

export const judgeIdentity = (target: Judge): NonNullable<Result["judge"]> => ({
  engine: target.engine.label,
  model: target.model,
  series: planQuestion(target, "").series,
});

/** What a judge has said before. It needs no engine. */
export function storedVerdict(results: Results, series: string, question: string): CheckVerdict | undefined {
  const result = results.get(series)?.byCase.get(hash(question))?.[0]?.result;
  return result?.outcome === "pass" ? verdictIn(result.reply) : undefined;
}

/** One engine would load the two models in turn for each case, so the judge then waits until the runs are made. */
export const takesTurns = (judge: Target, { address, model }: Target): boolean =>
  judge.address === address && judge.model !== model;

/** Asks each question once, whichever variants gave that reply, and not at all if its verdict is stored. */
export function judgeAsker(
  target: Judge,
  services: BenchServices,
  isConcurrent = false,
): (question: string) => Promise<CheckVerdict> {
  const asked = new Map<string, Promise<CheckVerdict>>();
  async function ask(planned: PlannedRun): Promise<CheckVerdict> {
    let result = services.store?.resultOf?.(planned);
    if (result?.outcome !== "pass") {
      const kept = result ? undefined : await services.store?.runOf?.(planned);
      const run = kept ?? (await makeRun(planned, { ...services, isConcurrent }));
      services.signal.throwIfAborted();
      result = await scorePlanned(planned, run, services);
      await keepAndTell(services, { type: "judged", planned, result, run, isReused: kept !== undefined });
    }
    if (result.outcome === "pass") return verdictIn(result.reply);
    const cause = result.error ?? { code: "no-verdict", reply: shorten(result.reply, 200) };
    return fail({ code: "judge-failed", model: target.model, cause });
  }
  return (question) => {
    const planned = planQuestion(target, question);
    return asked.get(planned.key) ?? asked.set(planned.key, ask(planned)).get(planned.key)!;
  };
}
