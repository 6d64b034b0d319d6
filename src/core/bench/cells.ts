// What a bench is to run, and the keys under which its runs are kept.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { hash } from "../base/text";
import { alsoSent, onlyFirstCall, type Case, type Task } from "../cases/task";
import type { Target } from "../engines/engine";
import { variantHash, type Variant } from "../lab/variant";
import type { Axes } from "./model-axis";

/** A variant and where it runs. */
export interface Entrant {
  variant: Variant;
  target: Target;
  /** In a bench of several models. */
  axes?: Axes;
}

/** Whether the tools marked `confirm` may run, or the names of those that may. */
export type Approval = boolean | readonly string[];

export const allows = (approved: Approval, name: string): boolean =>
  typeof approved === "boolean" ? approved : approved.includes(name);

/** One run of one case by one variant. Cells with the same key send the same requests. */
export interface Cell extends Entrant {
  case: Case;
  repeat: number;
  approved: Approval;
  key: string;
}

const entrantHash = ({ variant, target }: Entrant): string =>
  hash(`${variantHash(variant)} ${target.engine.label} ${target.model} ${target.setup}`);

const requestHash = memo((each: Case): string =>
  hash(JSON.stringify([each.input, each.history, onlyFirstCall(each), ...alsoSent(each)])),
);

/** Whether a run with this key is enough to score the case, whatever its expectations are now. */
export const isRunOf = (key: string, each: Case): boolean => key.split("-")[1] === requestHash(each);

/** The start of a key, which all the runs of one version of a variant on one model share. */
export const seriesOf = (key: string): string => key.slice(0, key.indexOf("-"));

/** The key that the same run had before keys named the model's file. */
export const withoutFile = (key: string): string => key.replace(/^([^-@]*)@[^-]*/, "$1");

/** Loading a model takes long, so variants that share one go together. Ollama also reloads for another context size. */
export function byModel(entrants: readonly Entrant[]): Entrant[] {
  const grouped = (all: readonly Entrant[], keyOf: (entrant: Entrant) => unknown) =>
    [...new Set(all.map(keyOf))].map((key) => all.filter((entrant) => keyOf(entrant) === key));
  return grouped(entrants, ({ target }) => `${target.engine.label} ${target.model}`).flatMap((group) =>
    grouped(group, ({ variant }) => variant.settings.contextSize).flat(),
  );
}

/** Variant by variant, so that the engine's prompt cache is reused. */
export function planCells(
  entrants: readonly Entrant[],
  cases: readonly Case[],
  repeats: number,
  approved: Approval,
): Cell[] {
  const requests = cases.map((each) => requestHash(each));
  return byModel(entrants).flatMap((entrant) => {
    const marks = entrant.variant.tools.flatMap(({ confirm, name }) =>
      confirm ? [allows(approved, name) ? "+" : "_"] : [],
    );
    const consent = !marks.includes("+") ? "" : marks.includes("_") ? marks.join("") : "+";
    const prefix = entrantHash(entrant) + consent + (entrant.target.file ? `@${entrant.target.file}` : "");
    return cases.flatMap((each, index) =>
      Array.from({ length: repeats }, (_, r) => ({
        variant: entrant.variant,
        target: entrant.target,
        approved,
        case: each,
        repeat: r + 1,
        key: `${prefix}-${requests[index]}-${r + 1}-${each.id}`,
      })),
    );
  });
}

export const benchWarnings = (variants: readonly Variant[], repeats: number): Problem[] =>
  variants
    .filter(({ settings }) => repeats > 1 && settings.temperature === 0)
    .map(({ name }) => ({ code: "repeats-at-zero", variant: name }));

/** The variant as one cell runs it: with the repeat's seed, and with no schema for a first-call case. */
export function variantForCell({
  variant,
  case: each,
  repeat,
}: Pick<Cell, "variant" | "repeat"> & { case: Task }): Variant {
  const settings = { ...variant.settings, seed: (variant.settings.seed ?? 0) + repeat - 1 };
  return { ...variant, settings, schema: onlyFirstCall(each) ? null : variant.schema };
}
