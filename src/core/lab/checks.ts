// The table of checks. An entry says how a check is read, scored and worded, so a new one is one entry.
import { asList, asText, isObject, own, parseJson, plain, sameJson, type Json, type JsonObject } from "../base/json";
import { containsText, sameText } from "../base/text-match";
import { allMatched, hasValues, type ExpectedCall, type MadeCall } from "./call-matching";
import { Field } from "./field";

/** What a run did. */
export interface Observed {
  /** The final reply, and its value if it is JSON. */
  text: string;
  json: Json | undefined;
  firstTool: string | undefined;
  firstArgs: Json | undefined;
  validCalls: MadeCall[];
  /** For each reply, the tools that it tried to call, however badly. */
  attempted: string[][];
  satisfies(schema: JsonObject, value: Json | undefined): Promise<boolean>;
}

export interface Check {
  key: string;
  pass: boolean;
  expected: Json;
  actual: Json;
}

/** One line of a result. `part` tells apart the lines of a check that has several. */
type Judged = { part?: string; pass: boolean; expected: Json; actual: Json | undefined };

export interface CheckWords {
  noCall: string;
  nothing: string;
  never: (tool: string) => string;
}

interface CheckKind<Value> {
  /** What to write in its column. */
  hint: { en: string; fr: string };
  /** It looks only at the first call. */
  isOfFirstCall?: true;
  /** Null is one of its values, and not the lack of one. */
  takesNull?: true;
  /** Its value is a JSON Schema, which is checked with the lab. */
  isSchema?: true;
  /** What the text of a flat row's cell stands for. By default JSON, if it is a list or an object. */
  fromCell?: (text: string) => Json;
  read(field: Field): Value;
  judge(expected: Value, run: Observed): Judged[] | Promise<Judged[]>;
  /** The expectation in a few words. By default, the check's key. */
  brief?(expected: Value, words: CheckWords): string[];
  /** An expected or actual value of a result. By default, as it is. */
  show?(value: Json, words: CheckWords): string;
}

const kind = <Value>(entry: CheckKind<Value>): CheckKind<Value> => entry;

/** People write `contains: 42` as often as `"42"`. */
function literal(field: Field): string {
  return typeof field.value === "number" || typeof field.value === "boolean" ? plain(field.value) : field.name();
}

const oneOrMore = (field: Field): Field[] => (Array.isArray(field.value) ? field.items() : [field]);
const names = (field: Field): string[] => oneOrMore(field).map((item) => item.name());

function readCall(field: Field): ExpectedCall {
  if (typeof field.value === "string") return { tool: field.name() };
  field.only(["tool", "args", "absent"]);
  const call: ExpectedCall = { tool: field.at("tool").name() };
  if (field.at("args").isSet) call.args = field.at("args").object();
  if (field.at("absent").isSet) call.absent = names(field.at("absent"));
  return call;
}

