// A case's answer: finding it in whatever form the reply has, and judging it.

import { kindOfKeys, NO_ANSWERS, type AnswerKind } from "../answers/kinds";
import { readAnswer } from "../answers/read-answer";
import { unsure, wrong } from "../answers/reading";
import { withoutReasoning } from "../answers/reasoning";
import { asObject, isObject, own, parseJson, plain, sameJson, type Json, type JsonObject } from "../base/json";
import { fold } from "../base/text";
import { structured } from "./check-values";
import { isSame, NO_RULES, ruleAt } from "./compare";
import type { Judged, Observed, Standard } from "./definition";

export const ANSWER = "answer";

export type Reply = Pick<Observed, "text" | "json">;

/** The accepted answers. None where the key has a structure, which is then compared as it is. */
export function keysIn(expected: Json): string[] {
  // A cell stays text where a schema says that the field is one.
  const list = typeof expected === "string" && /^\[["']/.test(expected) ? structured(expected) : expected;
  const items = [list].flat();
  return items.some((item) => item === null || isObject(item) || Array.isArray(item)) ? [] : items.map(plain);
}

/** `exact` is for a key that is compared as it is. */
export function kindOf(expected: Json, { answers, isAnswerExact }: Standard): AnswerKind | "exact" {
  const keys = keysIn(expected);
  const kind = answers?.kind ?? kindOfKeys(keys);
  return keys.length === 0 || (isAnswerExact && (kind === "phrase" || Array.isArray(expected))) ? "exact" : kind;
}

/** The field of the column's name, the only field, or `answer`. */
function answerIn(json: JsonObject, field: string): Json | undefined {
  const names = Object.keys(json);
  const like = (wanted: string) => names.find((name) => fold(name) === fold(wanted));
  const name = Object.hasOwn(json, field) ? field : (like(field) ?? (names.length === 1 ? names[0] : like(ANSWER)));
  return name === undefined ? undefined : own(json, name);
}

const FENCED = /^```\w*\n(.*)\n```$/s;

export function judgeAnswer(expected: Json, run: Reply, standard: Standard): Judged {
  const { answerField: field = ANSWER, answers = NO_ANSWERS, compare = NO_RULES, input: question = "" } = standard;
  const text = run.json === undefined ? withoutReasoning(run.text).replace(FENCED, "$1") : run.text.trim();
  const json = run.json ?? parseJson(text);
  const value = isObject(json) ? answerIn(json, field) : (json ?? text);
  // 1.50 is shown, and read, as the model wrote it.
  const written = isObject(json) || typeof json === "string" ? value : text;
  const line = { expected, actual: isObject(json) ? value : run.text.trim() };
  const keys = keysIn(expected);
  const kind = kindOf(expected, standard);
  if (kind === "exact")
    return { ...line, pass: [value, written].some((each) => isSame(expected, each, compare, field)) };
  const asked = { question, labels: answers.labels, tolerance: ruleAt(compare, field).tolerance ?? 0 };
  if (written === undefined) {
    // One of its fields has the key, and nothing says that it is the answer.
    const isOpen = Object.values(asObject(json)).some((each) => readAnswer(kind, plain(each), keys, asked).pass);
    return { expected, actual: json, ...(isOpen ? unsure(null) : wrong(null)) };
  }
  if (written === null) return { ...line, ...wrong(null) };
  // A list in the reply is several answers at once, unless it is the very key.
  if (isObject(value) || (Array.isArray(value) && (value.length !== 1 || keys.length > 1))) {
    const pass = [expected, ...keys.map(parseJson)].some((key) => sameJson(key, value));
    return { ...line, pass, read: plain(value) };
  }
  return { ...line, ...readAnswer(kind, plain(Array.isArray(value) ? value[0]! : written), keys, asked) };
}
