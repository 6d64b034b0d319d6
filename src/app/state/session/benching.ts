// The Bench panel's job, and then its entry in the notebook.
import { canonical } from "../../../core/base/json";
import { NO_MODELS } from "../../../core/bench/model-axis";
import type { Case } from "../../../core/cases/task";
import { changedPaths } from "../../../core/files/merge";
import type { JobEvent } from "../../../core/job/host";
import type { BenchOptions } from "../../../core/job/run-job";
import type { LabView } from "../../../core/lab/read-lab";
import { withoutFigures } from "../../../core/report/notebook";
import type { Report } from "../../../core/report/report";
import type { VerdictRule } from "../../../core/report/rule";
import type { OpenLab } from "../../platform/browser-labs";
import { notify } from "../notices";
import { comparedModels, preferences } from "../preferences";
import { currentWords } from "../words";
import type { SessionJob, Started } from "./job";
import type { SessionLab } from "./lab";
import type { Notebook } from "./notebook";
import type { SessionResults } from "./results";
import { shownAmong, type SessionScreen } from "./screen";

export function openBenching(
  lab: SessionLab,
  screen: SessionScreen,
  job: SessionJob,
  results: SessionResults,
  notebook: Notebook,
) {
  async function addEntry(open: OpenLab, cases: readonly Case[], { title, rule, variants }: Report, planned: number) {
    const scored = variants.reduce((sum, { results: own, counts }) => sum + own.length - counts.error, 0);
    if (scored === 0) return;
    await notebook.add({
      title,
      manifest: open.manifest,
      files: open.files,
      cases: new Map(cases.map(({ id, hash }) => [id, hash])),
      variants: variants.filter((variant) => variant.results.length > 0).map(withoutFigures),
      rule,
      isPartial: scored < planned,
    });
  }

  /** Results may be up to date under an answer key, or a rule for all the variants, that the notebook has not seen. */
  function isNoted({ files }: OpenLab, { variants }: LabView, rule: VerdictRule): boolean {
    const latest = notebook.getState().entries.at(-1);
    if (!latest || changedPaths(latest.files, files).length > 0) return false;
    return rule.variants.length < variants.length || canonical(latest.rule) === canonical(rule);
  }

  async function run({ open, lab: view, options, host }: Started, more: Partial<BenchOptions>): Promise<void> {
    let [isUpToDate, planned] = [true, 0];
    /** It is stored with the first score, so that a bench which comes to nothing changes no verdict. */
    let waitingRule: VerdictRule | undefined;
    function onEvent(event: JobEvent) {
      if (event.type === "started") {
        [waitingRule, planned] = [event.rule, event.runs.reduce((sum, { length }) => sum + length, 0)];
        results.beginBench(event.runs.map(([first]) => first!));
      }
      if (event.type === "planned" ? event.runs > 0 : event.type === "judged") isUpToDate = false;
      if (event.type === "finished" && !event.result.error && waitingRule) {
        results.keepRule(waitingRule);
        waitingRule = undefined;
      }
      return host.onEvent?.(event);
    }
    const { runJob } = await import("../../../core/job/run-job");
    const { baseline } = results.getState().rules;
    const report = await runJob(view, { ...options, baseline, ...more }, { ...host, onEvent });

    await notebook.loaded;
    if (isUpToDate) notify({ text: currentWords().bench.upToDate });
    if (isUpToDate ? isNoted(open, view, report.rule) : waitingRule) return;
    if (waitingRule) results.keepRule(waitingRule);
    await addEntry(open, view.cases.cases, report, planned);
  }

  /** Runs what is stale, missing or errored; `afresh`, everything. `only` names some variants, which by default run to their end. */
  return (afresh = false, only?: readonly string[], { toTheEnd = only !== undefined } = {}): Promise<void> =>
    job.start("bench", (started) =>
      run(started, {
        variants:
          only ?? shownAmong(lab.view().variants, screen.getState().hiddenVariants).map(({ spec }) => spec.name),
        models: only ? NO_MODELS : comparedModels(),
        untilDecided: preferences.getState().untilDecided && "unless-recorded",
        toTheEnd,
        afresh,
      }),
    );
}

export type StartBench = ReturnType<typeof openBenching>;
