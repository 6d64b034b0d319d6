// The steps in a row. Each is tried on the seen cases and kept on evidence, and the held-out cases give the verdict.
import { fail, toProblem } from "../base/problem";
import { shuffled } from "../base/shuffle";
import { keysOfCase } from "../cases/answer-column";
import type { Case } from "../cases/task";
import type { Target } from "../engines/engine";
import type { Job } from "../job/prepare";
import { variantHash, type Variant } from "../lab/variant";
import { seenCases } from "../run/conversation";
import { isPass } from "../score/changes";
import type { Result } from "../score/score";
import { mean } from "../score/statistics";
import { decisionOf, drawOrder } from "../score/stopping";
import { compare, summarise } from "../score/summary";
import { mostCalls, openBudget, usualCalls, type Budget } from "./budget";
import { changesBetween } from "./changes";
import { canBeExamples, showing, writeExamples, type Example } from "./examples";
import { inputFor, splitCases } from "./held-out";
import { propose } from "./proposer";
import type { Situation } from "./step";
import { isAutomatic, situationOf, suggestionsFor } from "./steps";
import type { TriedStep, Tuning } from "./tuning";

export const DEFAULT_BUDGET = 200;
export const DEFAULT_ROUNDS = 5;

export interface ImproveOptions {
  /** Every step, only a proposer's edits, or only examples, which are then kept untried. */
  method: "steps" | "edits" | "examples";
  seed: number;
  budget: number;
  /** How many edits the proposer may try. */
  rounds: number;
  proposer?: Target;
  onChange?: (tuning: Tuning) => void;
}

/** A variant that passes none of so many cases is not asked the others. */
const PLAINLY_ZERO = 10;
/** The seen cases are scored for the first variant, for two steps and for the examples. */
const TRIALS_FORESEEN = 4;
/** Examples are tried on each part of the seen cases in turn, with only the other parts shown. */
const FOLDS = 3;

/** Settled before any call. A large lab is scored on as many cases as the budget allows. */
export function planImprove(
  variant: Variant,
  cases: readonly Case[],
  { method, seed, budget, rounds, repeats }: ImproveOptions & Pick<Job, "repeats">,
) {
  const already = seenCases(variant, cases);
  const split = splitCases(
    variant,
    cases.filter(({ id }) => !already.has(id)),
    seed,
  );
  const worst = repeats * cases.reduce((most, each) => Math.max(most, mostCalls(variant, each)), 1);
  const usual = repeats * mean(cases.map((each) => usualCalls(variant, each)));
  // Each side of the verdict gets one share.
  const shares = method === "examples" ? 3 : 5;
  if (budget < shares * worst) fail({ code: "budget-too-small", least: shares * worst });
  if (method === "examples" && canBeExamples(variant, split.seen).length === 0) fail({ code: "no-examples" });
  const heldOut = drawOrder(split.heldOut).slice(0, Math.floor(budget / shares / usual));
  const forVerdict = Math.ceil(2 * heldOut.length * usual + 2 * (worst - usual));
  const seen = shuffled(split.seen, `${seed} order`, ({ id }) => id);
  const trials = { steps: TRIALS_FORESEEN + Math.min(rounds, 1), edits: 1 + rounds, examples: 1 }[method];
  const sample = seen.slice(0, Math.max(1, Math.floor((budget - forVerdict - rounds) / trials / usual)));
  const foreseen = forVerdict + rounds + trials * sample.length * usual;
  return {
    seen,
    shown: cases.filter(({ id }) => already.has(id)),
    sample,
    heldOut,
    forVerdict,
    perTrial: sample.length * usual,
    calls: Math.min(budget, Math.ceil(foreseen)),
  };
}

const scoreOf = (results: readonly Result[]): number | null => summarise(results).score;
const idsOf = (results: readonly Result[]): string[] => [...new Set(results.map((result) => result.case))];

/** A reply that gives no answer at all, or a run that calls nothing where it should. */
const isAnswerless = ({ outcome, checks, findings }: Result): boolean =>
  outcome === "invalid" ||
  findings.some(({ decisive }) => decisive) ||
  checks.some(({ pass, read, actual }) => !pass && (read === null || actual === null));

/** One case is never evidence. */
const usualLuck = (changed: number): number => Math.max(2, Math.sqrt(changed));

/**
 * The gain must be at least as large as chance usually makes it. A step that turns most answerless replies into answers
 * is kept even with no gain, since the next step may then mend those.
 */
function isEvidence(before: readonly Result[], after: readonly Result[], leastGain: (changed: number) => number) {
  const { fixed, broke, difference } = compare(before, [after])[0]!;
  const tried = new Set(idsOf(after));
  const common = new Set(idsOf(before).filter((id) => tried.has(id)));
  const [lost, stillLost] = [before, after].map(
    (own) => own.filter((each) => common.has(each.case) && isAnswerless(each)).length,
  );
  const gain = fixed.length - broke.length;
  const gains = (difference ?? 0) > 0 && gain >= leastGain(fixed.length + broke.length);
  return { fixed, broke, helps: gains || (gain >= 0 && lost! >= 2 && 2 * stillLost! <= lost!) };
}

