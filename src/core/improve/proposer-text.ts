// What a model that proposes edits is told. It is given failures, and so cannot be given a case that was held out.
import { jsonText, type JsonObject } from "../base/json";
import { phrasebook, type ModelLanguage } from "../base/model-language";
import { shorten } from "../base/text";
import type { Variant } from "../lab/variant";
import { faultsText } from "../run/fault-text";
import { underShownNames, type Confusion } from "./confusions";
import type { CaseRun } from "./step";
import type { Unit } from "./units";

export const LONGEST_EDIT = 240;
export const ACTIONS = ["replace", "add_after", "delete"] as const;

export const PROPOSER_PROMPTS = {
  en: [
    "You improve the instructions of a small language model, one line at a time.",
    "Read the mistakes that it makes, the commonest first.",
    "Find the one numbered line that is most to blame, and write the smallest edit that would fix them.",
    "Write a general rule. Never copy the input of a case.",
    'Reply with JSON only: {"blame": "what is wrong", "line": a line\'s number, "action": "replace" or "add_after" or "delete", "text": "the new line"}',
  ].join("\n"),
  fr: [
    "Tu améliores les instructions d'un petit modèle de langage, une ligne à la fois.",
    "Lis les erreurs qu'il fait, en commençant par la plus fréquente.",
    "Trouve la ligne numérotée qui en est la plus responsable, et écris la plus petite modification qui les corrigerait.",
    "Écris une règle générale, en français. Ne recopie jamais l'entrée d'un cas.",
    'Réponds uniquement en JSON : {"blame": "ce qui ne va pas", "line": le numéro d\'une ligne, "action": "replace" ou "add_after" ou "delete", "text": "la nouvelle ligne"}',
  ].join("\n"),
};

const BRIEFS = {
  en: "A language model, given the instructions below, failed the cases below. For each case, name the rule that is to blame, and propose one minimal change to the system prompt or to one tool's description. Write general rules: do not copy a case's input, and change nothing else.",
  fr: "Un modèle de langage, avec les instructions ci-dessous, a raté les cas ci-dessous. Pour chaque cas, nomme la règle en cause, et propose une seule modification minimale du prompt système ou de la description d'un outil. Écris des règles générales : ne recopie pas l'entrée d'un cas, et ne change rien d'autre.",
};

const say = phrasebook({
  "System prompt:": "Prompt système :",
  "Description of the tool {}:": "Description de l'outil {} :",
  "(empty)": "(vide)",
  "Input{}: {}": "Entrée{} : {}",
  " (after {} earlier messages)": " (après {} messages)",
  "Expected: {}": "Attendu : {}",
  "Calls made: {}": "Appels faits : {}",
  "Reply: {}": "Réponse : {}",
  "Rejected because {}": "Refusée, car {}",
  "These edits did not help, so propose another:\n{}": "Ces modifications n'ont pas aidé, proposes-en une autre :\n{}",
  "Mistake in {} case(s): {}": "Erreur dans {} cas : {}",
  "Failed cases ({} of {}):": "Cas ratés ({} sur {}) :",
});

export const proposalSchema = (lines: number): JsonObject => ({
  type: "object",
  properties: {
    blame: { type: "string", maxLength: 300 },
    line: { enum: Array.from({ length: lines }, (_, index) => index + 1) },
    action: { enum: [...ACTIONS] },
    text: { type: "string", maxLength: LONGEST_EDIT + 60 },
  },
  required: ["blame", "line", "action", "text"],
  additionalProperties: false,
});

const heading = (tool: string | null, language: ModelLanguage): string =>
  tool === null ? say(language, "System prompt:") : say(language, "Description of the tool {}:", tool);

function failureText({ case: each, result }: CaseRun, language: ModelLanguage): string {
  const { expect, history, turns } = each;
  const input =
    each.vars || turns
      ? jsonText({ ...each.vars, input: each.input, later: turns?.map((turn) => turn.input) })
      : each.input;
  const failed = result.checks.filter(({ pass }) => !pass).map(({ key, expected }) => [key, expected]);
  const faults = result.findings.filter(({ decisive }) => decisive);
  const after = history.length > 0 ? say(language, " (after {} earlier messages)", history.length) : "";
  return [
    say(language, "Input{}: {}", after, shorten(input, 400)),
    say(language, "Expected: {}", shorten(jsonText(turns || expect.script ? Object.fromEntries(failed) : expect), 300)),
    ...(result.calls.length > 0 ? [say(language, "Calls made: {}", shorten(jsonText(result.calls), 300))] : []),
    ...(result.reply.trim() === ""
      ? []
      : [say(language, "Reply: {}", shorten(result.reply.trim().replace(/\s+/g, " "), 300))]),
    ...(faults.length > 0 ? [say(language, "Rejected because {}", faultsText(faults, language))] : []),
  ].join("\n");
}

export function proposerInput(
  units: readonly Unit[],
  confusions: readonly Confusion[],
  tried: readonly string[],
  language: ModelLanguage,
): string {
  const lines = units.map(
    ({ tool, text }, index) =>
      `${index === 0 || units[index - 1]!.tool !== tool ? `${heading(tool, language)}\n` : ""}${index + 1}. ${text || say(language, "(empty)")}`,
  );
  const earlier =
    tried.length > 0 ? [say(language, "These edits did not help, so propose another:\n{}", tried.join("\n"))] : [];
  const mistakes = confusions.map(({ what, count, shown }) =>
    [
      say(language, "Mistake in {} case(s): {}", count, shorten(what, 200)),
      ...shown.map((run) => failureText(run, language)),
    ].join("\n"),
  );
  return [lines.join("\n"), ...mistakes, ...earlier].join("\n\n");
}

const MOST_FOR_AN_ASSISTANT = 40;

export function assistantBrief(variant: Variant, failures: readonly CaseRun[]): string {
  const { prompt, tools, language = "en" } = variant;
  const shown = underShownNames(variant, failures.slice(0, MOST_FOR_AN_ASSISTANT));
  return [
    BRIEFS[language],
    `${heading(null, language)}\n${prompt.trim() || say(language, "(empty)")}`,
    ...tools.map(
      ({ name, description }) => `${heading(name, language)}\n${description.trim() || say(language, "(empty)")}`,
    ),
    say(language, "Failed cases ({} of {}):", shown.length, failures.length),
    ...shown.map((run) => failureText(run, language)),
  ].join("\n\n");
}
