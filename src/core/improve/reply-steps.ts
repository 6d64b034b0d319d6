// Steps that change the form of the reply, or its limits.
import { isObject, own, plain, type JsonObject } from "../base/json";
import { numbersIn } from "../base/numbers";
import { freeName } from "../base/text";
import { containsText } from "../base/text-match";
import { answerKey } from "../cases/answer-column";
import { askedIn, type Case } from "../cases/task";
import { ANSWER, kindOf } from "../checks/answer-check";
import { partsOf, type Check } from "../checks/expect";
import { stepsOf } from "../checks/json-paths";
import { choicesIn } from "../engines/decide";
import { filledIn } from "../run/conversation";
import { ABOUT_JSON } from "../run/findings/finding";
import { writtenText } from "../run/tokens";
import { quantile } from "../score/statistics";
import { answerProperty, expectedProperties, heldTo, propertiesOf, takesProperties } from "./reply-schema";
import { defineStep, shownBy, WEIGHTS, withFinding, withSettings, type CaseRun, type Situation } from "./step";
import { linesFor, withLines } from "./step-text";

const kindOfAnswer = (each: Case) => {
  const key = answerKey(each.expect, each);
  return key === undefined ? "exact" : kindOf(key, each);
};

/** A lone answer goes under `answer`. Under its column's name, free text would be compared exactly, in every variant. */
function wantedProperties({ variant: { schema }, cases }: Situation): JsonObject {
  const answered = cases.filter((each) => kindOfAnswer(each) !== "exact");
  if (answered.length === 0) return expectedProperties(cases);
  const type = answered.every((each) => kindOfAnswer(each) === "number") ? "number" : "string";
  return answerProperty(schema, answered[0]!) === undefined ? { [ANSWER]: { type } } : {};
}

const lacksField = ({ key, pass, expected, actual, read }: Check): boolean =>
  !pass && partsOf(key).kind === "fields" && actual === null && expected !== null && read === undefined;

const schema = defineStep<{ added: JsonObject; required: string[] }>({
  weight: WEIGHTS.form,
  diagnose(situation) {
    const { variant, failures } = situation;
    const malformed = new Set(withFinding(failures, ABOUT_JSON));
    const runs = failures.filter(
      (run) => malformed.has(run) || (run.result.outcome === "wrong" && run.result.checks.some(lacksField)),
    );
    if (runs.length === 0 || variant.grammar !== null) return null;
    const wanted = takesProperties(variant) ? wantedProperties(situation) : {};
    const known = propertiesOf(variant.schema);
    const added = Object.fromEntries(Object.entries(wanted).filter(([name]) => own(known, name) === undefined));
    return variant.schema || Object.keys(added).length > 0
      ? { runs, facts: { added, required: Object.keys(wanted) } }
      : null;
  },
  edit(variant, { added, required }) {
    const properties = { ...propertiesOf(variant.schema), ...added };
    const held =
      required.length > 0 ? heldTo(variant, properties, required) : withSettings(variant, { constrain: true });
    const told = writtenText(variant);
    return Object.keys(properties).every((name) => containsText(told, name))
      ? held
      : withSettings(held, { schemaInPrompt: true });
  },
  en: {
    name: "Enforce a schema",
    variantName: "enforced",
    finds: () => [
      "The replies are not the JSON that you expect.",
      "the reply is fenced, is malformed or lacks a field",
    ],
    why: "Asking for a format only makes it likely. Under a schema, the engine lets the model write nothing else.",
  },
  fr: {
    name: "Imposer un schéma",
    variantName: "imposé",
    finds: () => [
      "Les réponses ne sont pas le JSON attendu.",
      "la réponse est dans un bloc de code, est mal formée ou omet un champ",
    ],
    why: "Demander un format le rend seulement probable. Sous un schéma, le moteur ne laisse rien écrire d’autre.",
  },
});

export const mayTakeWorking = (each: Case): boolean =>
  ["number", "choice"].includes(kindOfAnswer(each)) || each.expect.number !== undefined;

