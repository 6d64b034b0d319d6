import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { benchWarnings, planCells, runBench, type Cell, type Result } from "../core/bench/bench";
import { buildReport, type Report } from "../core/bench/report";
import { loadLab } from "../core/lab/lab";
import type { Variant } from "../core/lab/variant";
import { fail } from "../core/problem";
import { connectVariants, type EngineFlags } from "./engines";
import { english } from "./english";
import { systemCode } from "./folder";
import { withLab } from "./open-lab";
import { reportTable } from "./report-table";
import { services } from "./services";
import { EXIT, ExitError, tell } from "./terminal";

export interface BenchFlags extends EngineFlags {
  variant: string[];
  repeats: number;
  concurrency: number;
  json?: string;
  minScore?: number;
  trust?: boolean;
}

const INTERRUPTED = 130;

function chooseVariants(variants: readonly Variant[], names: readonly string[]): Variant[] {
  const known = variants.map(({ name }) => name);
  const wanted = names.flatMap((name) => (known.includes(name) ? [name] : name.split(",")));
  for (const name of wanted) if (!known.includes(name)) fail({ code: "unknown-variant", name, known });
  return variants.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}

/** Before the bench, so that an hour of runs is not lost to a typo. An earlier report stays as it is. */
function checkWritable(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    closeSync(openSync(file, "a"));
  } catch (error) {
    throw new ExitError(EXIT.usage, `The report cannot be written to ${file} (${systemCode(error)}).`);
  }
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${text}\u001b[K`);
}

function writeReport(report: Report, file: string | undefined): void {
  const json = () => `${JSON.stringify(report, null, 2)}\n`;
  process.stdout.write(file === "-" ? json() : reportTable(report));
  if (file !== undefined && file !== "-") writeFileSync(file, json());
}

function judge({ variants }: Report, minScore: number | undefined): number {
  for (const message of new Set(variants.flatMap(({ warnings }) => warnings.map((warning) => warning.message))))
    tell(`warning: ${message}`);
  const errors = variants.flatMap(({ results }) => results.flatMap(({ error }) => error?.message ?? []));
  for (const message of [...new Set(errors)].slice(0, 5))
    tell(`error in ${errors.filter((other) => other === message).length} run(s): ${message}`);
  const low = variants.filter(({ score }) => minScore !== undefined && score !== null && score < minScore - 1e-9);
  for (const { name, score } of low) tell(`${name} scored ${score?.toFixed(3)}, under --min-score ${minScore}.`);
  if (errors.length > 0) return EXIT.engine;
  return low.length > 0 ? EXIT.gate : EXIT.ok;
}

export async function benchCommand(path: string, flags: BenchFlags): Promise<number> {
  const lab = await withLab(path, async ({ source, manifest, fromHere }) => {
    const loaded = await loadLab(source, manifest, services.validator);
    return { ...loaded, warnings: loaded.warnings.map(fromHere) };
  });
  const variants = chooseVariants(lab.variants, flags.variant);
  for (const warning of [...lab.warnings, ...benchWarnings(variants, flags.repeats)])
    tell(`warning: ${english.problem(warning)}`);
  const gated = new Set(variants.flatMap(({ tools }) => tools.filter((tool) => tool.confirm).map((tool) => tool.name)));
  if (gated.size > 0 && !flags.trust)
    tell(`warning: calls to ${[...gated].join(", ")} need approval, and will be refused. --trust gives it.`);
  const entrants = await connectVariants(variants, flags);
  if (flags.json !== undefined && flags.json !== "-") checkWritable(flags.json);

  const cells = planCells(entrants, lab.cases, flags.repeats, flags.trust ?? false);
  const finished = new Map<Cell, Result>();
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  const early = await runBench(cells, {
    ...services,
    concurrency: flags.concurrency,
    signal: stop.signal,
    onResult(cell, result) {
      finished.set(cell, result);
      showProgress(`${finished.size} of ${cells.length} runs`);
    },
  });
  showProgress("");

  const results = entrants.map(({ variant, target }) => ({
    name: variant.name,
    engine: target.engine.label,
    model: target.model,
    settings: variant.settings,
    results: cells.flatMap((cell) => (cell.variant === variant && finished.get(cell)) || []),
  }));
  const report = buildReport(lab.title, results, english);
  writeReport(report, flags.json);
  const status = judge(report, flags.minScore);
  if (early) tell(english.problem(early));
  if (!stop.signal.aborted) return status;
  tell(`Interrupted after ${finished.size} of ${cells.length} runs.`);
  return INTERRUPTED;
}
