import { fail } from "../../core/base/problem";
import { bench, type BenchEvent } from "../../core/bench/bench";
import { benchWarnings, byModel, planCells, type Cell, type Entrant } from "../../core/bench/cells";
import { untilDecided } from "../../core/bench/deciding";
import { toJson, toJunit } from "../../core/bench/exports";
import { labFacts } from "../../core/bench/facts";
import { caseLine, failedGates, type Gates } from "../../core/bench/gates";
import type { Concurrency } from "../../core/bench/lanes";
import { nameOn, onModel } from "../../core/bench/model-axis";
import { exchangesOf, type RecordedExchange } from "../../core/bench/recorder";
import { buildReport, resultsOf, withDecisions, type Report } from "../../core/bench/report";
import { needsJudge } from "../../core/cases/task";
import type { Target } from "../../core/engines/engine";
import type { Lab } from "../../core/lab/check-lab";
import type { Variant } from "../../core/lab/variant";
import { replayTarget, type Recording } from "../../core/recordings/recording";
import type { Services } from "../../core/run/loop";
import { doubtfulPasses } from "../../core/score/doubtful";
import { JUDGE } from "../../core/score/judge";
import { connectJudge, connectVariants, type EngineFlags } from "../host/engines";
import { english } from "../host/english";
import { checkWritable, print, writeWhole } from "../host/output";
import { withPreparedLab, type LabFlags } from "../host/prepare-lab";
import { inTerminal, warnOnce } from "../host/progress";
import { EXIT, tell } from "../host/terminal";
import { readBaseline, readRecording, saveRecording } from "./report-files";
import { reportTable } from "./report-table";

export interface BenchFlags extends EngineFlags, LabFlags {
  repeats: number;
  concurrency: Concurrency;
  untilDecided?: boolean;
  cache?: string;
  json?: string;
  junit?: string;
  minScore?: number;
  baseline?: string;
  record?: string;
  replay?: string;
}

function writeReport(report: Report, table: () => string, { json, junit }: BenchFlags): void {
  // The files first: whoever was reading the terminal may have gone.
  if (json !== undefined && json !== "-") writeWhole(json, toJson(report));
  if (junit !== undefined) writeWhole(junit, toJunit(report));
  print(json === "-" ? toJson(report) : [table()]);
}

function gateStatus({ variants }: Report, gates: Gates): number {
  const errors = variants.flatMap(({ results }) => results.flatMap(({ error }) => error?.message ?? []));
  for (const message of [...new Set(errors)].slice(0, 5))
    tell(`error in ${errors.filter((other) => other === message).length} run(s): ${message}`);
  const failures = variants.flatMap((variant) => failedGates(variant, gates));
  for (const { gate, message, results } of failures) {
    tell(message);
    if (gate === "baseline") for (const result of results) tell(`  ${caseLine(result)}`);
  }
  if (errors.length > 0) return EXIT.engine;
  return failures.length > 0 ? EXIT.gate : EXIT.ok;
}

function recordedJudge({ cases }: Lab, recording: Recording, { judgeModel }: BenchFlags): Target | undefined {
  const target = cases.some(needsJudge) ? replayTarget(recording, JUDGE.settings, JUDGE.name) : undefined;
  const isOther = target && judgeModel !== undefined && ![judgeModel, `${judgeModel}:latest`].includes(target.model);
  return isOther ? fail({ code: "other-model-recorded", model: judgeModel, known: [target.model] }) : target;
}

function recordedEntrants(variants: readonly Variant[], recording: Recording, flags: BenchFlags): Entrant[] {
  const replayed = (variant: Variant) => ({ variant, target: replayTarget(recording, variant.settings, variant.name) });
  const { models } = flags;
  if (!models) return variants.map(replayed);
  const entrants = variants.flatMap((variant) =>
    models.map((model) => ({ ...replayed(onModel(variant, model)), axes: { variant: variant.name, model } })),
  );
  // Otherwise one model's replies would stand in for another's.
  const missing = entrants.find(({ variant }) => !recording.sources.some((source) => source.variant === variant.name));
  const known = [...new Set(recording.sources.map((source) => source.variant))];
  return missing ? fail({ code: "other-model-recorded", model: missing.variant.name, known }) : entrants;
}