/** A number that the input already has only needs copying. */
function needsWorking({ case: each, result }: CaseRun): boolean {
  if (result.outcome !== "wrong" || result.unsure) return false;
  if (["number", "choice"].includes(kindOfAnswer(each))) return true;
  const failed = result.checks.filter(({ pass, expected }) => !pass && typeof expected === "number");
  const given = failed.length > 0 ? numbersIn(askedIn(each)).map(({ value }) => plain(value)) : [];
  return (
    failed.some(({ expected }) => !given.includes(plain(expected))) ||
    result.checks.some(({ key, pass }) => key === "number" && !pass)
  );
}

/** Free text of this length has room for some working. */
export const SHORTEST_WORKING = 120;
const TOKENS_TO_REASON = 512;
const TOKENS_TO_THINK = 2048;
const STEPS = { type: "array", items: { type: "string" }, minItems: 2, maxItems: 6 };

const mayHoldWorking = (part: JsonObject[string]): boolean =>
  isObject(part) && (part.type === "array" || part.type === "string") && part.enum === undefined;

/** The properties that no case checks and that could hold working, and the first that is checked. */
function layoutOf({ variant, cases }: Situation) {
  const properties = propertiesOf(variant.schema);
  const checked = new Set(
    cases.flatMap(({ expect }) => Object.keys(expect.fields ?? {}).map((path) => stepsOf(path)[0])),
  );
  checked.add(answerProperty(variant.schema, cases[0]!));
  const names = Object.keys(properties);
  const free = names.find((name) => !checked.has(name) && mayHoldWorking(properties[name]!));
  const first = names.find((name) => checked.has(name));
  return {
    free,
    first,
    reasonsFirst: free !== undefined && (first === undefined || names.indexOf(free) < names.indexOf(first)),
  };
}

function answersAtOnce(situation: Situation): boolean {
  const { variant, runs } = situation;
  if (variant.settings.think || variant.tools.length > 0) return false;
  if (variant.schema) return !layoutOf(situation).reasonsFirst;
  return (
    (quantile(
      runs.map(({ result }) => result.reply.length),
      0.5,
    ) ?? 0) < SHORTEST_WORKING
  );
}

/** Checks on the text of the reply would read the working too. */
const takesWorking = ({ variant, cases }: Situation): boolean =>
  takesProperties(variant) &&
  cases.every(({ expect }) => Object.keys(expect).every((key) => ["answer", "states", "fields"].includes(key)));

const reasoning = defineStep<{ properties: JsonObject; steps: string; answer: string }>({
  weight: WEIGHTS.aimed,
  diagnose(situation) {
    const runs = situation.failures.filter(needsWorking);
    if (runs.length === 0 || !takesWorking(situation) || !answersAtOnce(situation)) return null;
    const known = { ...wantedProperties(situation), ...propertiesOf(situation.variant.schema) };
    const ordered = { ...propertiesOf(situation.variant.schema), ...known };
    const { free, first = Object.keys(ordered)[0]! } = layoutOf(situation);
    const steps = free ?? freeName("steps", (name) => name in known || situation.unusedColumns.includes(name), "_");
    const answer = answerProperty(situation.variant.schema, runs[0]!.case) ?? first;
    return { runs, facts: { properties: { [steps]: STEPS, ...ordered }, steps, answer } };
  },
  edit(variant, { properties, steps, answer }) {
    const told = containsText(variant.prompt, `"${steps}"`)
      ? variant
      : withLines(variant, [linesFor(variant).reasonFirst(steps, answer)]);
    const held = heldTo(told, properties, variant.schema ? [steps] : Object.keys(properties));
    return withSettings(held, { maxTokens: Math.max(variant.settings.maxTokens, TOKENS_TO_REASON), decide: false });
  },
  en: {
    name: "Reason before the answer",
    variantName: "reasoning",
    finds: () => ["The model answers before it has worked anything out.", "an answer that takes some steps is wrong"],
    why: "A model works only by writing. With its steps first, the answer can use them; after the answer, they are too late.",
  },
  fr: {
    name: "Raisonner avant de répondre",
    variantName: "raisonnement",
    finds: () => ["Le modèle répond sans avoir rien calculé.", "une réponse qui demande plusieurs étapes est fausse"],
    why: "Un modèle ne calcule qu’en écrivant. Placées avant la réponse, ses étapes lui servent ; après, il est trop tard.",
  },
});

