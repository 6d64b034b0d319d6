// From a lab and the user's options to variants that are ready to run, with everything checked and approved.
import { fail, toProblem, type Attempt } from "../base/problem";
import type { Concurrency } from "../bench/concurrency";
import { NO_MODELS, viewsOn, type BenchView, type ModelChoice } from "../bench/model-axis";
import { planRuns, type Approval, type PlannedRun, type VariantOnModel } from "../bench/plan";
import type { Program } from "../bench/program";
import type { BenchServices } from "../bench/services";
import { looksOf, needsJudge, onlyFirstCall, type Case } from "../cases/task";
import type { Target } from "../engines/engine";
import { targetWithoutEngine } from "../engines/no-engine";
import { checkCases, chosenVariants, uncheckedCase, variantProblem } from "../lab/check-lab";
import type { Wanted } from "../lab/manifest";
import type { LabView } from "../lab/read-lab";
import { lastingChanges } from "../lab/server-listing";
import { plainVariant, type Variant } from "../lab/variant";
import { UNSEEN_ENGINE } from "../report/report";
import { lookedAt } from "../run/looking";
import { checkReady } from "../run/readiness";
import { JUDGE } from "../score/judge";
import type { Host } from "./host";
import { chooseTarget, judgeWish, labChoices, refusalOf, wishOf, type Wish } from "./targets";

export interface JobOptions {
  /** By default, all. */
  variants?: readonly string[];
  /** Each variant runs on each of these. */
  models?: readonly ModelChoice[];
  /** In place of the lab's. */
  judge?: Partial<Wanted>;
  repeats: number;
  concurrency: Concurrency;
  /** Replies that nothing checks are worth making, since the user will read them. */
  takesUnchecked?: boolean;
  /** It runs after `variants`, of which there may then be none. */
  program?: Program;
}

export interface Job extends Pick<JobOptions, "repeats" | "concurrency"> {
  lab: LabView;
  cases: readonly Case[];
  variants: VariantOnModel[];
  approved: Approval;
  services: BenchServices;
}

/** For each wish, the model that answers for it and is allowed to, or the reason why there is none. */
async function targetsFor(host: Host, wishes: readonly Wish[]): Promise<Attempt<Target>[]> {
  if (wishes.length === 0) return [];
  const engines = await host.engines(wishes);
  host.signal.throwIfAborted();
  const refused = await host.refusedModels(labChoices(engines, wishes), engines);
  return wishes.map((wish) => {
    const refusal = refused.find(({ by }) => by === (wish.by ?? ""));
    return refusal ? { problem: refusalOf(refusal) } : chooseTarget(engines, wish);
  });
}

const orFail = <Value>({ value, problem }: Attempt<Value>): Value => (problem ? fail(problem) : value);

/** Throws if there is none. */
export const findTarget = async (host: Host, wish: Wish): Promise<Target> =>
  orFail((await targetsFor(host, [wish]))[0]!);

async function warnOfEngine({ variant, target }: VariantOnModel, host: Host): Promise<void> {
  for (const problem of await checkReady(variant, target, host.signal))
    await host.onEvent?.({ type: "warned", problem });
}

const viewsOf = (
  lab: LabView,
  { variants, models = NO_MODELS }: Pick<JobOptions, "variants" | "models">,
): BenchView[] => chosenVariants(lab, variants).flatMap((view) => viewsOn(view, models));

/**
 * Each chosen variant, by name, on the model that it will run on, or the reason why it cannot run. Their servers are
 * started, and asked for their tools again. `others` are approved with them.
 */