/** The state of one Improve. Until `judge`, it is given no held-out case. */
class Climb {
  tuning: Tuning;
  /** Those of `tuning.tuned`, on the seen cases. */
  private results: Result[] = [];
  private readonly tried: Set<string>;

  constructor(
    private readonly budget: Budget,
    private readonly plan: Omit<ReturnType<typeof planImprove>, "heldOut">,
    private readonly options: ImproveOptions,
    heldOut: string[],
  ) {
    const original = budget.job.variants[0]!.variant;
    this.tried = new Set([variantHash(original)]);
    const unscored = { before: null, after: null };
    this.tuning = {
      original,
      tuned: original,
      seen: { cases: plan.seen.map(({ id }) => id), ...unscored },
      heldOut: { cases: heldOut, ...unscored, versus: null },
      steps: [],
      examples: [],
      calls: 0,
      problem: null,
    };
  }

  note(change: Partial<Tuning>): void {
    this.tuning = { ...this.tuning, ...change, calls: this.budget.made() };
    this.options.onChange?.(this.tuning);
  }

  private situation(): Situation {
    const situation = situationOf(this.budget.job.lab, this.tuning.tuned, this.plan.seen, this.results);
    return { ...situation, listedLabels: [...situation.listedLabels, ...this.plan.shown.flatMap(keysOfCase).flat()] };
  }

  private canAfford = (trials: number) => this.budget.left() - this.plan.forVerdict > trials * this.plan.perTrial;

  private async score(variant: Variant): Promise<Result[]> {
    const { sample, forVerdict: keeps } = this.plan;
    const first = await this.budget.bench(variant, sample.slice(0, PLAINLY_ZERO), { keeps });
    return first.some((result) => isPass(result) || result.unsure)
      ? this.budget.bench(variant, sample, { keeps })
      : first;
  }

  private record(step: Pick<TriedStep, "kind" | "outcome"> & Partial<TriedStep>, derived = this.tuning.tuned): void {
    const { tuned, steps, seen } = this.tuning;
    const entry = { changes: changesBetween(tuned, derived), score: null, fixed: [], broke: [], ...step };
    const kept = step.outcome === "kept" && { tuned: derived, seen: { ...seen, after: entry.score } };
    this.note({ steps: [...steps, entry], ...kept });
  }

  private weigh(step: Pick<TriedStep, "kind" | "edit" | "reply">, derived: Variant, results: Result[]): boolean {
    // The examples that are kept are half as many again as those that were tried, so any gain speaks for them.
    const { helps, ...changes } = isEvidence(this.results, results, step.kind === "examples" ? () => 0 : usualLuck);
    this.record({ ...step, ...changes, outcome: helps ? "kept" : "no-gain", score: scoreOf(results) }, derived);
    if (helps) this.results = results;
    return helps;
  }

  private async attempt(step: Pick<TriedStep, "kind" | "edit" | "reply">, derived: Variant): Promise<void> {
    this.tried.add(variantHash(derived));
    this.note({ now: step.kind });
    this.weigh(step, derived, await this.score(derived));
  }

  async start(): Promise<void> {
    this.note({ now: "start" });
    this.results = await this.score(this.tuning.original);
    const [score, asked] = [scoreOf(this.results), idsOf(this.results).length];
    const stopped = score === 0 && asked < this.plan.sample.length && { zeroAfter: asked };
    this.note({ seen: { ...this.tuning.seen, before: score, after: score, ...stopped } });
  }

  /** After the first step, one trial is left for the examples. */
  async takeSteps(): Promise<void> {
    while (this.canAfford(this.tuning.steps.length === 0 ? 1 : 2)) {
      const next = suggestionsFor(this.situation()).find(
        ({ kind, derived }) => derived && isAutomatic(kind) && !this.tried.has(variantHash(derived)),
      );
      if (!next) return;
      await this.attempt({ kind: next.kind }, next.derived!);
    }
  }

  async takeEdits(target: Target): Promise<void> {
    const { method, rounds, seed } = this.options;
    const trials = method === "edits" ? 1 : 2;
    for (let round = 0; round < rounds && this.canAfford(trials) && this.situation().failures.length > 0; round++) {
      this.note({ now: "edit" });
      const earlier = this.tuning.steps.filter(({ kind }) => kind === "edit");
      const { reply, ...proposal } = await propose(this.situation(), earlier, {
        ...this.budget.job.services,
        target,
        seed,
      });
      this.budget.charge();
      const step = { kind: "edit", edit: proposal.edit, reply } as const;
      if (proposal.refusal || this.tried.has(variantHash(proposal.variant)))
        this.record({ ...step, outcome: proposal.refusal ?? "repeated" });
      else await this.attempt(step, proposal.variant);
    }
  }

