// What `ablate` and `tune` share.
import type { Concurrency } from "../../core/bench/lanes";
import type { Lab } from "../../core/lab/check-lab";
import type { Services } from "../../core/run/loop";
import type { EngineFlags } from "../host/engines";
import { checkWritable, writeWhole } from "../host/output";
import { withPreparedLab, type LabFlags } from "../host/prepare-lab";
import { EXIT, ExitError } from "../host/terminal";

export interface ExperimentFlags extends EngineFlags, Omit<LabFlags, "variant"> {
  variant: string;
  repeats: number;
  concurrency: Concurrency;
  cache?: string;
  /** With no file, standard output. */
  json?: string | true;
}

export const VERSION = 1;

export const percent = (score: number | null): string => (score === null ? "-" : `${Math.round(score * 100)}%`);
export const sourceOf = (tool: string | null): string => tool ?? "prompt";

export function runExperiment(
  path: string,
  flags: ExperimentFlags,
  work: (lab: Lab, services: Services) => Promise<number>,
): Promise<number> {
  return withPreparedLab(path, { ...flags, variant: [flags.variant] }, (lab, services) => {
    if (lab.variants.length > 1) throw new ExitError(EXIT.usage, "Give one --variant.");
    if (typeof flags.json === "string" && flags.json !== "-") checkWritable(flags.json);
    return work(lab, services);
  });
}

export function writeExperiment(
  { json }: Pick<ExperimentFlags, "json">,
  report: object,
  blocks: readonly string[],
): void {
  const text = `${JSON.stringify(report, null, 2)}\n`;
  process.stdout.write(json === true || json === "-" ? text : `${blocks.filter(Boolean).join("\n\n")}\n`);
  if (typeof json === "string" && json !== "-") writeWhole(json, [text]);
}
