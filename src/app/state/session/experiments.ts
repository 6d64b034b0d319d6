// Ablation and tuning. Their runs are stored like any bench's, so one that was stopped goes on where it was.
import { createStore } from "zustand/vanilla";
import { planAblation, sampleOf } from "../../../core/analysis/ablation";
import { withDerivedVariant } from "../../../core/analysis/keep";
import type { Tuning } from "../../../core/analysis/tuner";
import { unitsOf, type Unit } from "../../../core/analysis/units";
import { fail } from "../../../core/base/problem";
import { bench } from "../../../core/bench/bench";
import type { ModelChoice } from "../../../core/bench/model-axis";
import { originOf } from "../../../core/bench/results";
import type { Variant } from "../../../core/lab/variant";
import { countText, estimate } from "../../../core/run/tokens";
import { inDatabase } from "../../platform/database";
import { tokensKey, type StoredExperiments } from "../../platform/database-schema";
import { prefer } from "../preferences";
import type { Job, Prepared } from "./job";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";
import type { SessionScreen } from "./screen";
import type { Targets } from "./targets";

export const unitKey = ({ tool, start, text }: Unit): string => JSON.stringify([tool, start, text]);

interface ExperimentsState extends StoredExperiments {
  kind: "ablation" | "tuner";
  /** The units that the user has unticked, by `unitKey`. */
  skipped: readonly string[];
  rounds: number;
  seed: number;
  /** Null for the variant's own. */
  proposer: ModelChoice | null;
}

export function openExperiments({ id }: Scope, lab: SessionLab, screen: SessionScreen, job: Job, targets: Targets) {
  const store = createStore<ExperimentsState>(() => ({
    kind: "ablation",
    skipped: [],
    caseCount: null,
    tokens: new Map(),
    tunings: [],
    rounds: 5,
    seed: 0,
    proposer: null,
  }));

  function keep(change: Partial<StoredExperiments>): void {
    store.setState(change);
    const { caseCount, tokens, tunings } = store.getState();
    void inDatabase((db) => db.put("experiments", { caseCount, tokens, tunings }, [id]));
  }

  async function ablate({
    entrants: [entrant],
    cases,
    repeats,
    approved,
    concurrency,
    services,
  }: Prepared): Promise<void> {
    const { variant, target } = entrant!;
    const { skipped, caseCount, tokens } = store.getState();
    const units = unitsOf(variant).filter((unit) => !skipped.includes(unitKey(unit)));
    if (units.length === 0) fail({ code: "nothing-to-ablate", variant: variant.name });
    const counted = units.map(
      async ({ text }) =>
        [
          tokensKey(target.model, text),
          await countText(target, text, services.signal).catch(() => estimate(text)),
        ] as const,
    );
    keep({ tokens: new Map([...tokens, ...(await Promise.all(counted))]) });
    const { cells } = planAblation(entrant!, units, sampleOf(cases, caseCount ?? Infinity), repeats, approved);
    const ended = await bench({ cells, concurrency, stopsAt: ({ code }) => code === "no-recording" }, services);
    const problem = ended.problem ?? ended.resultsOf(cells).find(({ error }) => error)?.error;
    if (problem) fail(problem);
  }

  async function improve({ entrants: [entrant], services, expectRuns, ...plan }: Prepared): Promise<void> {
    const { rounds, seed, proposer: wanted, tunings } = store.getState();
    const { runsToTune, splitCases, tune } = await import("../../../core/analysis/tuner");
    const proposer = await targets.of(wanted ?? entrant!.variant.settings);
    const about = { ...originOf(entrant!), proposer: proposer.model, time: Date.now() };
    expectRuns(runsToTune(splitCases(plan.cases, seed), rounds, plan.repeats));
    const onChange = (tuning: Tuning) => keep({ tunings: [...tunings, { ...tuning, ...about }] });
    const { problem } = await tune({ ...services, ...plan, entrant: entrant!, proposer, rounds, seed, onChange });
    if (problem) fail(problem);
  }

  return {
    ...store,
    loaded: inDatabase(async (db) => {
      const found = await db.get("experiments", [id]);
      if (found)
        store.setState({
          ...found,
          caseCount: (found.caseCount ?? 0) < lab.view().cases.cases.length ? found.caseCount : null,
        });
    }),
    start: (variant: string) =>
      job.start("experiment", store.getState().kind === "ablation" ? ablate : improve, [variant]),
    /** Adds it to the lab, beside the one that it comes from, which the bench then compares it with. */
    keepVariant(from: Variant, derived: Variant, suffix: string): string | null {
      let name: string | null = null;
      const isAdded = lab.edit((before) => {
        const added = withDerivedVariant(before, from, derived, `${from.name}-${suffix}`);
        name = added.name;
        return added.lab;
      });
      if (!isAdded) return null;
      screen.setState({ selected: name, reference: from.name });
      prefer({ tab: "bench" });
      return name;
    },
  };
}
