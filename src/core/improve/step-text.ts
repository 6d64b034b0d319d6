// The lines that steps add to a prompt. They are in the lab's language, or else in the prompt's own, whatever that of the page.
import { jsonText } from "../base/json";
import { wordsOf } from "../base/text";
import type { Variant } from "../lab/variant";
import { appended } from "./units";

const ENGLISH = {
  labelsOf: (field: string, labels: string) => `${jsonText(field)} is one of these labels: ${labels}.`,
  replyWith: (field: string) => `Reply in JSON, with the label in ${jsonText(field)}.`,
  labels: (labels: string) => `The labels are: ${labels}.`,
  bareLabels: (labels: string) => `Reply with one of these labels, and nothing else: ${labels}.`,
  reasonFirst: (steps: string, answer: string) =>
    `Reply in JSON. First work it out in ${jsonText(steps)}, with one calculation or deduction and its result in each. Then give ${jsonText(answer)}.`,
  alwaysCall: () => "Answer every request by calling the tool that fits it best. Do not ask anything first.",
  callIfFits: () => "Whenever one of the tools fits the request, call it. Do not ask anything first.",
};

const FRENCH: typeof ENGLISH = {
  labelsOf: (field, labels) => `${jsonText(field)} vaut l'une de ces étiquettes : ${labels}.`,
  replyWith: (field) => `Réponds en JSON, avec l'étiquette dans ${jsonText(field)}.`,
  labels: (labels) => `Les étiquettes sont : ${labels}.`,
  bareLabels: (labels) => `Réponds par l'une de ces étiquettes, et rien d'autre : ${labels}.`,
  reasonFirst: (steps, answer) =>
    `Réponds en JSON. Raisonne d'abord dans ${jsonText(steps)}, avec un calcul ou une déduction et son résultat à chaque étape. Donne ensuite ${jsonText(answer)}.`,
  alwaysCall: () => "Réponds à chaque demande en appelant l'outil qui convient le mieux. Ne pose aucune question.",
  callIfFits: () => "Dès qu'un outil convient à la demande, appelle-le. Ne pose aucune question.",
};

const COMMON_ENGLISH = new Set("the you are is of and to with this each by for in your".split(" "));
const COMMON_FRENCH = new Set("le la les l tu vous est es de du des d et un une ce chaque par pour dans en".split(" "));

export function linesFor({ prompt, instructions, language }: Variant): typeof ENGLISH {
  if (language) return language === "fr" ? FRENCH : ENGLISH;
  const words = wordsOf(`${prompt} ${instructions}`);
  const among = (common: Set<string>) => words.filter((word) => common.has(word)).length;
  return among(COMMON_FRENCH) > among(COMMON_ENGLISH) ? FRENCH : ENGLISH;
}

/** Those that the prompt has already are left out. */
export const withLines = (variant: Variant, lines: readonly string[]): Variant =>
  lines.reduce((next, line) => (next.prompt.includes(line) ? next : appended(next, null, line)), variant);
