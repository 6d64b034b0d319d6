// The Bench panel's job: every variant on every case, and then an entry in the notebook.
import { fail } from "../../../core/base/problem";
import { bench, type BenchEvent, type BenchPlan } from "../../../core/bench/bench";
import { byModel, planCells, seriesOf, type Cell, type Entrant } from "../../../core/bench/cells";
import { failedFirst, untilDecided, type FailedBefore } from "../../../core/bench/deciding";
import { NO_MODELS } from "../../../core/bench/model-axis";
import { resultsOf, type VariantResults } from "../../../core/bench/report";
import { withBenched, type Lineage } from "../../../core/bench/standings";
import { changedPaths } from "../../../core/files/merge";
import { isRecording } from "../../../core/recordings/recording";
import { notify } from "../notices";
import { nextTask } from "../pacing";
import { comparedModels, preferences } from "../preferences";
import { currentWords } from "../words";
import type { Job, Prepared } from "./job";
import type { SessionLab } from "./lab";
import type { Notebook } from "./notebook";
import type { SessionResults } from "./results";
import type { SessionScreen } from "./screen";

export function openBenching(
  lab: SessionLab,
  screen: SessionScreen,
  job: Job,
  results: SessionResults,
  notebook: Notebook,
) {
  const failedBefore: FailedBefore = ({ variant, case: { id } }) => {
    const { lineage, results: stored } = results.getState();
    const earlier = stored.get(lineage.get(variant.name)?.[1] ?? "")?.byCase.get(id) ?? [];
    return earlier.some(({ result }) => result.outcome === "wrong" || result.outcome === "invalid");
  };

  async function run(
    { open, entrants, cases, repeats, approved, concurrency, services }: Prepared,
    { afresh, mayStop }: { afresh: boolean; mayStop: boolean },
  ): Promise<void> {
    const plans = new Map<Entrant, Cell[]>();
    for (const entrant of byModel(entrants)) {
      await nextTask();
      plans.set(entrant, planCells([entrant], cases, repeats, approved));
    }
    // A variant that is stopped before its first run keeps showing its earlier score.
    const { results: stored, lineage: known } = results.getState();
    // Benches that stored nothing must not push out those that did.
    let lineage: Lineage = new Map([...known].map(([name, all]) => [name, all.filter((series) => stored.has(series))]));
    for (const [{ variant }, [first]] of plans) lineage = withBenched(lineage, variant.name, seriesOf(first!.key));
    results.setLineage(lineage);
    await nextTask();

    const cells = [...plans.values()].flat();
    let [isUpToDate, made, spared] = [true, 0, 0];
    function onEvent(event: BenchEvent) {
      if (event.type === "planned" ? event.runs > 0 : event.type === "judged") isUpToDate = false;
      if (event.type === "finished") made++;
      if (event.type === "spared") spared++;
      return services.onEvent?.(event);
    }
    const benchIn = (order: Pick<BenchPlan, "cells" | "spares">) =>
      bench({ ...order, concurrency, afresh, marked: cases }, { ...services, onEvent });
    // The table of models reads the usual test as the runs come, and failures that went first would bias it.
    const everything = {
      cells: [...plans].flatMap(([{ axes }, own]) => (axes ? own : failedFirst(own, failedBefore))),
    };
    const baseline = entrants.find(({ variant }) => variant.name === screen.getState().reference) ?? entrants[0]!;
    // A recording answers at once, so there is nothing to save.
    const stops = mayStop && entrants.length > 1 && !entrants.some(({ target }) => isRecording(target.engine.label));
    let ended = await benchIn(
      stops ? untilDecided([...plans.values()], plans.get(baseline)!, cases, failedBefore) : everything,
    );
    // Every verdict was sure before the user asked, so what they want is the rest.
    if (made === 0 && spared > 0) ended = await benchIn(everything);

    await notebook.loaded;
    const latest = notebook.getState().entries.at(-1);
    if (isUpToDate) notify({ text: currentWords().bench.upToDate });
    // Results may be up to date because they were scored again, under an answer key that the notebook has not seen.
    if (isUpToDate && latest && changedPaths(latest.files, open.files).length === 0) return;

    const variants: VariantResults[] = [];
    for (const entrant of entrants) {
      await nextTask();
      variants.push(resultsOf(entrant, cases, ended.resultsOf(plans.get(entrant)!)));
    }
    const scored = variants.reduce((sum, variant) => sum + variant.results.filter(({ error }) => !error).length, 0);
    if (scored > 0)
      await notebook.add({
        title: lab.viewOf(open).manifest?.title ?? "",
        manifest: open.manifest,
        files: open.files,
        cases: new Map(cases.map(({ id, hash }) => [id, hash])),
        variants: variants.filter((variant) => variant.results.length > 0),
        isPartial: scored < cells.length,
      });
    if (ended.problem) fail(ended.problem);
  }

  /** Runs what is stale, missing or errored; `afresh`, everything. `only` names some variants, which run to their end. */
  return (afresh = false, only?: readonly string[]): Promise<void> => {
    const models = only ? NO_MODELS : comparedModels();
    const mayStop = preferences.getState().untilDecided && !afresh && !only && models.length === 0;
    return job.start("bench", (prepared) => run(prepared, { afresh, mayStop }), only, models);
  };
}
