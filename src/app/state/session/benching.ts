// The Bench panel's job: every variant on every case, and then an entry in the notebook.
import { fail } from "../../../core/base/problem";
import { bench } from "../../../core/bench/bench";
import { byModel, planCells, seriesOf, type Cell, type Entrant } from "../../../core/bench/cells";
import { NO_MODELS } from "../../../core/bench/model-axis";
import { resultsOf, type VariantResults } from "../../../core/bench/report";
import { withBenched } from "../../../core/bench/standings";
import { changedPaths } from "../../../core/lab/merge";
import { notify } from "../notices";
import { nextTask } from "../pacing";
import { comparedModels } from "../preferences";
import { currentWords } from "../words";
import type { Job, Prepared } from "./job";
import type { SessionLab } from "./lab";
import type { Notebook } from "./notebook";
import type { SessionResults } from "./results";

export function openBenching(lab: SessionLab, job: Job, results: SessionResults, notebook: Notebook) {
  async function run(
    { open, entrants, cases, repeats, approved, concurrency, services }: Prepared,
    afresh: boolean,
  ): Promise<void> {
    const plans = new Map<Entrant, Cell[]>();
    for (const entrant of byModel(entrants)) {
      await nextTask();
      plans.set(entrant, planCells([entrant], cases, repeats, approved));
    }
    // A variant that is stopped before its first run keeps showing its earlier score.
    let { lineage } = results.getState();
    for (const [{ variant }, [first]] of plans) lineage = withBenched(lineage, variant.name, seriesOf(first!.key));
    results.setLineage(lineage);
    await nextTask();

    const cells = [...plans.values()].flat();
    const isUpToDate = !afresh && cells.every((cell) => results.kept.resultOf(cell));
    const ended = await bench({ cells, concurrency, afresh }, services);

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

  /** Runs what is stale, missing or errored; `afresh`, everything. `only` names some variants. */
  return (afresh = false, only?: readonly string[]): Promise<void> =>
    job.start("bench", (prepared) => run(prepared, afresh), only, only ? NO_MODELS : comparedModels());
}
