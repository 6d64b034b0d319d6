import { join } from "node:path";
import type { Problem } from "../../core/base/problem";
import { freeName } from "../../core/base/text";
import { viewsOn } from "../../core/bench/model-axis";
import { benchWarnings, type PlannedRun } from "../../core/bench/plan";
import type { Program } from "../../core/bench/program";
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
import { caseLine, failedGates, type GateFailure } from "../../core/report/gates";
import { warningsOf, type Report } from "../../core/report/report";
import { toCsv } from "../../core/report/sheet";
import { wordedReport, type WordedReport } from "../../core/report/worded";
import { doubtfulPasses } from "../../core/score/doubtful";
import { toSummary } from "../../messages/documents/summary";
import { words } from "../../messages/english";
import { wordedStep } from "../../messages/improving";
import { english } from "../host/english";
import { withHost, type Hosted, type HostFlags } from "../host/host";
import { warnOnce } from "../host/progress";
import { EXIT, tell } from "../host/terminal";
import { checkOutputs, giveResults, type Output } from "./outputs";
import type { ProgramFunction } from "./program-function";
import { readBaseline, readRecording, recordingFile } from "./report-files";
import { reportTable } from "./report-table";

export interface BenchFlags extends HostFlags {
  models?: string[];
  untilDecided?: boolean;
  json?: string;
  junit?: string;
  csv?: string;
  html?: string;
  markdown?: string;
  program?: string | ProgramFunction;
  minScore?: number;
  baseline?: string;
  record?: string;
  replay?: string;
}

const errorsIn = ({ variants }: WordedReport): string[] =>
  variants.flatMap(({ results }) => results.flatMap(({ error }) => error?.message ?? []));

function errorLines(worded: WordedReport): string[] {
  const errors = errorsIn(worded);
  const timesOf = (message: string) => errors.filter((other) => other === message).length;
  return [...new Set(errors)].slice(0, 5).map((message) => `error in ${timesOf(message)} run(s): ${message}`);
}

const gateLines = (failures: readonly GateFailure[], cases: readonly Case[]): string[] =>
  failures.flatMap(({ gate, message, results }) => [
    message,
    ...(gate === "minScore" ? [] : results).map((result) => `  ${caseLine(result, labelsOf(cases).get(result.case))}`),
  ]);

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

async function openProgram({ program, timeout }: BenchFlags, { lab, host }: Hosted) {
  if (program === undefined) return undefined;
  const name = freeName("program", (taken) => lab.variants.some(({ spec }) => spec.name === taken));
  return typeof program === "string"
    ? (await import("./program-command")).openCommand(name, program, host)
    : (await import("./program-function")).openFunction(name, program, timeout);
}

export interface Benched {
  report: Report;
  worded: WordedReport;
  outputs: Output[];
  status: number;
  /** Why the status is not 0. */
  reasons: string[];
}

export async function benchLab(hosted: Hosted, flags: BenchFlags): Promise<Benched> {
  const program = await openProgram(flags, hosted);
  try {
    return await benchWith(program, hosted, flags);
  } finally {
    program?.close?.();
  }
}

async function benchWith(program: Program | undefined, hosted: Hosted, flags: BenchFlags): Promise<Benched> {
  const { disk, lab, listings, options, host, progress } = hosted;
  const { json, junit, csv, html, markdown, record, minScore, untilDecided } = flags;
  const { cases } = lab.cases;
  const models = flags.models?.map((model) => ({ engine: null, model })) ?? [];
  const chosen = chosenVariants(lab, options.variants);
  benchWarnings(
    chosen.map(({ read }) => read!.variant),
    flags.repeats,
  ).forEach(warnOnce);
  const names = [
    ...chosen.flatMap((view) => viewsOn(view, models)).map(({ spec }) => spec.name),
    ...(program ? [program.name] : []),
  ];
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, names, cases);
  const replay = flags.replay === undefined ? undefined : readRecording(flags.replay, flags);
  checkOutputs([json, junit, csv, html, markdown, record], join(disk.folder, lab.manifest?.cases ?? ""));
  tellWhatGivesWay(flags);

  const { seen, onEvent } = follower(flags);
  const repeatable = [minScore, baseline, record].some((each) => each !== undefined);
  const report = await runJob(
    lab,
    { ...options, models, untilDecided, repeatable, program },
    {
      ...host,
      ...(replay && { engines: async () => ({ ...NO_ENGINES, replay }) }),
      onEvent: (event) => (onEvent(event), host.onEvent?.(event)),
    },
  );
  progress.end();

  for (const { name, results, program: isProgram } of report.variants)
    [...(isProgram ? warningsOf(results) : []), ...doubtfulPasses(name, results)].forEach(warnOnce);
  const view = listings.size > 0 ? readLab(disk.source, disk.manifest, listings) : lab;
  const next = wordedStep(nextSteps(view, report, seen.engine)[0], words);
  const worded = wordedReport(report, english, next);
  const finished = report.variants.flatMap(({ results }) => results);
  const isWhole = finished.filter(({ error }) => !error).length === seen.planned;
  const failures = worded.variants.flatMap((variant) => failedGates(variant, { minScore, baseline }));
  const endings = [
    ...(seen.problem ? [english.problem(seen.problem)] : []),
    ...(host.signal.aborted ? [`Interrupted after ${finished.length} of ${seen.planned} runs.`] : []),
  ];
  const toHtml = html === undefined ? undefined : (await import("../../display/report/html")).toHtml;
  const summary = {
    cases,
    baseline,
    failures: [...errorLines(worded), ...failures.map(({ message }) => message.replace(/:$/, ".")), ...endings],
  };
  const outputs = [
    { file: json, pieces: () => toJson(worded) },
    { file: junit, pieces: () => toJunit(worded) },
    { file: csv, pieces: () => toCsv(worded, lab.cases) },
    { file: html, pieces: () => [toHtml!({ report, lab: view, time: Date.now(), next }, words)] },
    { file: markdown, pieces: () => [toSummary(report, summary, words)] },
    {
      file: record && recordingFile(record, isWhole),
      pieces: () => writeRecording([...seen.exchanges.values()].flat()),
    },
  ];
  const hasErrors = seen.problem !== null || errorsIn(worded).length > 0;
  const status = host.signal.aborted
    ? EXIT.interrupted
    : hasErrors
      ? EXIT.engine
      : failures.length > 0
        ? EXIT.gate
        : EXIT.ok;
  return {
    report,
    worded,
    outputs,
    status,
    reasons: [...errorLines(worded), ...gateLines(failures, cases), ...endings],
  };
}

export const benchCommand = (path: string, flags: BenchFlags): Promise<number> =>
  withHost(path, flags, async (hosted) => {
    const { report, worded, outputs, status, reasons } = await benchLab(hosted, flags);
    const table = () => reportTable(report, worded.nextStep);
    return giveResults(outputs, table, () => (reasons.forEach(tell), status));
  });
