// The models that a bench compares, and each variant as it stands on each of them.
import { nameOn, onModel, type Axes } from "../../core/bench/model-axis";
import { variantHash } from "../../core/lab/variant";
import { memo } from "../../core/memo";
import type { ModelChoice } from "../engine/status";
import type { VariantView } from "../lab/view";
import { usePreferences } from "../preferences";

export interface BenchView extends VariantView {
  axes?: Axes;
}

export const NO_MODELS: readonly ModelChoice[] = [];

/** With fewer than two, the bench runs each variant where Run does. */
export const comparedModels = ({ models } = usePreferences.getState()): readonly ModelChoice[] =>
  models.length > 1 ? models : NO_MODELS;

/** Two engines may have a model of the same name. */
export const labelOf = ({ engine, model }: ModelChoice, all: readonly ModelChoice[]): string =>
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
