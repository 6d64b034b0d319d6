// What a bench is to run.
import type { Problem } from "../base/problem";
import { onlyFirstCall, type Case, type Task } from "../cases/task";
import type { Target } from "../engines/engine";
import type { Variant } from "../lab/variant";
import type { Run } from "../run/events";
import { inputHashOf, originOf, runKeyOf, seriesOf, type RunIdentity } from "./identity";
import type { Axes } from "./model-axis";

export interface VariantOnModel {
  variant: Variant;
  target: Target;
  /** In a bench of several models. */
  axes?: Axes;
  /** Makes a run in place of our loop: the user's own program does, and a log has. */
  perform?: (each: Case, signal: AbortSignal) => Promise<Run>;
}

/** Whether the tools marked `confirm` may run, or the names of those that may. */
export type Approval = boolean | readonly string[];

export const allows = (approved: Approval, name: string): boolean =>
  typeof approved === "boolean" ? approved : approved.includes(name);

/** One run of one case by one variant. Those with the same key send the same requests to the same model. */
export interface PlannedRun extends VariantOnModel, Omit<RunIdentity, "case"> {
  case: Case;
  approved: Approval;
  key: string;
}

/** Loading a model takes long, so variants that share one go together. Ollama also reloads for another context size. */
export function byModel(variants: readonly VariantOnModel[]): VariantOnModel[] {
  const grouped = (all: readonly VariantOnModel[], keyOf: (each: VariantOnModel) => unknown) =>
    [...new Set(all.map(keyOf))].map((key) => all.filter((each) => keyOf(each) === key));
  return grouped(variants, ({ target }) => `${target.address} ${target.model}`).flatMap((group) =>
    grouped(group, ({ variant }) => variant.settings.contextSize).flat(),
  );
}

export function planRuns(
  { variant, target, perform }: VariantOnModel,
  cases: readonly Case[],
  repeats: number,
  approved: Approval,
): PlannedRun[] {
  const allowed = variant.tools.flatMap(({ confirm, name }) => (confirm && allows(approved, name) ? name : []));
  const series = seriesOf(originOf({ variant, target }), allowed);
  return cases.flatMap((each) =>
    Array.from({ length: repeats }, (_, index) => {
      const [inputHash, repeat] = [inputHashOf(each), index + 1];
      const key = runKeyOf({ series, inputHash, case: each.id, repeat });
      return { variant, target, perform, approved, case: each, series, inputHash, repeat, key };
    }),
  );
}

export const benchWarnings = (variants: readonly Variant[], repeats: number): Problem[] =>
  variants
    .filter(({ settings }) => repeats > 1 && settings.temperature === 0)
    .map(({ name }) => ({ code: "repeats-at-zero", variant: name }));

/** The variant as one run has it: with the repeat's seed, and with no schema for a first-call case. */
export function variantForRun({
  variant,
  case: each,
  repeat,
}: Pick<PlannedRun, "variant" | "repeat"> & { case: Task }): Variant {
  const settings = { ...variant.settings, seed: (variant.settings.seed ?? 0) + repeat - 1 };
  return { ...variant, settings, schema: onlyFirstCall(each) ? null : variant.schema };
}
