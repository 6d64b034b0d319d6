// The table of checks. An entry says how a check is read, scored and worded, so a new one is one entry.
import { asObject, plain, type Json } from "../base/json";
import { readFile } from "../files/files";
import { afterwardsCheck } from "./afterwards";
import { judgeAnswer, keysIn, type Reply } from "./answer-check";
import { CALL_CHECKS } from "./call-checks";
import { asIs, defineCheck, listed, literal, orNothing, readSchema } from "./check-values";
import { isSame, NO_RULES } from "./compare";
import type { Judged, Observed, Script, Standard } from "./definition";
import { valueAtPath } from "./json-paths";
import { PROMPTFOO_CHECK } from "./promptfoo-check";
import { literals, oneOrAll, TEXT_CHECKS, textOrList } from "./text-checks";

function fieldsFromRun({ json, text }: Observed, usual: Json, { answerField }: Standard): Json {
  const names = Object.keys(asObject(usual));
  const fields = (names.length > 0 ? names : Object.keys(asObject(json))).flatMap((name) => {
    const value = valueAtPath(json, name) ?? (name === answerField ? text.trim() : undefined);
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries(fields);
}

function judgeField([part, expected]: [string, Json], run: Reply, standard: Standard): Judged {
  if (part === standard.answerField) return { part, ...judgeAnswer(expected, run, standard) };
  const actual = valueAtPath(run.json, part);
  return { part, pass: isSame(expected, actual, standard.compare ?? NO_RULES, part), expected, actual };
}

const FIELDS = defineCheck({
  frenchName: "champs",
  label: { en: "Has the fields", fr: "Contient les champs" },
  hint: {
    en: "a JSON object of fields that the reply must have",
    fr: "un objet JSON des champs que la réponse doit avoir",
  },
  failure: { en: "wrong field", fr: "mauvais champ" },
  role: "answer",
  control: "fields",
  hasBareColumn: true,
  read: (field) => field.object(),
  judge: (fields, run, standard) => Object.entries(fields).map((field) => judgeField(field, run, standard)),
  brief: (fields) => Object.values(fields).map(plain),
  show: orNothing,
  barest: (fields) => ({ fields }),
  fromRun: fieldsFromRun,
  takesActual: true,
  readsJson: true,
  failedSoFar: (fields, json, standard) =>
    Object.entries(fields)
      .filter(([part]) => valueAtPath(json, part) !== undefined)
      .map((field) => judgeField(field, { text: "", json }, standard))
      .filter(({ pass, unsure }) => !pass && !unsure),
  structure: {
    values: (fields) => [fields],
    // A result has null for a field that the reply lacks.
    pairs: ({ part: path = "", expected, actual, pass }) => [
      { path, expected, actual: actual === null && !(pass && expected === null) ? undefined : actual },
    ],
  },
});

/** In the order of a result's lines. */
export const CHECK_TABLE = {
  answer: defineCheck({
    frenchName: "réponse",
    label: { en: "Gives the answer", fr: "Donne la réponse" },
    hint: {
      en: "the answer, or a JSON list of accepted ones",
      fr: "la réponse, ou une liste JSON de réponses acceptées",
    },
    failure: { en: "wrong answer", fr: "mauvaise réponse" },
    role: "answer",
    control: "texts",
    fromCell: textOrList,
    read: (field) => oneOrAll(literals(field)),
    judge: (expected, run, standard) => [judgeAnswer(expected, run, standard)],
    brief: (expected) => [keysIn(expected).join(" | ")],
    show: listed,
    barest: (expected) => ({ whole: keysIn(expected)[0] }),
    fromRun: ({ text }) => text.trim(),
    takesActual: true,
  }),
  fields: FIELDS,
  replySchema: defineCheck({
    frenchName: "schéma du cas",
    englishName: "schema of the case",
    label: { en: "Satisfies the schema", fr: "Respecte le schéma" },
    hint: { en: "a JSON Schema that the reply must satisfy", fr: "un schéma JSON que la réponse doit respecter" },
    failure: { en: "breaks the case's schema", fr: "enfreint le schéma du cas" },
    role: "case-rule",
    control: "schema",
    hasBareColumn: true,
    read: readSchema,
    refer: async (expected, { json }, to) => ({ pass: await to.satisfies(expected, json), expected, actual: json }),
    show: orNothing,
    readsJson: true,
  }),
  ...TEXT_CHECKS,
  promptfoo: PROMPTFOO_CHECK,
  ...CALL_CHECKS,
  afterwards: afterwardsCheck({ ...TEXT_CHECKS, fields: FIELDS }),
  script: defineCheck({
    frenchName: "script",
    label: { en: "A script accepts it", fr: "Un script l’accepte" },
    hint: { en: "a JavaScript file that returns true", fr: "un fichier JavaScript qui renvoie « true »" },
    failure: { en: "failed the script", fr: "refusé par le script" },
    role: "rule",
    control: "script",
    fromCell: (text) => text.trim(),
    read: (field, source): Script => field.withFile((file) => ({ file, source: readFile(source, file) })),
    refer: async (script, { text }, to) => ({
      ...(await to.script(script)),
      expected: script.file,
      actual: text.trim(),
    }),
    brief: ({ file }) => [file],
    givesReason: true,
  }),
  rubric: defineCheck({
    frenchName: "critère",
    englishName: "criterion",
    label: { en: "A judge finds that", fr: "Un juge constate que" },
    hint: { en: "a criterion, which a model judges", fr: "un critère, jugé par un modèle" },
    failure: { en: "failed by the judge", fr: "refusé par le juge" },
    role: "rule",
    control: "text",
    fromCell: asIs,
    read: literal,
    refer: async (expected, { text }, to) => ({ ...(await to.judge(expected)), expected, actual: text.trim() }),
    brief: (criterion) => [criterion],
    givesReason: true,
  }),
};
