// Checks on the final text.
import { lastNumberIn } from "../answers/number";
import { isObject, own, parseJson, plain, type Json } from "../base/json";
import { isNumeric, isWithin, numbersIn, type Numeric } from "../base/numbers";
import { patternProblem } from "../base/pattern";
import { containsText, hasAnywhere, isOnlyInsideWord, sameText, statesAnswer, wordCount } from "../base/text-match";
import { Field } from "../files/field";
import { judgeAnswer } from "./answer-check";
import { asIs, defineCheck, insideWord, listed, literal, oneOrMore, orNothing, structured } from "./check-values";
import type { CheckWords } from "./definition";
import { newNumbers } from "./new-numbers";

export const textOrList = (text: string): Json => (Array.isArray(structured(text)) ? structured(text) : text);

export const literals = (field: Field): string[] => oneOrMore(field).map(literal);

const firstPart = (parts: string[]) => ({ parts: parts.slice(0, 1) });

export const oneOrAll = (parts: string[]): Json => (parts.length === 1 ? parts[0]! : parts);

function numberCell(text: string): Json {
  const [found] = numbersIn(text.trim());
  return found?.start === 0 && found.end === text.trim().length ? found.value : structured(text);
}

function readNumber(field: Field): { value: Numeric; tolerance: number } {
  if (!isObject(field.value))
    return { value: field.holding(numberCell(plain(field.value ?? ""))).numeric(), tolerance: 0 };
  field.only(["value", "tolerance"]);
  const tolerance = field.at("tolerance").optional((given) => given.number("number")) ?? 0;
  return { value: field.at("value").numeric(), tolerance };
}

function numberText(number: Json, words: CheckWords): string {
  const tolerance = own(number, "tolerance");
  return orNothing(own(number, "value") ?? number, words) + (tolerance ? ` ± ${plain(tolerance)}` : "");
}

function readPattern(field: Field): string {
  const problem = patternProblem(literal(field));
  return problem ? field.fail(problem) : literal(field);
}

