// promptfoo's assertions on a text, as it judges them. Our own checks forgive letter case, spelling and spaces.
import { isObject, jsonText, parseJson, plain, type Json } from "../base/json";
import { patternProblem } from "../base/pattern";
import { defineCheck, oneOrMore } from "./check-values";
import type { CheckServices } from "./definition";

type Test = (reply: string, to: CheckServices) => boolean | Promise<boolean>;

const isText = (value: Json): boolean => typeof value === "string" || typeof value === "number";

function regexTest(written: string): Test | null {
  // promptfoo does not use Unicode mode. A lone `]`, here repeated no times, keeps the validator out of it too.
  const pattern = `]{0}(?:${written})`;
  const isRespelt = /\\[AzZ]|\{,\d|\(\?[Pimsu]/.test(written);
  if (isRespelt || patternProblem(written) || patternProblem(pattern)) return null;
  return (reply, to) => to.satisfies({ pattern }, reply);
}

function wordCountTest(value: Json): Test | null {
  const { min = 0, max = Infinity } = isObject(value) ? value : { min: value, max: value };
  if (typeof min !== "number" || typeof max !== "number") return null;
  return (reply) => {
    const count = reply.match(/\S+/g)?.length ?? 0;
    return count >= min && count <= max;
  };
}

function testOf(type: string, value: Json): Test | null {
  const [isContains, anyCase, several] = /^(i)?contains(-any|-all)?$/.exec(type) ?? [];
  const parts = Array.isArray(value) ? value : [value];
  if (type === "word-count") return wordCountTest(value);
  if (!parts.every(isText) || Array.isArray(value) !== Boolean(several)) return null;
  if (type === "equals") return (reply) => reply === plain(value);
  if (value === "") return null;
  if (type === "starts-with") return (reply) => reply.startsWith(plain(value));
  if (type === "regex") return regexTest(plain(value));
  const cased = (text: string) => (anyCase ? text.toLowerCase() : text);
  const isIn = (reply: string) => (part: Json) => cased(reply).includes(cased(plain(part)));
  return isContains ? (reply) => (several === "-any" ? parts.some(isIn(reply)) : parts.every(isIn(reply))) : null;
}

/** `type: value`, where the value is JSON or else a bare text. Null if it cannot be judged as promptfoo would. */
export function readAssertion(written: string): Test | null {
  const [, not, type = "", value = ""] = /^(not-)?([a-z-]+):(.*)$/s.exec(written.trim()) ?? [];
  const test = testOf(type, parseJson(value) ?? value.trim());
  return test && not ? async (reply, to) => !(await test(reply, to)) : test;
}

/** In quotes only where a bare text would hide its spaces, or be read as something else. */
export function writeAssertion(type: string, value: Json): string {
  const isBare = typeof value === "string" && /^\S(.*\S)?$/.test(value) && parseJson(value) === undefined;
  return `${type}: ${isBare ? value : jsonText(value)}`;
}

export const PROMPTFOO_CHECK = defineCheck({
  frenchName: "promptfoo",
  label: { en: "Passes in promptfoo", fr: "Réussit dans promptfoo" },
  hint: { en: "assertions such as `contains: Lima`", fr: "des règles telles que `contains: Lima`" },
  failure: { en: "failed assertion", fr: "règle de promptfoo enfreinte" },
  role: "case-rule",
  control: "texts",
  takesAnyText: true,
  read: (field) =>
    oneOrMore(field).map((item) => (readAssertion(item.text()) ? item.text() : item.mustBe("assertion"))),
  async refer(assertions, { text }, to) {
    const failed: string[] = [];
    for (const each of assertions) if (!(await readAssertion(each)!(text, to))) failed.push(each);
    return { pass: failed.length === 0, expected: failed.length > 0 ? failed : assertions, actual: text };
  },
  brief: (assertions) => assertions,
  // The reply is in quotes, since a space at its end can be the fault.
  show: (value) => (Array.isArray(value) ? value.map(plain).join(" · ") : jsonText(value)),
});
