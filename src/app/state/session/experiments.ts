// Next steps, Improve and ablation. Their runs are stored like any bench's, so one that was stopped goes on where it was.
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
import { casesThatCount } from "../../../core/run/conversation";
import { countText, estimate } from "../../../core/run/tokens";
import { inDatabase } from "../../platform/database";
import { tokensKey, type StoredExperiments, type StoredTuning } from "../../platform/database-schema";
import { upgradedExperiments } from "../../platform/upgrade";
import { prefer } from "../preferences";
import type { Scope } from "../scope";
import { currentWords } from "../words";
import type { StartBench } from "./benching";
import type { SessionJob, Started } from "./job";
import type { SessionLab } from "./lab";
import type { SessionResults } from "./results";
import type { SessionScreen } from "./screen";

export const EXPERIMENTS = ["improve", "ablation"] as const;

export const unitKey = ({ tool, start, text }: Unit): string => JSON.stringify([tool, start, text]);

interface ExperimentsState extends StoredExperiments {
  kind: (typeof EXPERIMENTS)[number];
  /** The units that the user has unticked, by `unitKey`. */
  skipped: readonly string[];
  seed: number;
  /** Null for the default. */
  budget: number | null;
  /** The model that proposes edits, if any does. */
  proposer: ModelChoice | null;
}

interface Parts {
  lab: SessionLab;
  screen: SessionScreen;
  job: SessionJob;
  results: SessionResults;
  startBench: StartBench;
}

export function openExperiments({ id, storage }: Scope, { lab, screen, job, results, startBench }: Parts) {
  const store = createStore<ExperimentsState>(() => ({
    kind: "improve",
    skipped: [],
    caseCount: null,
    tokens: new Map(),
    tunings: [],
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
    const cases = sampleOf(casesThatCount(variant, prepared.cases), caseCount ?? Infinity);
    expectRuns((units.length + 1) * cases.length * prepared.repeats);
    const { problem } = await ablate(prepared, { isChosen, cases });
    if (problem) fail(problem);
  }

  /** Gives the name that it got. It is made of the files of `from`, which must still be those that were scored. */
  function addDerived(from: Variant, derived: Variant, wanted: string): string | null {
    let name: string | null = null;
    const isAdded = lab.edit(
      (before, { variants }) => {
        const read = variants.find(({ spec }) => spec.name === from.name)?.read;
        if (read?.hash !== variantHash(from)) fail({ code: "source-changed", variant: from.name });
        const added = withDerivedVariant(before, from, derived, wanted, read.describeKeys);
        name = added.name;
        return added.lab;
      },
      { label: currentWords().experiments.copiedWithChange(from.name) },
    );
    return isAdded ? name : null;
  }

  async function improve(prepared: Job, { host, expectRuns }: Started): Promise<void> {
    const improving = await import("../../../core/improve/improve");
    const { seed, budget, proposer: user } = store.getState();
    const { variant } = prepared.variants[0]!;
    const proposer = user ? await findTarget(host, { lab: variant.settings, user }) : undefined;
    const about = { ...originOf(prepared.variants[0]!), proposer: proposer?.model ?? "", time: Date.now() };
    function onChange(tuning: Tuning): void {
      keep(withTuning({ ...tuning, ...about }));
      storage.tell("tuning", { ...tuning, ...about });
    }
    const rounds = proposer ? improving.DEFAULT_ROUNDS : 0;
    const options = {
      method: "steps",
      seed,
      budget: budget ?? improving.DEFAULT_BUDGET,
      rounds,
      proposer,
      onChange,
    } as const;
    expectRuns(improving.planImprove(variant, prepared.cases, { ...options, repeats: prepared.repeats }).calls);
    const { tuned, heldOut, problem } = await improving.improve(prepared, options);
    if (problem) fail(problem);
    const isNew = !lab.view().variants.some(({ read }) => read?.hash === variantHash(tuned));
    if ((heldOut.versus?.difference ?? 0) > 0 && isNew)
      addDerived(variant, tuned, `${variant.name}-${currentWords().experiments.suffixes.improved}`);
  }

  const start = (variant: string) =>
    job.start("experiment", async (started) => {
      const work = { improve, ablation }[store.getState().kind];
      await work(await prepareJob(started.lab, { ...started.options, variants: [variant] }, started.host), started);
    });

  /** Null if it was stopped, or failed. */
  async function withExamples({ name }: Variant): Promise<Variant | null> {
    let made: Variant | null = null;
    await job.start("bench", async ({ lab: view, options, host }) => {
      const { withOwnExamples } = await import("../../../core/improve/improve");
      made = await withOwnExamples(
        await prepareJob(view, { ...options, variants: [name], takesUnchecked: true }, host),
      );
    });
    return made;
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
    start,
    improve(variant: string): Promise<void> {
      store.setState({ kind: "improve" });
      screen.setState({ selected: variant });
      prefer({ tab: "experiments" });
      return start(variant);
    },
    /** Adds what a step makes of a variant, and benches the two. With no `derived`, the step is that of examples. */
    async tryStep(from: Variant, wanted: string, derived?: Variant): Promise<void> {
      if (job.getState().progress) return;
      const made = derived ?? (await withExamples(from));
      const name = made && addDerived(from, made, wanted);
      if (!name) return;
      showVariant(name, from.name);
      screen.setState({ narrowed: null });
      await startBench(false, [from.name, name], { toTheEnd: false });
    },
    showVariant,
    keepVariant(from: Variant, derived: Variant, suffix: string): string | null {
      const name = addDerived(from, derived, `${from.name}-${suffix}`);
      if (name !== null) showVariant(name, from.name);
      return name;
    },
  };
}
