// Grading, from hand-ins to their grades. The command, Class and a learner's own goal are thin clients of this.
import { fail, toProblem, type Problem } from "../base/problem";
import { isUnanswered } from "../bench/giving-up";
import { originOf } from "../bench/identity";
import type { VariantOnModel } from "../bench/plan";
import type { Received } from "../exchange/received";
import { starterFor } from "../exchange/take";
import type { Host } from "../job/host";
import { prepareJob, runsOf, type JobOptions } from "../job/prepare";
import { runVariant } from "../job/run-variant";
import type { Manifest } from "../lab/manifest";
import type { Listings } from "../lab/server-listing";
import { checkSchemas } from "../lab/variant";
import { checkReady } from "../run/readiness";
import { countText, writtenText } from "../run/tokens";
import type { Result } from "../score/score";
import { gradedVariants, type Exercise, type GradedVariant } from "./graded-variant";
import { gradesOf, type Grade, type Inspection } from "./grades";

export interface GradingOptions extends Omit<JobOptions, "variants" | "models"> {
  /** What the lab's servers list, once the job has started them. */
  listings: () => Listings;
  /** There is one for each different variant. `runs` leaves out those whose result is stored. */
  onInspected?: (inspections: readonly Inspection[], runs: number) => void;
}

/** One variant may make every run time out. When the next is given up too, the engine is at fault. */
const MOST_GIVEN_UP = 2;

export const startersOf = (manifest: Manifest, all: readonly Received[]): string[] => [
  ...new Set(all.flatMap(({ value }) => (value ? starterFor(manifest, value.variant).name : []))),
];

async function inspect(each: GradedVariant & VariantOnModel, { validator, signal }: Host): Promise<Inspection> {
  const { variant, target, schemas } = each;
  try {
    await checkSchemas(schemas, validator);
    await checkReady(variant, target, signal);
    return { ...originOf(each), promptTokens: (await countText(target, writtenText(variant), signal)).tokens };
  } catch (error) {
    // An engine that is away is no fault of the learner's.
    if (!signal.aborted && isUnanswered(toProblem(error))) throw error;
    return { ...originOf(each), problem: toProblem(error) };
  }
}

/** Rejects if it cannot start. Each different variant runs once, and `problem` is why the rest was given up. */
export async function gradeHandIns(
  { open, view }: Omit<Exercise, "listings">,
  all: readonly Received[],
  options: GradingOptions,
  host: Host,
): Promise<{ grades: Grade[]; problem: Problem | null }> {
  const job = await prepareJob(
    view,
    { ...options, variants: startersOf(view.manifest ?? fail(view.problem!), all) },
    host,
  );
  const exercise = { open, view: job.lab, listings: options.listings() };
  const graded = gradedVariants(all, exercise).flatMap(({ value }) => value ?? []);
  const different = [...new Map(graded.map((each) => [each.hash, each])).values()].map((each) => ({
    ...each,
    target: job.variants.find(({ variant }) => variant.name === each.variant.name)!.target,
  }));

  const inspections = new Map<string, Inspection>();
  for (const each of different) {
    const inspection = await inspect(each, host);
    if (!host.signal.aborted) inspections.set(each.hash, inspection);
  }
  const ready = different.filter(({ hash }) => inspections.get(hash)?.promptTokens !== undefined);
  const left = ready.flatMap((each) => runsOf(job, each)).filter((planned) => !host.store?.resultOf?.(planned));
  options.onInspected?.([...inspections.values()], left.length);

  const results = new Map<string, Result[]>();
  let [givenUp, problem] = [0, null as Problem | null];
  for (const each of ready) {
    if (host.signal.aborted || givenUp >= MOST_GIVEN_UP) break;
    const end = await runVariant(job, each, job.cases);
    results.set(each.hash, end.results);
    givenUp = end.problem ? givenUp + 1 : 0;
    problem = end.problem && (end.results.findLast(({ error }) => error)?.error ?? end.problem);
  }
  const measure = ({ hash }: GradedVariant) => ({ inspection: inspections.get(hash), results: results.get(hash) });
  return { grades: gradesOf(exercise, all, job.repeats, measure), problem };
}