function leavesOf(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

function structured(text: string): Json {
  const parsed = parseJson(text);
  return typeof parsed === "object" && parsed !== null ? parsed : text;
}

const nameList = (text: string): Json => (/[[{]/.test(text) ? structured(text) : text.split(/[\s,]+/).filter(Boolean));
const listed = (value: Json): string => (Array.isArray(value) ? value.map(plain).join(", ") : plain(value));
const orNothing = (value: Json, { nothing }: CheckWords): string => (value === null ? nothing : plain(value));
const orNoCall = (value: Json, { noCall }: CheckWords): string => (value === null ? noCall : plain(value));

function callText(call: Json): string {
  const args = own(call, "args");
  return `${asText(own(call, "tool"))}${args === undefined ? "" : `(${plain(args)})`}`;
}

/** In the order of a result's lines. */
const CHECKS = {
  fields: kind({
    hint: {
      en: "a JSON object of fields that the reply must have",
      fr: "un objet JSON des champs que la réponse doit avoir",
    },
    read: (field) => field.object(),
    judge: (fields, { json }) =>
      Object.entries(fields).map(([part, expected]) => ({
        part,
        pass: sameJson(own(json, part), expected),
        expected,
        actual: own(json, part),
      })),
    brief: (fields) => Object.values(fields).map(plain),
    show: orNothing,
  }),
  replySchema: kind({
    hint: { en: "a JSON Schema that the reply must satisfy", fr: "un schéma JSON que la réponse doit respecter" },
    isSchema: true,
    read: (field) => field.object("schema"),
    judge: async (expected, run) => [{ pass: await run.satisfies(expected, run.json), expected, actual: run.json }],
    show: orNothing,
  }),
  equals: kind({
    hint: { en: "the whole final text", fr: "tout le texte final" },
    fromCell: (text) => text,
    read: literal,
    judge: (expected, { text }) => [{ pass: sameText(text, expected), expected, actual: text.trim() }],
    brief: (text) => [text],
  }),
  contains: kind({
    hint: {
      en: "a part of the final text, or a JSON list of parts",
      fr: "un passage du texte final, ou une liste JSON de passages",
    },
    fromCell: (text) => (Array.isArray(structured(text)) ? structured(text) : text),
    read: (field) => oneOrMore(field).map(literal),
    judge: (parts, { text }) => [
      {
        pass: parts.every((part) => containsText(text, part)),
        expected: parts.length === 1 ? parts[0]! : parts,
        actual: text.trim(),
      },
    ],
    brief: (parts) => parts,
    show: listed,
  }),
  tool: kind({
    hint: { en: "the first call's tool, or none", fr: "l’outil du premier appel, ou none" },
    isOfFirstCall: true,
    takesNull: true,
    fromCell: (text) => (text.trim().toLowerCase() === "none" ? null : text.trim()),
    read: (field) => field.optional((tool) => tool.name()),
    judge: (expected, { firstTool, attempted: [tried = []] }) => [
      { pass: expected === null ? tried.length === 0 : firstTool === expected, expected, actual: firstTool },
    ],
    brief: (tool, { noCall }) => [tool ?? noCall],
    show: orNoCall,
  }),
  keyword: kind({
    hint: { en: "a word in the first call's arguments", fr: "un mot dans les arguments du premier appel" },
    isOfFirstCall: true,
    fromCell: (text) => text,
    read: literal,
    judge: (expected, { firstArgs }) => [
      { pass: leavesOf(firstArgs).some((leaf) => containsText(leaf, expected)), expected, actual: firstArgs },
    ],
    brief: (word) => [word],
    show: orNoCall,
  }),
  args: kind({
    hint: { en: "a JSON object of values in the first call", fr: "un objet JSON de valeurs du premier appel" },
    isOfFirstCall: true,
    read: (field) => field.object(),
    judge: (expected, { firstArgs }) => [{ pass: hasValues(firstArgs, expected), expected, actual: firstArgs }],
    show: orNoCall,
  }),
  argsSchema: kind({
    hint: {
      en: "a JSON Schema for the first call's arguments",
      fr: "un schéma JSON pour les arguments du premier appel",
    },
    isOfFirstCall: true,
    isSchema: true,
    read: (field) => field.object("schema"),
    judge: async (expected, run) => [
      { pass: await run.satisfies(expected, run.firstArgs), expected, actual: run.firstArgs },
    ],
    show: orNoCall,
  }),
  calls: kind({
    hint: { en: "tools that the run must call", fr: "les outils que l’essai doit appeler" },
    fromCell: nameList,
    read: (field) => oneOrMore(field).map(readCall),
    judge: (calls, { validCalls }) => [
      { pass: allMatched(calls, validCalls), expected: calls.map((call) => ({ ...call })), actual: validCalls },
    ],
    brief: (calls) => calls.map(({ tool }) => tool),
    show: (calls, { noCall }) => asList(calls).map(callText).join(", ") || noCall,
  }),
  never: kind({
    hint: { en: "tools that the run must not try", fr: "les outils que l’essai ne doit pas tenter" },
    fromCell: nameList,
    read: names,
    judge(expected, { attempted }) {
      const actual = expected.filter((name) => attempted.flat().includes(name));
      return [{ pass: actual.length === 0, expected, actual }];
    },
    brief: (tools, { never }) => tools.map(never),
    show: listed,
  }),
};

export type Expect = { [Key in keyof typeof CHECKS]?: ReturnType<(typeof CHECKS)[Key]["read"]> };

const KINDS = new Map<string, CheckKind<unknown>>(Object.entries(CHECKS));
export const EXPECT_KEYS = [...KINDS.keys()];

const checksIn = (expect: Expect) =>
  Object.entries(expect).map(([key, value]) => ({ key, value, entry: KINDS.get(key)! }));

export const isOfFirstCall = (key: string): boolean => KINDS.get(key)?.isOfFirstCall ?? false;

/** Such a case stops after one reply, runs no tool, and ignores the schema and repairs. */
export function onlyFirstCall(expect: Expect): boolean {
  const keys = Object.keys(expect);
  return keys.length > 0 && keys.every(isOfFirstCall);
}

/** A check's value as a flat row may spell it. */
export const typedCheck = (key: string, value: Json): Json =>
  typeof value === "string" ? (KINDS.get(key)?.fromCell ?? structured)(value) : value;

export function readExpect(root: Field): Expect {
  root.only(EXPECT_KEYS);
  const isGiven = (key: string, { takesNull }: CheckKind<unknown>) => {
    const { value } = root.at(key);
    return value === null ? takesNull : value !== undefined && !["[]", "{}", '""'].includes(JSON.stringify(value));
  };
  return Object.fromEntries(
    [...KINDS].flatMap(([key, entry]) => (isGiven(key, entry) ? [[key, entry.read(root.at(key))]] : [])),
  );
}

export const schemasIn = (expect: Expect): JsonObject[] =>
  checksIn(expect).flatMap(({ entry, value }) => (entry.isSchema && isObject(value) ? [value] : []));

export async function evaluateChecks(expect: Expect, run: Observed): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { key, entry, value } of checksIn(expect))
    for (const { part, pass, expected, actual = null } of await entry.judge(value, run))
      checks.push({ key: part === undefined ? key : `${key}.${part}`, pass, expected, actual });
  return checks;
}

export const checkName = (key: string): string => key.replace(/^fields\./, "");
export const checkHint = (key: string, language: "en" | "fr"): string | undefined => KINDS.get(key)?.hint[language];

export const expectedText = (expect: Expect, words: CheckWords): string =>
  checksIn(expect)
    .flatMap(({ key, entry, value }) => entry.brief?.(value, words) ?? key)
    .join(" · ");

export const checkValue = (key: string, value: Json, words: CheckWords): string =>
  KINDS.get(key.split(".", 1).join())?.show?.(value, words) ?? plain(value);
