// A bench of every variant on each of several models.
import { memo } from "../base/memo";
import type { VariantView } from "../lab/read-lab";
import { variantHash, type Variant } from "../lab/variant";
import type { Result } from "../score/score";
import { comparePairs, type Comparison } from "../score/summary";

/** A place in the table of variants and models, by the names that the user gave. */
export interface Axes {
  variant: string;
  model: string;
}

export const nameOn = ({ variant, model }: Axes): string => `${variant}@${model}`;

/** The variant as it runs in that place. The axis takes over from a model of its own. */
export const onModel = (variant: Variant, model: string): Variant => ({
  ...variant,
  name: nameOn({ variant: variant.name, model }),
  settings: { ...variant.settings, model: null },
});

export interface CrossComparisons {
  /** Against the first variant, on the same model. */
  versusFirstVariant?: Comparison;
  /** Against the first model, with the same variant. */
  versusFirstModel?: Comparison;
}

/** Each direction answers its own question, and is corrected for its own number of comparisons. */
export function compareBothWays(
  entries: readonly { axes?: Axes; results: readonly Result[] }[],
  first = entries[0]?.axes,
): CrossComparisons[] {
  function along(axis: keyof Axes): Map<unknown, Comparison> {
    const other = axis === "model" ? "variant" : "model";
    const pairs = entries.flatMap((entry) => {
      const base = entries.find(
        ({ axes }) => axes && axes[axis] === first?.[axis] && axes[other] === entry.axes?.[other],
      );
      return base && base !== entry ? [{ entry, pair: [base.results, entry.results] as const }] : [];
    });
    const comparisons = comparePairs(pairs.map(({ pair }) => pair));
    return new Map(pairs.map(({ entry }, index) => [entry, comparisons[index]!]));
  }
  const [byVariant, byModel] = [along("variant"), along("model")];
  return entries.map((entry) => ({
    ...(byVariant.has(entry) && { versusFirstVariant: byVariant.get(entry) }),
    ...(byModel.has(entry) && { versusFirstModel: byModel.get(entry) }),
  }));
}

/** A model, with the name of the connection that has it. */
export interface ModelChoice {
  engine: string;
  model: string;
}

export interface BenchView extends VariantView {
  axes?: Axes;
}

export const NO_MODELS: readonly ModelChoice[] = [];

/** Two engines may have a model of the same name. */
const labelOf = ({ engine, model }: ModelChoice, all: readonly ModelChoice[]): string =>
  all.filter((other) => other.model === model).length > 1 ? `${model} (${engine})` : model;

/** `spec` says where it runs and under which name, and `read` what is sent. */
export const viewsOn = memo((view: VariantView, models: readonly ModelChoice[]): BenchView[] =>
  models.length === 0
    ? [view]
    : models.map((choice) => {
        const { spec, read } = view;
        const axes = { variant: spec.name, model: labelOf(choice, models) };
        const variant = read && onModel(read.variant, axes.model);
        return {
          ...view,
          axes,
          spec: { ...spec, name: nameOn(axes), settings: { ...spec.settings, ...choice } },
          read: variant && { ...read, variant, hash: variantHash(variant) },
        };
      }),
);
