// The step that tells the model the labels, and holds it to them.
import { labelKey } from "../answers/label";
import { asObject, own, plain, type Json } from "../base/json";
import { answerKey, keysOfCase } from "../cases/answer-column";
import { allowedValues } from "../cases/columns";
import { hasLabels } from "../cases/expected-labels";
import { ANSWER } from "../checks/answer-check";
import { schemasByPath } from "../checks/json-paths";
import { writtenText } from "../run/tokens";
import { answerProperty, heldTo, propertiesOf, takesProperties } from "./reply-schema";
import { defineStep, WEIGHTS, withSettings, type CaseRun, type Situation } from "./step";
import { linesFor, withLines } from "./step-text";

export interface LabelSet {
  /** Null where the reply is the bare label. */
  field: string | null;
  labels: string[];
  /** The variant's schema has no enum for it yet. */
  isNew: boolean;
  /** All of its labels are in what the model is sent. */
  isNamed: boolean;
}

/** Sorted, so that the order of the rows changes no prompt. */
const distinct = (labels: readonly string[]): string[] =>
  [...new Map(labels.toReversed().map((label) => [labelKey(label), label])).values()].toSorted();

function labelSets({ variant, cases, listedLabels }: Situation): LabelSet[] {
  const { schema } = variant;
  const told = ` ${labelKey(writtenText(variant))} `;
  const setOf = (field: string | null, labels: string[], isNew: boolean, needsNoList = false): LabelSet => ({
    field,
    labels,
    isNew,
    isNamed: needsNoList || labels.every((label) => told.includes(` ${labelKey(label)} `)),
  });
  const ofSchema = [...schemasByPath(schema ? [schema] : [])].flatMap(([path, part]) => {
    const labels = allowedValues(part).filter((value) => typeof value === "string");
    return labels.length > 1 ? setOf(path, labels, false) : [];
  });
  const answered = cases.find((each) => answerKey(each.expect, each) !== undefined);
  const kind = answered?.answers?.kind ?? "";
  const isObvious = ["yes-no", "choice"].includes(kind);
  if (answered && (isObvious || kind === "label" || hasLabels(cases))) {
    const field = schema ? answerProperty(schema, answered) : (answered.answerField ?? ANSWER);
    const labels = distinct([...listedLabels, ...cases.flatMap(keysOfCase).flat()]);
    const isText = own(propertiesOf(schema)[field ?? ""], "type") === "string" || !schema;
    if (!takesProperties(variant)) return [setOf(null, labels, false, isObvious)];
    const isOpen = field !== undefined && isText && !ofSchema.some((set) => set.field === field);
    return isOpen ? [...ofSchema, setOf(field, labels, true, isObvious)] : ofSchema;
  }
  const bare = cases.flatMap(({ expect: { equals } }) => (equals === undefined ? [] : plain(equals)));
  return !schema && bare.length > 0 && hasLabels(cases) ? [setOf(null, distinct(bare), false)] : ofSchema;
}

/** Its reply is not one of the labels at all. */
function isStray({ result: { outcome, checks } }: CaseRun, sets: readonly LabelSet[]): boolean {
  const isLabel = (value: Json) => sets.some(({ labels }) => labels.includes(plain(value)));
  return (
    outcome === "invalid" ||
    checks.some(
      ({ key, pass, read, actual, unsure }) =>
        !pass && (unsure || read === null || (key === "equals" && !isLabel(actual))),
    )
  );
}

export const LABEL_STEP = defineStep<{ sets: LabelSet[]; isTold: boolean; hasStrays: boolean }>({
  weight: WEIGHTS.form,
  diagnose(situation) {
    const { failures } = situation;
    const sets = failures.length > 0 ? labelSets(situation) : [];
    const strays = failures.filter((run) => isStray(run, sets));
    const facts = { sets, isTold: sets.every(({ isNamed }) => isNamed), hasStrays: strays.length > 0 };
    if (!facts.isTold) return { runs: facts.hasStrays ? strays : failures, facts, reach: failures.length };
    return facts.hasStrays && sets.some(({ isNew, field }) => isNew || field === null) ? { runs: strays, facts } : null;
  },
  edit(variant, { sets }) {
    const lines = linesFor(variant);
    const isFree = !variant.schema && variant.grammar === null;
    const told = withLines(
      variant,
      sets.flatMap(({ field, labels, isNamed }) => {
        if (field === null) return lines[isFree ? "bareLabels" : "labels"](labels.join(", "));
        return [
          variant.schema ? [] : lines.replyWith(field),
          isNamed ? [] : lines.labelsOf(field, labels.join(", ")),
        ].flat();
      }),
    );
    const added = sets.find(({ isNew }) => isNew);
    if (!added) return variant.schema && variant.grammar === null ? withSettings(told, { constrain: true }) : told;
    const [properties, field] = [propertiesOf(variant.schema), added.field!];
    return heldTo(told, { ...properties, [field]: { ...asObject(own(properties, field)), enum: added.labels } }, [
      field,
    ]);
  },
  en: {
    name: "List the labels, and hold the model to them",
    variantName: "labels",
    finds: ({ isTold, hasStrays }) => [
      isTold ? "The model does not keep to your labels." : "The model was never told your labels.",
      hasStrays ? "its reply is not one of them" : "it picks the wrong one",
    ],
    why: "A model cannot guess the names that you use. Listed, it can read them all; enforced, it can write nothing else.",
  },
  fr: {
    name: "Lister les étiquettes, et les imposer",
    variantName: "étiquettes",
    finds: ({ isTold, hasStrays }) => [
      isTold ? "Le modèle ne s’en tient pas à vos étiquettes." : "Le modèle ne connaît pas vos étiquettes.",
      hasStrays ? "sa réponse n’en est pas une" : "il choisit la mauvaise",
    ],
    why: "Un modèle ne devine pas vos noms. Listés, il peut tous les lire ; imposés, il ne peut rien écrire d’autre.",
  },
});
