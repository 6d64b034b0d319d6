// Ablation and tuning. Their runs are stored like any bench's, so one that was stopped goes on where it was.
import { createStore } from "zustand/vanilla";
import { fail } from "../../../core/base/problem";
import { originOf } from "../../../core/bench/identity";
import type { ModelChoice } from "../../../core/bench/model-axis";
import { sampleOf } from "../../../core/improve/ablation";
import { withDerivedVariant } from "../../../core/improve/keep";
import type { Tuning } from "../../../core/improve/tuning";
import { unitsOf, type Unit } from "../../../core/improve/units";
import { findTarget, prepareJob, type Job } from "../../../core/job/prepare";
import { variantHash, type Variant } from "../../../core/lab/variant";
import { countText, estimate } from "../../../core/run/tokens";
import { inDatabase } from "../../platform/database";
import { tokensKey, type StoredExperiments, type StoredTuning } from "../../platform/database-schema";
import { upgradedExperiments } from "../../platform/upgrade";
import { prefer } from "../preferences";
import { currentWords } from "../words";
import type { SessionJob, Started } from "./job";
import type { SessionLab } from "./lab";
import type { SessionResults } from "./results";
import type { Scope } from "./scope";
import type { SessionScreen } from "./screen";

export const EXPERIMENTS = ["ablation", "examples", "tuner"] as const;

export const unitKey = ({ tool, start, text }: Unit): string => JSON.stringify([tool, start, text]);

interface ExperimentsState extends StoredExperiments {
  kind: (typeof EXPERIMENTS)[number];
  /** The units that the user has unticked, by `unitKey`. */
  skipped: readonly string[];
  rounds: number;
  seed: number;
  /** Null for the default. */
  budget: number | null;
  /** Null for the variant's own. */
  proposer: ModelChoice | null;
}

export function openExperiments(
  { id, storage }: Scope,
  lab: SessionLab,
  screen: SessionScreen,
  job: SessionJob,
  results: SessionResults,
) {
  const store = createStore<ExperimentsState>(() => ({
    kind: "ablation",
    skipped: [],
    caseCount: null,
    tokens: new Map(),
    tunings: [],
    rounds: 5,
    seed: 0,
    budget: null,
    proposer: null,
  }));

  function keep(change: Partial<StoredExperiments>): void {
    store.setState(change);
    const { caseCount, tokens, tunings } = store.getState();
    void storage.write("experiments", (db) => db.put("experiments", { caseCount, tokens, tunings }, [id]));
  }

  const withTuning = (tuning: StoredTuning) => ({
    tunings: [...store.getState().tunings.filter(({ time }) => time !== tuning.time), tuning],
  });
  storage.hear("tuning", (tuning) => store.setState(withTuning(tuning)));

  async function ablation(prepared: Job, { host, expectRuns }: Started): Promise<void> {
    const { variant, target } = prepared.variants[0]!;
    const { skipped, caseCount, tokens } = store.getState();
    const isChosen = (unit: Unit) => !skipped.includes(unitKey(unit));
    const units = unitsOf(variant).filter(isChosen);
    if (units.length === 0) fail({ code: "nothing-to-ablate", variant: variant.name });
    const counted = units.map(
      async ({ text }) =>
        [
          tokensKey(target.model, text),
          await countText(target, text, host.signal).catch(() => estimate(text)),
        ] as const,
    );
    keep({ tokens: new Map([...tokens, ...(await Promise.all(counted))]) });
    const { ablate } = await import("../../../core/improve/ablate");
    const cases = sampleOf(prepared.cases, caseCount ?? Infinity);
    expectRuns((units.length + 1) * cases.length * prepared.repeats);
    const { problem } = await ablate(prepared, { isChosen, cases });
    if (problem) fail(problem);
  }

  /** Gives the function that keeps a new tuning as it goes on. */
  function keeping({ variants }: Job, proposer: string): (tuning: Tuning) => void {
    const about = { ...originOf(variants[0]!), proposer, time: Date.now() };
    return (tuning) => {
      keep(withTuning({ ...tuning, ...about }));
      storage.tell("tuning", { ...tuning, ...about });
    };
  }

  async function tuner(prepared: Job, { host, expectRuns }: Started): Promise<void> {
    const { rounds, seed, proposer: wanted } = store.getState();
    const { runsToTune, tune } = await import("../../../core/improve/tuner");
    const proposer = await findTarget(host, { lab: prepared.variants[0]!.variant.settings, user: wanted ?? undefined });
    expectRuns(runsToTune(prepared.cases, { seed, rounds, repeats: prepared.repeats }));
    const onChange = keeping(prepared, proposer.model);
    const { problem } = await tune(prepared, { proposer, rounds, seed, onChange });
    if (problem) fail(problem);
  }

  /** Gives the name that it got. */
  function addDerived(from: Variant, derived: Variant, suffix: string): string | null {
    let name: string | null = null;
    const read = lab.view().variants.find(({ spec }) => spec.name === from.name)?.read;
    const isAdded = lab.edit((before) => {
      const added = withDerivedVariant(before, from, derived, `${from.name}-${suffix}`, read?.describeKeys);
      name = added.name;
      return added.lab;
    });
    return isAdded ? name : null;
  }

  async function examples(prepared: Job, { expectRuns }: Started): Promise<void> {
    const { DEFAULT_BUDGET, planExamples, tuneByExamples } = await import("../../../core/improve/examples");
    const { seed, budget } = store.getState();
    const options = { repeats: prepared.repeats, seed, budget: budget ?? DEFAULT_BUDGET };
    expectRuns(planExamples(prepared.variants[0]!.variant, prepared.cases, options).runs);
    const { original, tuned, heldOut, problem } = await tuneByExamples(prepared, {
      ...options,
      onChange: keeping(prepared, ""),
    });
    if (problem) fail(problem);
    // The new variant is made of the old one's files, which must still be those that were scored.
    const { variants } = lab.view();
    const isUnchanged = variants.some(
      ({ spec, read }) => spec.name === original.name && read?.hash === variantHash(original),
    );
    const isNew = !variants.some(({ read }) => read?.hash === variantHash(tuned));
    if ((heldOut.versus?.difference ?? 0) > 0 && isUnchanged && isNew)
      addDerived(original, tuned, currentWords().experiments.suffixes.improved);
  }

  /** The bench then compares it with the variant that it comes from. */
  function showVariant(name: string, from: string): void {
    screen.setState({ selected: name });
    results.setBaseline(from);
    prefer({ tab: "bench" });
  }

  return {
    ...store,
    loaded: inDatabase(async (db) => {
      const found = await db.get("experiments", [id]);
      if (found)
        store.setState({
          ...upgradedExperiments(found),
          caseCount: (found.caseCount ?? 0) < lab.view().cases.cases.length ? found.caseCount : null,
        });
    }),
    start: (variant: string) =>
      job.start("experiment", async (started) => {
        const work = { examples, ablation, tuner }[store.getState().kind];
        await work(await prepareJob(started.lab, { ...started.options, variants: [variant] }, started.host), started);
      }),
    showVariant,
    keepVariant(from: Variant, derived: Variant, suffix: string): string | null {
      const name = addDerived(from, derived, suffix);
      if (name !== null) showVariant(name, from.name);
      return name;
    },
  };
}