export async function resolveVariants(
  given: LabView,
  options: Pick<JobOptions, "variants" | "models">,
  host: Host,
  others: readonly Wish[] = [],
) {
  const chosen = viewsOf(given, options);
  const targets = await targetsFor(host, [...chosen.map(wishOf), ...others]);
  const needed = chosen.flatMap(({ spec }, index) =>
    targets[index]!.value ? spec.servers.map(({ name }) => name) : [],
  );
  const { lab, servers, problems } = await host.startServers([...new Set(needed)]);

  async function resolve(view: BenchView, target: Attempt<Target>): Promise<Attempt<VariantOnModel>> {
    const problem =
      view.spec.servers.map(({ name }) => problems.get(name)).find(Boolean) ??
      (await variantProblem(view, host.validator));
    if (problem) return { problem };
    if (target.problem) return target;
    const value = { variant: view.read!.variant, target: target.value, axes: view.axes };
    return warnOfEngine(value, host).then(
      () => ({ value }),
      (error: unknown) => ({ problem: toProblem(error) }),
    );
  }
  const found = viewsOf(lab, options).map(
    async (view, index) => [view.spec.name, await resolve(view, targets[index]!)] as const,
  );
  return { lab, servers, found: new Map(await Promise.all(found)), others: targets.slice(chosen.length) };
}

/** Two names for one model would compare it with itself. */
function checkModelsDiffer(variants: readonly VariantOnModel[]): void {
  const places = variants.map(({ variant, axes, target }) =>
    [axes?.variant ?? variant.name, target.address, target.model].join("\n"),
  );
  const twice = variants.find(({ target }, index) => target.address && places.indexOf(places[index]!) < index);
  if (twice) fail({ code: "model-named-twice", model: twice.target.model });
}

async function asVariant(
  program: Program,
  lab: LabView,
  named: readonly Variant[],
  { validator, sandbox }: Host,
): Promise<VariantOnModel> {
  // The page benches no program, and its first screen would carry this.
  const { programRun } = await import("../bench/program");
  const talk = lab.cases.cases.find(({ history, turns }) => history.length > 0 || turns);
  if (talk && program.kind === "command") fail({ code: "command-in-conversation", at: talk.at });
  const variants = named.length > 0 ? named : lab.variants.flatMap(({ read }) => read?.variant ?? []);
  const scoring = { variants, validator, sandbox, contextSize: program.contextSize };
  return {
    variant: plainVariant(program.name),
    target: targetWithoutEngine(UNSEEN_ENGINE),
    perform: async (each, signal) => programRun(each, await program.run(each, signal), { ...scoring, signal }),
  };
}

/** Throws the first reason why the job cannot run. It asks no model anything. */
export async function prepareJob(given: LabView, options: JobOptions, host: Host): Promise<Job> {
  const { validator, sandbox, signal, store, mostAtOnce, onEvent } = host;
  const manifest = given.manifest ?? fail(given.problem!);
  const { cases } = given.cases;
  const ofJudge = cases.some(needsJudge) ? [judgeWish(manifest.judge, options.models ?? NO_MODELS, options.judge)] : [];
  const { lab, servers, found, others } = await resolveVariants(given, options, host, ofJudge);
  const variants = [...found.values()].map(orFail);
  checkModelsDiffer(variants);
  const written = variants.map(({ variant }) => variant);
  await checkCases(lab, written, validator);
  if (options.program) variants.push(await asVariant(options.program, lab, written, host));
  for (const problem of options.takesUnchecked ? [] : uncheckedCase(cases, written)) fail(problem);
  const [judge] = others.map((target) => ({ ...orFail(target), language: manifest.language }));
  if (judge) await warnOfEngine({ variant: JUDGE, target: judge }, host);
  signal.throwIfAborted();
  const looked = [...new Set(cases.flatMap((each) => looksOf(each).flat()).map(({ tool }) => tool))];
  const gated = variants
    .flatMap(({ variant }) => [...variant.tools, ...looked.map((name) => lookedAt(variant, name))])
    .filter((tool) => tool.confirm);
  const approved = await host.approveTools(gated, cases.every(onlyFirstCall) ? [] : lastingChanges(gated));
  const services = { validator, sandbox, signal, store, mostAtOnce, onEvent, servers, judge };
  return { lab, cases, variants, approved, services, repeats: options.repeats, concurrency: options.concurrency };
}

export const runsOf = (job: Job, variant: VariantOnModel, cases = job.cases): PlannedRun[] =>
  planRuns(variant, cases, job.repeats, job.approved);
