// The table of checks. An entry says how a check is read, scored and worded, so a new one is one entry.
import { asObject, isObject, plain, type Json } from "../base/json";
import { statesAnswer } from "../base/text-match";
import { readFile } from "../files/files";
import { afterwardsCheck } from "./afterwards";
import { CALL_CHECKS } from "./call-checks";
import { asIs, defineCheck, literal, orNothing, readSchema } from "./check-values";
import { isSame, NO_RULES } from "./compare";
import type { Observed, Script, Standard } from "./definition";
import { valueAtPath } from "./json-paths";
import { PROMPTFOO_CHECK } from "./promptfoo-check";
import { TEXT_CHECKS } from "./text-checks";

function fieldsFromRun({ json, text }: Observed, usual: Json, { answerField }: Standard): Json {
  const names = Object.keys(asObject(usual));
  const fields = (names.length > 0 ? names : Object.keys(asObject(json))).flatMap((name) => {
    const value = valueAtPath(json, name) ?? (name === answerField ? text.trim() : undefined);
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries(fields);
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
  judge: (fields, { json, text }, { compare = NO_RULES, answerField }) =>
    Object.entries(fields).map(([part, expected]) => {
      const isStated = part === answerField && !isObject(json);
      const actual = isStated ? text.trim() : valueAtPath(json, part);
      const pass = isSame(expected, isStated ? json : actual, compare, part);
      return {
        part,
        pass: pass || (isStated && !Array.isArray(json) && statesAnswer(text, plain(expected))),
        expected,
        actual,
      };
    }),
  brief: (fields) => Object.values(fields).map(plain),
  show: orNothing,
  barest: (fields) => ({ fields }),
  fromRun: fieldsFromRun,
  takesActual: true,
  readsJson: true,
  failedSoFar: (fields, json, rules) =>
    Object.entries(fields).flatMap(([part, expected]) => {
      const actual = valueAtPath(json, part);
      return actual === undefined || isSame(expected, actual, rules, part)
        ? []
        : { part, pass: false, expected, actual };
    }),
  structure: {
    values: (fields) => [fields],
    // A result has null for a field that the reply lacks.
    pairs: ({ part: path = "", expected, actual, pass }) => [
      { path, expected, actual: actual === null && !(pass && expected === null) ? undefined : actual },
    ],
  },
  statedAnswers: ({ expected, actual }, reply) => (actual === reply.trim() ? [expected] : []),
});

/** In the order of a result's lines. */
export const CHECK_TABLE = {
  fields: FIELDS,
  replySchema: defineCheck({
    frenchName: "schéma du cas",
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
