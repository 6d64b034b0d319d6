import { fail } from "../core/base/problem";
import { bench, type BenchEvent } from "../core/bench/bench";
import { benchWarnings, planCells, type Cell, type Entrant } from "../core/bench/cells";
import { toJson, toJunit } from "../core/bench/exports";
import { caseLine, failedGates, type Gates } from "../core/bench/gates";
import { nameOn, onModel } from "../core/bench/model-axis";
import { exchangesOf, type RecordedExchange } from "../core/bench/recorder";
import { replayTarget } from "../core/bench/recording";
import { buildReport, resultsOf, type Report } from "../core/bench/report";
import type { Lab } from "../core/lab/check-lab";
import type { Variant } from "../core/lab/variant";
import type { Services } from "../core/run/loop";
import { connectVariants, type EngineFlags } from "./engines";
import { english } from "./english";
import { checkWritable, print, writeWhole } from "./output";
import { withPreparedLab, type LabFlags } from "./prepare-lab";
import { readBaseline, readRecording, saveRecording } from "./report-files";
import { reportTable } from "./report-table";
import { EXIT, showProgress, tell } from "./terminal";
import { inTerminal, warnOnce } from "./watching";

export interface BenchFlags extends EngineFlags, LabFlags {
  repeats: number;
  concurrency: number;
  json?: string;
  junit?: string;
  minScore?: number;
  baseline?: string;
  record?: string;
  replay?: string;
}

function writeReport(report: Report, { json, junit }: BenchFlags): void {
  // The files first: whoever was reading the terminal may have gone.
  if (json !== undefined && json !== "-") writeWhole(json, toJson(report));
  if (junit !== undefined) writeWhole(junit, toJunit(report));
  print(json === "-" ? toJson(report) : [reportTable(report)]);
}

function judge({ variants }: Report, gates: Gates): number {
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

async function entrantsOf(variants: readonly Variant[], flags: BenchFlags): Promise<Entrant[]> {
  if (flags.replay === undefined) return connectVariants(variants, flags);
  const recording = readRecording(flags.replay, flags.model);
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

export const benchCommand = (path: string, flags: BenchFlags): Promise<number> =>
  withPreparedLab(path, flags, (lab, services) => benchLab(lab, services, flags));

async function benchLab(lab: Lab, services: Services, flags: BenchFlags): Promise<number> {
  const { variants } = lab;
  benchWarnings(variants, flags.repeats).forEach(warnOnce);
  const names = variants.flatMap(({ name }) => flags.models?.map((model) => nameOn({ variant: name, model })) ?? name);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, names, lab.cases);
  const entrants = await entrantsOf(variants, flags);
  for (const file of [flags.json === "-" ? undefined : flags.json, flags.junit, flags.record])
    if (file !== undefined) checkWritable(file);

  const cells = planCells(entrants, lab.cases, flags.repeats, flags.trust ?? false);
  const recorded = new Map<Cell, RecordedExchange[]>();
  const watching = inTerminal(services);
  function onEvent(event: BenchEvent): void {
    watching.onEvent(event);
    if (event.type !== "finished" || flags.record === undefined) return;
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
  const end = await bench({ cells, concurrency: flags.concurrency }, { ...watching, onEvent });
  showProgress("");

  const results = entrants.map((entrant) =>
    resultsOf(entrant, lab.cases, end.resultsOf(cells.filter(({ variant }) => variant === entrant.variant))),
  );
  const report = buildReport(lab.title, results, english);
  writeReport(report, flags);
  const finished = end.resultsOf(cells);
  const isWhole = finished.filter(({ error }) => !error).length === cells.length;
  if (flags.record !== undefined)
    saveRecording(
      flags.record,
      cells.flatMap((cell) => recorded.get(cell) ?? []),
      isWhole,
    );
  const status = judge(report, { minScore: flags.minScore, baseline });
  if (end.problem) tell(english.problem(end.problem));
  if (!watching.signal.aborted) return status;
  tell(`Interrupted after ${finished.length} of ${cells.length} runs.`);
  return EXIT.interrupted;
}