/** A gate or a recording needs every case, and the same replies next time. */
function repeatable(flags: BenchFlags): Pick<BenchFlags, "concurrency" | "untilDecided"> {
  const { minScore, baseline, record, concurrency } = flags;
  if (minScore === undefined && baseline === undefined && record === undefined) return flags;
  const what = record === undefined ? "A gate" : "A recording";
  if (flags.untilDecided) tell(`note: ${what} needs every case, so nothing stops early.`);
  if (concurrency === "auto") tell(`note: ${what} must be repeatable, so requests go one at a time.`);
  else if (concurrency > 1) tell(`warning: ${what} should be repeatable, and replies can change with --concurrency.`);
  return { concurrency: concurrency === "auto" ? 1 : concurrency };
}

export const benchCommand = (path: string, flags: BenchFlags): Promise<number> =>
  withPreparedLab(path, flags, (lab, services) => benchLab(lab, services, flags));

async function benchLab(lab: Lab, services: Services, flags: BenchFlags): Promise<number> {
  const { variants } = lab;
  benchWarnings(variants, flags.repeats).forEach(warnOnce);
  const names = variants.flatMap(({ name }) => flags.models?.map((model) => nameOn({ variant: name, model })) ?? name);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, names, lab.cases);
  const recording = flags.replay === undefined ? undefined : readRecording(flags.replay, flags.model);
  const entrants = recording ? recordedEntrants(variants, recording, flags) : await connectVariants(variants, flags);
  const judge = recording ? recordedJudge(lab, recording, flags) : await connectJudge(lab, flags);
  for (const file of [flags.json === "-" ? undefined : flags.json, flags.junit, flags.record])
    if (file !== undefined) checkWritable(file);

  const plans = new Map(
    byModel(entrants).map((each) => [each, planCells([each], lab.cases, flags.repeats, flags.trust ?? false)]),
  );
  const cells = [...plans.values()].flat();
  const { concurrency, untilDecided: mayStop } = repeatable(flags);
  const order = mayStop ? untilDecided([...plans.values()], plans.get(entrants[0]!)!, lab.cases) : { cells };
  const recorded = new Map<Cell, RecordedExchange[]>();
  const watching = inTerminal(services, flags);
  function onEvent(event: BenchEvent): void {
    watching.onEvent(event);
    if (!("cell" in event) || flags.record === undefined) return;
    const { cell, run } = event;
    recorded.set(
      cell,
      exchangesOf(cell, run.events, {
        engine: cell.target.engine.label,
        model: cell.target.model,
        date: new Date().toISOString(),
      }),
    );
  }
  const end = await bench({ ...order, concurrency, marked: lab.cases }, { ...watching, judge, onEvent });
  watching.end();

  const benched = entrants.map((entrant) => resultsOf(entrant, lab.cases, end.resultsOf(plans.get(entrant)!)));
  const results = flags.untilDecided ? withDecisions(benched, lab.cases, flags.repeats) : benched;
  for (const each of results) doubtfulPasses(each.name, each.results).forEach(warnOnce);
  const facts = labFacts(lab.cases, results, (question) => end.verdicts.get(question));
  const report = buildReport(lab.title, results, facts, english);
  writeReport(report, () => reportTable(report, results, facts), flags);
  const finished = end.resultsOf(cells);
  const isWhole = finished.filter(({ error }) => !error).length === cells.length;
  if (flags.record !== undefined)
    saveRecording(
      flags.record,
      [...cells, ...[...recorded.keys()].filter(({ variant }) => variant === JUDGE)].flatMap(
        (cell) => recorded.get(cell) ?? [],
      ),
      isWhole,
    );
  const status = gateStatus(report, { minScore: flags.minScore, baseline });
  if (end.problem) tell(english.problem(end.problem));
  if (!watching.signal.aborted) return end.problem ? EXIT.engine : status;
  tell(`Interrupted after ${finished.length} of ${cells.length} runs.`);
  return EXIT.interrupted;
}