export const TEXT_CHECKS = {
  equals: defineCheck({
    frenchName: "texte exact",
    label: { en: "Is exactly", fr: "Est exactement" },
    hint: { en: "the whole final text", fr: "tout le texte final" },
    failure: { en: "wrong answer", fr: "mauvaise réponse" },
    role: "answer",
    control: "text",
    hasBareColumn: true,
    fromCell: asIs,
    read: literal,
    judge: (expected, { text }) => [{ pass: sameText(text, expected), expected, actual: text.trim() }],
    brief: (text) => [text],
    barest: (whole) => ({ whole }),
    fromRun: ({ text }) => text.trim(),
    takesActual: true,
  }),
  oneOf: defineCheck({
    frenchName: "texte au choix",
    englishName: "is one of",
    label: { en: "Is one of", fr: "Est l’un des textes" },
    hint: { en: "a JSON list of whole texts", fr: "une liste JSON de textes entiers" },
    failure: { en: "wrong answer", fr: "mauvaise réponse" },
    role: "answer",
    control: "texts",
    fromCell: textOrList,
    read: literals,
    judge: (expected, { text }) => [
      { pass: expected.some((each) => sameText(text, each)), expected, actual: text.trim() },
    ],
    brief: (texts) => [texts.join(" | ")],
    show: listed,
    barest: ([whole]) => ({ whole }),
  }),
  contains: defineCheck({
    frenchName: "contient",
    label: { en: "Contains", fr: "Contient" },
    hint: {
      en: "a part of the final text, or a JSON list of parts",
      fr: "un passage du texte final, ou une liste JSON de passages",
    },
    failure: { en: "missing text", fr: "texte absent" },
    role: "answer",
    control: "texts",
    hasBareColumn: true,
    fromCell: textOrList,
    read: literals,
    judge(parts, { text }) {
      const pass = parts.every((part) => containsText(text, part));
      return [{ pass, expected: oneOrAll(parts), actual: text.trim(), ...insideWord(pass, [text], parts) }];
    },
    brief: (parts) => parts,
    show: listed,
    barest: (parts) => ({ parts }),
  }),
  containsAny: defineCheck({
    frenchName: "contient au choix",
    englishName: "contains one of",
    label: { en: "Contains one of", fr: "Contient l’un des textes" },
    hint: { en: "a JSON list of parts, of which one is enough", fr: "une liste JSON de passages, dont un suffit" },
    failure: { en: "missing text", fr: "texte absent" },
    role: "answer",
    control: "texts",
    fromCell: textOrList,
    read: literals,
    judge(expected, { text }) {
      const found = expected.filter((part) => containsText(text, part));
      const isWeak = found.length > 0 && found.every((part) => isOnlyInsideWord(text, part));
      return [{ pass: found.length > 0, expected, actual: text.trim(), ...insideWord(isWeak, [text], found) }];
    },
    brief: (parts) => [parts.join(" | ")],
    show: listed,
    barest: firstPart,
  }),
  states: defineCheck({
    frenchName: "énonce",
    label: { en: "States one of", fr: "Énonce l’une des réponses" },
    hint: {
      en: "answers, of which one must be there as whole words",
      fr: "des réponses, dont une doit y être en mots entiers",
    },
    failure: { en: "answer not stated", fr: "réponse non donnée" },
    role: "answer",
    control: "texts",
    fromCell: textOrList,
    read: literals,
    judge(answers, run, standard) {
      const [expected, { text }] = [oneOrAll(answers), run];
      if (standard.isAnswerStated) return [judgeAnswer(expected, run, standard)];
      return [{ pass: answers.some((answer) => statesAnswer(text, answer)), expected, actual: text.trim() }];
    },
    brief: (answers) => [answers.join(" | ")],
    show: listed,
    barest: firstPart,
  }),
  excludes: defineCheck({
    frenchName: "exclut",
    label: { en: "Does not contain", fr: "Ne contient pas" },
    hint: { en: "what the final text must not have", fr: "ce que le texte final ne doit pas contenir" },
    failure: { en: "forbidden text", fr: "texte interdit" },
    mismatch: { en: (_, actual) => `has ${actual}`, fr: (_, actual) => `contient ${actual}` },
    role: "case-rule",
    control: "texts",
    fromCell: textOrList,
    read: literals,
    judge(parts, { text }) {
      const actual = parts.filter((part) => hasAnywhere(text, part));
      return [{ pass: actual.length === 0, expected: oneOrAll(parts), actual }];
    },
    brief: (parts, { without }) => parts.map(without),
    show: listed,
  }),
  matches: defineCheck({
    frenchName: "motif",
    label: { en: "Matches the pattern", fr: "Correspond au motif" },
    hint: { en: "a regular expression", fr: "une expression régulière" },
    failure: { en: "pattern not found", fr: "motif introuvable" },
    role: "case-rule",
    control: "text",
    fromCell: asIs,
    read: readPattern,
    // Through the validator, which has a time limit.
    refer: async (pattern, { text }, to) => ({
      pass: await to.satisfies({ pattern }, text.trim()),
      expected: pattern,
      actual: text.trim(),
    }),
    brief: (pattern) => [`/${pattern}/`],
  }),
  matchesNone: defineCheck({
    frenchName: "motifs interdits",
    englishName: "matches none of",
    label: { en: "Matches none of", fr: "Évite les motifs" },
    hint: { en: "a regular expression, or a JSON list of them", fr: "une expression régulière, ou une liste JSON" },
    failure: { en: "forbidden pattern", fr: "motif interdit" },
    mismatch: { en: (_, actual) => `matches ${actual}`, fr: (_, actual) => `correspond à ${actual}` },
    role: "rule",
    control: "texts",
    // `[123]` is a pattern, though it is JSON too.
    fromCell: (text) => (/^\s*\[\s*["']/.test(text) ? textOrList(text) : text),
    read: (field) => oneOrMore(field).map(readPattern),
    async refer(patterns, { text }, to) {
      const actual: string[] = [];
      for (const pattern of patterns) if (await to.satisfies({ pattern }, text.trim())) actual.push(pattern);
      return { pass: actual.length === 0, expected: oneOrAll(patterns), actual };
    },
    brief: (patterns, { without }) => patterns.map((pattern) => without(`/${pattern}/`)),
    show: listed,
  }),
  number: defineCheck({
    frenchName: "nombre",
    label: { en: "Ends on the number", fr: "Finit par le nombre" },
    hint: { en: "the last number in the final text", fr: "le dernier nombre du texte final" },
    failure: { en: "wrong number", fr: "mauvais nombre" },
    role: "answer",
    control: "number",
    fromCell: numberCell,
    read: readNumber,
    judge(wanted, { text }) {
      const last = lastNumberIn(text);
      const actual = last?.value ?? last?.text;
      const pass = isNumeric(actual) && isWithin(wanted.value, actual, wanted.tolerance);
      return [{ pass, expected: wanted.tolerance > 0 ? wanted : wanted.value, actual }];
    },
    brief: (number, words) => [numberText(number, words)],
    show: numberText,
    barest: ({ value }) => ({ parts: [plain(value)] }),
    fromRun: ({ text }) => lastNumberIn(text)?.value ?? "",
    takesActual: true,
  }),
  maxWords: defineCheck({
    frenchName: "mots au plus",
    englishName: "word limit",
    label: { en: "Words, at most", fr: "Mots, au plus" },
    hint: { en: "the most words in the final text", fr: "le nombre maximal de mots du texte final" },
    failure: { en: "too long", fr: "trop long" },
    mismatch: {
      en: (most, actual) => `expected at most ${most}, got ${actual}`,
      fr: (most, actual) => `attendu au plus ${most}, obtenu ${actual}`,
    },
    role: "rule",
    control: "count",
    fromCell: numberCell,
    read: (field) => field.holding(numberCell(plain(field.value ?? ""))).number("count"),
    judge: (expected, { text }) => [{ pass: wordCount(text) <= expected, expected, actual: wordCount(text) }],
    brief: (most, { atMostWords }) => [atMostWords(most)],
  }),
  noNewNumbers: defineCheck({
    frenchName: "aucun nombre inventé",
    englishName: "no invented number",
    label: { en: "Invents no number", fr: "N’invente aucun nombre" },
    hint: {
      en: "true, to allow only numbers that the model was given",
      fr: "« true », pour n’admettre que les nombres donnés au modèle",
    },
    failure: { en: "invented number", fr: "nombre inventé" },
    mismatch: { en: (_, actual) => `was not given ${actual}`, fr: (_, actual) => `n’a pas reçu ${actual}` },
    role: "rule",
    control: "flag",
    fromCell: (text) => parseJson(text.toLowerCase()) ?? text,
    read: (field) => field.boolean(),
    async refer(expected, { text }, to) {
      const actual = expected && /\d/.test(text) ? newNumbers(text, to.given()) : [];
      return { pass: actual.length === 0, expected, actual };
    },
    brief: (isOn, { noNewNumbers }) => (isOn ? [noNewNumbers] : []),
    show: (value, { noNewNumbers }) => (value === true ? noNewNumbers : listed(value)),
  }),
};
