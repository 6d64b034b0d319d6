import { join } from "node:path";
import type { Problem } from "../../core/base/problem";
import { viewsOn } from "../../core/bench/model-axis";
import { benchWarnings, type PlannedRun } from "../../core/bench/plan";
import { exchangesOf, writeRecording, type RecordedExchange } from "../../core/bench/recorder";
import { labelsOf } from "../../core/cases/labels";
import type { Case } from "../../core/cases/task";
import type { Engine } from "../../core/engines/engine";
import { nextSteps } from "../../core/improve/next-steps";
import type { JobEvent } from "../../core/job/host";
import { runJob } from "../../core/job/run-job";
import { NO_ENGINES } from "../../core/job/targets";
import { chosenVariants } from "../../core/lab/check-lab";
import { readLab } from "../../core/lab/read-lab";
import { toJson, toJunit } from "../../core/report/exports";
import { caseLine, failedGates, type Gates } from "../../core/report/gates";
import { toCsv } from "../../core/report/sheet";
import { wordedReport, type WordedReport } from "../../core/report/worded";
import { doubtfulPasses } from "../../core/score/doubtful";
import { words } from "../../messages/english";
import { wordedStep } from "../../messages/improving";
import { english } from "../host/english";
import { withHost, type Hosted, type HostFlags } from "../host/host";
import { warnOnce } from "../host/progress";
import { EXIT, tell } from "../host/terminal";
import { checkOutputs, giveResults } from "./outputs";
import { readBaseline, readRecording, recordingFile } from "./report-files";
import { reportTable } from "./report-table";

export interface BenchFlags extends HostFlags {
  models?: string[];
  untilDecided?: boolean;
  json?: string;
  junit?: string;
  csv?: string;
  minScore?: number;
  baseline?: string;
  record?: string;
  replay?: string;
}

function gateStatus({ variants }: WordedReport, gates: Gates, cases: readonly Case[]): number {
  const errors = variants.flatMap(({ results }) => results.flatMap(({ error }) => error?.message ?? []));
  for (const message of [...new Set(errors)].slice(0, 5))
    tell(`error in ${errors.filter((other) => other === message).length} run(s): ${message}`);
  const failures = variants.flatMap((variant) => failedGates(variant, gates));
  for (const { gate, message, results } of failures) {
    tell(message);
    if (gate !== "minScore")
      for (const result of results) tell(`  ${caseLine(result, labelsOf(cases).get(result.case))}`);
  }
  if (errors.length > 0) return EXIT.engine;
  return failures.length > 0 ? EXIT.gate : EXIT.ok;
}

function tellWhatGivesWay({ minScore, baseline, record, models, concurrency, untilDecided }: BenchFlags): void {
  const isGate = minScore !== undefined || baseline !== undefined;
  const what = record !== undefined ? "A recording" : isGate ? "A gate" : undefined;
  if (untilDecided && (what ?? models))
    tell(`note: ${what ?? "A comparison of models"} needs every case, so nothing stops early.`);
  if (!what) return;
  if (concurrency === "auto") tell(`note: ${what} must be repeatable, so requests go one at a time.`);
  else if (concurrency > 1) tell(`warning: ${what} should be repeatable, and replies can change with --concurrency.`);
}

/** Follows a job, for what the command says and writes after it. */
function follower({ record }: BenchFlags) {
  const seen = {
    planned: 0,
    engine: undefined as Engine | undefined,
    problem: null as Problem | null,
    exchanges: new Map<PlannedRun, RecordedExchange[]>(),
  };
  function onEvent(event: JobEvent): void {
    if (event.type === "gave-up") seen.problem = event.problem;
    if (event.type === "started")
      [seen.planned, seen.engine] = [event.runs.flat().length, event.runs[0]?.[0]?.target.engine];
    if (record === undefined) return;
    // A recording is in the order of the plan, with the judge's calls last.
    if (event.type === "started") for (const planned of event.runs.flat()) seen.exchanges.set(planned, []);
    if (event.type !== "finished" && event.type !== "judged") return;
    const { planned, run } = event;
    const source = { engine: planned.target.engine.label, model: planned.target.model, date: new Date().toISOString() };
    seen.exchanges.set(planned, exchangesOf(planned, run.events, source));
  }
  return { seen, onEvent };
}

async function benchLab({ disk, lab, listings, options, host, progress }: Hosted, flags: BenchFlags): Promise<number> {
  const { json, junit, csv, record, minScore, untilDecided } = flags;
  const models = flags.models?.map((model) => ({ engine: null, model })) ?? [];
  const chosen = chosenVariants(lab, options.variants);
  benchWarnings(
    chosen.map(({ read }) => read!.variant),
    flags.repeats,
  ).forEach(warnOnce);
  const names = chosen.flatMap((view) => viewsOn(view, models)).map(({ spec }) => spec.name);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, names, lab.cases.cases);
  const replay = flags.replay === undefined ? undefined : readRecording(flags.replay, flags);
  checkOutputs([json, junit, csv, record], join(disk.folder, lab.manifest?.cases ?? ""));
  tellWhatGivesWay(flags);

  const { seen, onEvent } = follower(flags);
  const repeatable = [minScore, baseline, record].some((each) => each !== undefined);
  const report = await runJob(
    lab,
    { ...options, models, untilDecided, repeatable },
    {
      ...host,
      ...(replay && { engines: async () => ({ ...NO_ENGINES, replay }) }),
      onEvent: (event) => (onEvent(event), host.onEvent?.(event)),
    },
  );
  progress.end();

  for (const { name, results } of report.variants) doubtfulPasses(name, results).forEach(warnOnce);
  const view = listings.size > 0 ? readLab(disk.source, disk.manifest, listings) : lab;
  const worded = wordedReport(report, english, wordedStep(nextSteps(view, report, seen.engine)[0], words));
  const finished = report.variants.flatMap(({ results }) => results);
  const isWhole = finished.filter(({ error }) => !error).length === seen.planned;
  const outputs = [
    { file: json, pieces: () => toJson(worded) },
    { file: junit, pieces: () => toJunit(worded) },
    { file: csv, pieces: () => toCsv(worded, lab.cases) },
    {
      file: record && recordingFile(record, isWhole),
      pieces: () => writeRecording([...seen.exchanges.values()].flat()),
    },
  ];
  function status(): number {
    const ofGates = gateStatus(worded, { minScore, baseline }, lab.cases.cases);
    if (seen.problem) tell(english.problem(seen.problem));
    if (!host.signal.aborted) return seen.problem ? EXIT.engine : ofGates;
    tell(`Interrupted after ${finished.length} of ${seen.planned} runs.`);
    return EXIT.interrupted;
  }
  return giveResults(outputs, () => reportTable(report, worded.nextStep), status);
}

export const benchCommand = (path: string, flags: BenchFlags): Promise<number> =>
  withHost(path, flags, (hosted) => benchLab(hosted, flags));
