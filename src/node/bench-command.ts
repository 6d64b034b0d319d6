import { writeFileSync } from "node:fs";
import { benchWarnings, planCells, runBench, type Cell, type Entrant, type Result } from "../core/bench/bench";
import { toJson, toJunit } from "../core/bench/exports";
import { caseLine, failedGates, type Gates } from "../core/bench/gates";
import { nameOn, onModel } from "../core/bench/model-axis";
import { exchangesOf, type RecordedExchange } from "../core/bench/recorder";
import { replayTarget } from "../core/bench/recording";
import { buildReport, resultsOf, type Report } from "../core/bench/report";
import type { Lab } from "../core/lab/lab";
import type { Variant } from "../core/lab/variant";
import type { Services } from "../core/loop/loop";
import { fail } from "../core/problem";
import { connectVariants, type EngineFlags } from "./engines";
import { english } from "./english";
import { withPreparedLab, type LabFlags } from "./prepare-lab";
import { checkWritable, readBaseline, readRecording, saveRecording } from "./report-files";
import { reportTable } from "./report-table";
import { EXIT, showProgress, stopOnInterrupt, tell } from "./terminal";
import { warnOnce } from "./warnings";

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
  process.stdout.write(json === "-" ? toJson(report) : reportTable(report));
  if (json !== undefined && json !== "-") writeFileSync(json, toJson(report));
  if (junit !== undefined) writeFileSync(junit, toJunit(report));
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
  withPreparedLab(path, flags, (lab, services) => bench(lab, services, flags));

async function bench(lab: Lab, services: Services, flags: BenchFlags): Promise<number> {
  const { variants } = lab;
  benchWarnings(variants, flags.repeats).forEach(warnOnce);
  const names = variants.flatMap(({ name }) => flags.models?.map((model) => nameOn({ variant: name, model })) ?? name);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, names, lab.cases);
  const entrants = await entrantsOf(variants, flags);
  for (const file of [flags.json === "-" ? undefined : flags.json, flags.junit, flags.record])
    if (file !== undefined) checkWritable(file);

  const cells = planCells(entrants, lab.cases, flags.repeats, flags.trust ?? false);
  const finished = new Map<Cell, Result>();
  const recorded = new Map<Cell, RecordedExchange[]>();
  const signal = stopOnInterrupt();
  const early = await runBench(cells, {
    ...services,
    concurrency: flags.concurrency,
    signal,
    onWarning: warnOnce,
    onResult(cell, result, { events }) {
      const source = { engine: cell.target.engine.label, model: cell.target.model, date: new Date().toISOString() };
      if (flags.record !== undefined) recorded.set(cell, exchangesOf(cell, events, source));
      finished.set(cell, result);
      showProgress(`${finished.size} of ${cells.length} runs`);
    },
  });
  showProgress("");

  const results = entrants.map((entrant) =>
    resultsOf(
      entrant,
      lab.cases,
      cells.flatMap((cell) => (cell.variant === entrant.variant && finished.get(cell)) || []),
    ),
  );
  const report = buildReport(lab.title, results, english);
  writeReport(report, flags);
  const isWhole = cells.every((cell) => (finished.get(cell)?.outcome ?? "error") !== "error");
  if (flags.record !== undefined)
    saveRecording(
      flags.record,
      cells.flatMap((cell) => recorded.get(cell) ?? []),
      isWhole,
    );
  const status = judge(report, { minScore: flags.minScore, baseline });
  if (early) tell(english.problem(early));
  if (!signal.aborted) return status;
  tell(`Interrupted after ${finished.size} of ${cells.length} runs.`);
  return EXIT.interrupted;
}