const thinking = defineStep<null>({
  weight: WEIGHTS.aimed,
  diagnose: (situation) =>
    takesWorking(situation) || !answersAtOnce(situation)
      ? null
      : shownBy(situation.failures.filter(needsWorking), null),
  edit: (variant) =>
    withSettings(variant, { think: true, maxTokens: Math.max(variant.settings.maxTokens, TOKENS_TO_THINK) }),
  en: {
    name: "Let the model think",
    variantName: "thinking",
    finds: reasoning.en.finds as () => [string, string],
    why: "A reasoning model can work in private, and still give a short reply. Other models ignore this setting.",
  },
  fr: {
    name: "Laisser le modèle réfléchir",
    variantName: "réflexion",
    finds: reasoning.fr.finds as () => [string, string],
    why: "Un modèle de raisonnement peut calculer à part, puis répondre brièvement. Les autres ignorent ce réglage.",
  },
});

/** Past these, a model is going round in circles. */
const [MOST_TOKENS, MOST_STEPS] = [8192, 40];
const FEWEST_TOKENS = 256;

const tokenLimit = defineStep<number>({
  weight: WEIGHTS.limit,
  diagnose: ({ failures, variant: { settings } }) =>
    settings.maxTokens < MOST_TOKENS ? shownBy(withFinding(failures, ["truncated"]), settings.maxTokens) : null,
  edit: (variant, limit) =>
    withSettings(variant, { maxTokens: Math.min(MOST_TOKENS, Math.max(FEWEST_TOKENS, 2 * limit)) }),
  en: {
    name: "Raise the token limit",
    variantName: "more-tokens",
    finds: (limit) => ["Replies are cut off.", `the reply reaches its limit of ${limit} tokens`],
    why: "The model does not know its limit, and the engine stops it in mid-sentence.",
  },
  fr: {
    name: "Relever la limite de jetons",
    variantName: "plus-de-jetons",
    finds: (limit) => ["Des réponses sont coupées.", `la réponse atteint sa limite de ${limit} jetons`],
    why: "Le modèle ignore sa limite, et le moteur l’arrête en pleine phrase.",
  },
});

const stepLimit = defineStep<number>({
  weight: WEIGHTS.limit,
  diagnose: ({ failures, variant: { settings } }) =>
    settings.maxSteps < MOST_STEPS ? shownBy(withFinding(failures, ["step-limit"]), settings.maxSteps) : null,
  edit: (variant, limit) => withSettings(variant, { maxSteps: Math.min(MOST_STEPS, 2 * limit) }),
  en: {
    name: "Raise the step cap",
    variantName: "more-steps",
    finds: (limit) => ["Runs end before the model has answered.", `it is still calling tools at the cap of ${limit}`],
    why: "Each round of calls takes a step, and the answer takes one more.",
  },
  fr: {
    name: "Relever le plafond d’étapes",
    variantName: "plus-d-étapes",
    finds: (limit) => [
      "Des essais finissent avant la réponse.",
      `le modèle appelle encore des outils au plafond de ${limit}`,
    ],
    why: "Chaque série d’appels prend une étape, et la réponse en prend une de plus.",
  },
});

const decide = defineStep<null>({
  weight: WEIGHTS.last,
  diagnose({ canDecide, variant, cases }) {
    const { schema: held, settings, prompt } = variant;
    const applies = canDecide && held && choicesIn(held) && settings.constrain && !settings.think;
    // Each system prompt costs one whole reply, which shows the model's spacing.
    return applies && cases.every(({ vars }) => filledIn(variant, vars).prompt === prompt)
      ? { runs: [], facts: null }
      : null;
  },
  edit: (variant) => withSettings(variant, { decide: true }),
  en: {
    name: "Ask only for the choices",
    variantName: "decided",
    finds: () => ["This can go faster.", "The reply holds only choices, yet the model writes all of it."],
    why: "Most tokens of such a reply are keys and punctuation. Établi can write those, and ask the model for the values. A close call may then go the other way.",
  },
  fr: {
    name: "Ne demander que les choix",
    variantName: "choix-seuls",
    finds: () => [
      "On peut aller plus vite.",
      "La réponse ne contient que des choix, mais le modèle l’écrit en entier.",
    ],
    why: "Ses jetons sont surtout des clés et de la ponctuation. Établi peut les écrire, et ne demander que les valeurs. Un choix serré peut alors basculer.",
  },
});

export const REPLY_STEPS = { schema, tokenLimit, stepLimit, reasoning, thinking, decide };
