// A bench of every variant on each of several models.
import { memo } from "../base/memo";
import type { VariantView } from "../lab/read-lab";
import { variantHash } from "../lab/variant";

/** A place in the table of variants and models, by the names that the user gave. */
export interface Axes {
  variant: string;
  model: string;
}

export const nameOn = ({ variant, model }: Axes): string => `${variant}@${model}`;

/** A model, with the name of the connection that has it. With none, it is looked for. */
export interface ModelChoice {
  engine: string | null;
  model: string;
}

export interface BenchView extends VariantView {
  axes?: Axes;
  /** Takes over from a model that the variant names. */
  runsOn?: ModelChoice;
}

export const NO_MODELS: readonly ModelChoice[] = [];

/** Two engines may have a model of the same name. */
export const modelLabels = (models: readonly ModelChoice[]): string[] =>
  models.map(({ engine, model }) =>
    models.filter((other) => other.model === model).length > 1 ? `${model} (${engine})` : model,
  );

export const viewsOn = memo((view: VariantView, models: readonly ModelChoice[]): BenchView[] =>
  models.length === 0
    ? [view]
    : modelLabels(models).map((model, index) => {
        const { spec, read } = view;
        const axes = { variant: spec.name, model };
        const changed = { name: nameOn(axes), settings: { ...spec.settings, model: null } };
        const variant = read && { ...read.variant, ...changed };
        return {
          ...view,
          axes,
          runsOn: models[index],
          spec: { ...spec, ...changed },
          read: variant && { ...read, variant, hash: variantHash(variant) },
        };
      }),
);
