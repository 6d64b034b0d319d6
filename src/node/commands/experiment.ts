// What `ablate`, `tune` and `grade` share.
import { jsonText } from "../../core/base/json";
import { withHost, type Hosted, type HostFlags } from "../host/host";
import { EXIT, ExitError } from "../host/terminal";
import { checkOutputs, type Output } from "./outputs";

export interface ExperimentFlags extends Omit<HostFlags, "variant"> {
  variant: string;
  /** With no file, standard output. */
  json?: string | true;
}

export const VERSION = 1;

export const percent = (score: number | null): string => (score === null ? "-" : `${Math.round(score * 100)}%`);
export const sourceName = (tool: string | null): string => tool ?? "prompt";

const jsonFile = ({ json }: Pick<ExperimentFlags, "json">) => (json === true ? "-" : json);

export function runExperiment(
  path: string,
  flags: ExperimentFlags,
  work: (hosted: Hosted) => Promise<number>,
): Promise<number> {
  return withHost(path, { ...flags, variant: [flags.variant] }, (hosted) => {
    if (hosted.options.variants.length > 1) throw new ExitError(EXIT.usage, "Give one --variant.");
    checkOutputs([jsonFile(flags)]);
    return work(hosted);
  });
}

export const jsonOutput = (flags: Pick<ExperimentFlags, "json">, report: object): Output => ({
  file: jsonFile(flags),
  pieces: () => [`${jsonText(report, 2)}\n`],
});

export const paragraphs = (blocks: readonly string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;
