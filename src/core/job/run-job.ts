// A bench, from a lab to its report. The page and the command are thin clients of this.
import { bench, type BenchEnd, type BenchPlan } from "../bench/bench";
import { sendsOf } from "../bench/identity";
import { modelLabels, NO_MODELS } from "../bench/model-axis";
import { failedFirst, untilDecided } from "../bench/order";
import { byModel, type PlannedRun, type VariantOnModel } from "../bench/plan";
import type { BenchEvent, RunStore } from "../bench/services";
import { hasNoCheck } from "../cases/task";
import type { LabView } from "../lab/read-lab";
import { isRecording } from "../recordings/recording";
import { countNotRun, reportOf, type Report, type VariantResults } from "../report/report";
import { variantName, type VerdictRule } from "../report/rule";
import { casesThatCount, seenCases } from "../run/conversation";
import { summarise } from "../score/summary";
import { unseenChecks, withoutUnseen } from "../score/unseen";
import type { Host } from "./host";
import { prepareJob, runsOf, type Job, type JobOptions } from "./prepare";

export interface BenchOptions extends JobOptions {
  /** The variant that the others are compared with. By default, the first. */
  baseline?: string | null;
  /** Verdicts follow the rule that lets a variant stop once it is sure. A recording answers at once, and saves nothing by it. */
  untilDecided?: boolean | "unless-recorded";
  /** Every case runs all the same. */
  toTheEnd?: boolean;
  /** Asks the model even for what is stored. */
  afresh?: boolean;
  /** For a gate or a recording, which needs every case, and the same replies next time. */
  repeatable?: boolean;
}

type Plans = ReadonlyMap<VariantOnModel, PlannedRun[]>;

const nameOf = ({ variant: { name }, axes }: VariantOnModel): string => variantName({ name, axes });

function ruleOf(
  { variants }: Job,
  { baseline = null, models = NO_MODELS, untilDecided: stopping }: BenchOptions,
): VerdictRule {
  const isRecorded = variants.some(({ target }) => isRecording(target.engine.label));
  // Models run one after the other, so that none is loaded twice, and the first would have ended before any verdict.
  const mayStop = models.length === 0 && (stopping === "unless-recorded" ? !isRecorded : stopping === true);
  return { baseline, variants: [...new Set(variants.map(nameOf))], models: modelLabels(models), mayStop };
}

/** The job as these options have it run, with only the stored runs that it would have made itself. */
function underOptions(job: Job, { afresh, repeatable }: BenchOptions): Job {
  const concurrency = repeatable && job.concurrency === "auto" ? 1 : job.concurrency;
  const { resultOf: _, runOf, ...unread } = job.services.store ?? {};
  const serialOnly: RunStore["runOf"] = async (planned) => {
    const run = await runOf?.(planned);
    return run?.isConcurrent ? undefined : run;
  };
  const store = afresh
    ? unread
    : repeatable && concurrency === 1
      ? { ...unread, runOf: serialOnly }
      : job.services.store;
  return { ...job, concurrency, services: { ...job.services, store } };
}

async function runPlans(job: Job, plans: Plans, baseline: VariantOnModel, stops: boolean): Promise<BenchEnd> {
  const { cases, concurrency, services } = job;
  const failedBefore = services.store?.failedBefore ?? (() => false);
  const seen = new Set<BenchEvent["type"]>();
  const onEvent = (event: BenchEvent) => (seen.add(event.type), services.onEvent?.(event));
  const benchIn = (order: Pick<BenchPlan, "runs" | "skipTest">) =>
    bench({ ...order, concurrency, marked: cases }, { ...services, onEvent });

  if (stops) {
    const end = await benchIn(untilDecided([...plans.values()], plans.get(baseline)!, cases, failedBefore));
    // Otherwise every verdict was sure before the user asked, so what they want is the rest.
    if (seen.has("finished") || !seen.has("skipped")) return end;
  }
  // Replies can be read only once every variant has given its own. Models take too long to load to take turns.
  if (cases.every(hasNoCheck) && !job.variants[0]!.axes)
    return benchIn({ runs: untilDecided([...plans.values()], plans.get(baseline)!, cases, failedBefore).runs });
  return benchIn({ runs: [...plans.values()].flatMap((runs) => failedFirst(runs, failedBefore)) });
}

/** Rejects if it cannot start. Once it has, it gives a report of what finished, however it ends. */
export async function runJob(lab: LabView, options: BenchOptions, host: Host): Promise<Report> {
  const job = underOptions(await prepareJob(lab, { ...options, takesUnchecked: true }, host), options);
  const { cases } = job;
  const rule = ruleOf(job, options);
  const isSparing = rule.mayStop && !options.repeatable;
  const plans = new Map<VariantOnModel, PlannedRun[]>();
  for (const variant of byModel(job.variants)) {
    await host.pause?.();
    plans.set(variant, runsOf(job, variant, isSparing ? casesThatCount(variant.variant, cases) : cases));
  }
  await host.onEvent?.({ type: "started", rule, runs: [...plans.values()] });
  await host.pause?.();

  const baseline = job.variants.find((each) => nameOf(each) === rule.baseline) ?? job.variants[0]!;
  // Whether such checks count for a program is known only at its end.
  const isOpen = options.program !== undefined && cases.some((each) => unseenChecks(each, "calls").length > 0);
  const stops = rule.mayStop && plans.size > 1 && !(isOpen || options.toTheEnd || options.afresh || options.repeatable);
  const end = await runPlans(job, plans, baseline, stops);
  if (end.problem) await host.onEvent?.({ type: "gave-up", problem: end.problem });

  const variants: VariantResults[] = [];
  for (const each of job.variants) {
    const { variant, target, axes } = each;
    const program = each.perform && options.program;
    const made = end.resultsOf(plans.get(each)!);
    const results = program ? withoutUnseen(made, cases, program.kind) : made;
    await host.pause?.();
    // It is remembered, so the report need not do it for every variant at once.
    summarise(results);
    variants.push({
      name: variant.name,
      engine: target.engine.label,
      model: target.model,
      ...(program && { ...program.answeredBy(), program: true }),
      settings: variant.settings,
      ...(axes && { axes }),
      casesNotRun: countNotRun(cases, results, seenCases(variant, cases)),
      examples: seenCases(variant, cases),
      sends: sendsOf(variant, target),
      results,
    });
  }
  const verdictOn = (question: string) => end.verdicts.get(question);
  return reportOf({ title: job.lab.manifest!.title, cases, opinions: job.lab.opinions }, { variants, verdictOn }, rule);
}