  private async crossValidated(examples: readonly Example[]): Promise<Result[]> {
    const { tuned } = this.tuning;
    const inputOf = inputFor(tuned);
    const scored = new Set(idsOf(this.results));
    const cases = this.plan.sample.filter(({ id }) => scored.has(id));
    const results: Result[] = [];
    for (let fold = 0; fold < FOLDS; fold++) {
      const tested = cases.filter((_, at) => at % FOLDS === fold);
      const inputs = new Set(tested.map(inputOf));
      const shown = showing(
        tuned,
        examples.filter((example) => !inputs.has(inputOf(example.case))),
      );
      results.push(...(await this.budget.bench(shown, tested, { keeps: this.plan.forVerdict })));
    }
    return results;
  }

  /** They come last, since no later step could be scored on the cases that they use up. */
  async takeExamples(): Promise<void> {
    const { seed, method } = this.options;
    const { seen, forVerdict, perTrial } = this.plan;
    const isForced = method === "examples";
    if (!isForced && !suggestionsFor(this.situation()).some(({ kind }) => kind === "examples")) return;
    this.note({ now: "examples" });
    const keeps = forVerdict + (isForced ? 0 : perTrial);
    const examples = await writeExamples(this.budget, this.tuning.tuned, seen, { seed, keeps }).catch(
      (error: unknown) => {
        const { code } = toProblem(error);
        if (isForced || (code !== "no-examples" && code !== "no-room-for-examples")) throw error;
        this.record({ kind: "examples", outcome: code });
      },
    );
    if (!examples) return;
    const derived = showing(this.tuning.tuned, examples);
    if (isForced) this.record({ kind: "examples", outcome: "kept" }, derived);
    else this.weigh({ kind: "examples" }, derived, await this.crossValidated(examples));
    if (this.tuning.tuned === derived) this.note({ examples: examples.map((example) => example.case.id) });
  }

  /** Whether the first variant may stop is settled by the seen cases, so the rule of the verdict is known beforehand. */
  async judge(heldOut: readonly Case[]): Promise<void> {
    const { budget } = this;
    const { original, tuned, seen } = this.tuning;
    const mayStop = seen.before === 0;
    this.note({ now: "verdict" });
    const isKept = tuned !== original;
    const after = isKept ? await budget.bench(tuned, heldOut, { keeps: Math.floor(budget.left() / 2) }) : undefined;
    let cases = after ? heldOut.slice(0, idsOf(after).length) : heldOut;
    function versusOn(results: readonly Result[]) {
      const comparison = compare(results, [after ?? results])[0]!;
      const terms = { cases, opinions: budget.job.lab.opinions, variants: 1, mayStop };
      const { verdict, toMark } = decisionOf({ results }, { results: after ?? results }, comparison, terms);
      return { ...comparison, verdict, toMark };
    }
    let asked = mayStop ? PLAINLY_ZERO : cases.length;
    let before = await budget.bench(original, cases.slice(0, asked));
    const isSettled = () => !before.some(isPass) && (!isKept || versusOn(before).verdict === "better");
    while (asked < cases.length && !isSettled()) {
      asked = before.some(isPass) ? cases.length : asked + Math.ceil(asked / PLAINLY_ZERO);
      before = await budget.bench(original, cases.slice(0, asked));
    }
    const scored = idsOf(before);
    const isStopped = isKept && asked < cases.length;
    // The budget may run out among them, and both scores must then be of the same cases.
    if (!isStopped) cases = cases.slice(0, scored.length);
    const ids = new Set(cases.map(({ id }) => id));
    const scores = {
      before: scoreOf(before),
      after: scoreOf((after ?? before).filter((result) => ids.has(result.case))),
    };
    this.note({
      heldOut: { cases: [...ids], ...scores, ...(isStopped && { zeroAfter: scored.length }), versus: versusOn(before) },
    });
  }
}

/** Throws only if it cannot be planned. Stopped, or on a failure, it gives what it has. */
export async function improve(job: Job, options: ImproveOptions): Promise<Tuning> {
  const { method, proposer } = options;
  const { heldOut, ...plan } = planImprove(job.variants[0]!.variant, job.cases, { ...options, repeats: job.repeats });
  const climb = new Climb(
    openBudget(job, options.budget),
    plan,
    options,
    heldOut.map(({ id }) => id),
  );
  try {
    if (method !== "examples") await climb.start();
    if (method === "steps") await climb.takeSteps();
    if (proposer) await climb.takeEdits(proposer);
    if (method !== "edits") await climb.takeExamples();
    await climb.judge(heldOut);
  } catch (error) {
    if (!job.services.signal.aborted) climb.note({ problem: toProblem(error) });
  }
  climb.note({ now: undefined });
  return climb.tuning;
}

/** The step of examples alone, with no verdict. The third that it holds out is what a bench will score. */
export async function withOwnExamples(job: Job): Promise<Variant> {
  const { variant } = job.variants[0]!;
  const { seen } = splitCases(variant, job.cases, 0);
  return showing(variant, await writeExamples(openBudget(job, DEFAULT_BUDGET), variant, seen, { seed: 0, keeps: 0 }));
}
