// A bench of every variant on each of several models.
import { memo } from "../base/memo";
import { nameAmong } from "../engines/engine-info";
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
export function modelLabels(models: readonly ModelChoice[]): string[] {
  const ids = models.map(({ model }) => model);
  const names = ids.map((id) => nameAmong(id, ids));
  return names.map((name, index) =>
    names.filter((other) => other === name).length > 1 ? `${name} (${models[index]!.engine})` : name,
  );
}

const onEachModel = memo((view: VariantView, models: readonly ModelChoice[]): BenchView[] =>
  modelLabels(models).map((model, index) => {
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

export const viewsOn = (view: VariantView, models: readonly ModelChoice[]): BenchView[] =>
  models.length === 0 ? [view] : onEachModel(view, models);
