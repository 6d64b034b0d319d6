// Checks on tool calls.
import { asList, asObject, asText, isObject, leavesOf, own, plain, type Json } from "../base/json";
import { containsText } from "../base/text-match";
import { Field } from "../files/field";
import { matchCalls, type ExpectedCall } from "./call-matching";
import { asIs, defineCheck, insideWord, listed, literal, oneOrMore, readSchema, structured } from "./check-values";
import { hasValues, NO_RULES } from "./compare";
import type { CheckWords, ComparedValue, Judged } from "./definition";
import { valueAtPath } from "./json-paths";
import { expectedWithDefaults, madeWithDefaults } from "./parameters";

const names = (field: Field): string[] => oneOrMore(field).map((item) => item.name());

function readCall(field: Field): ExpectedCall {
  if (typeof field.value === "string") return { tool: field.name() };
  field.only(["tool", "args", "absent", "fails"]);
  const call: ExpectedCall = { tool: field.at("tool").name() };
  if (field.at("args").isSet) call.args = field.at("args").object();
  if (field.at("absent").isSet) call.absent = names(field.at("absent"));
  if (field.at("fails").optional((fails) => fails.boolean())) call.fails = true;
  return call;
}

const nameList = (text: string): Json => (/[[{]/.test(text) ? structured(text) : text.split(/[\s,]+/).filter(Boolean));

/** In a form, an empty field stands for no check. */
const filledIn = (args: Json | undefined) =>
  Object.fromEntries(Object.entries(asObject(args)).filter(([, value]) => leavesOf(value).join("") !== ""));

const orNoCall = (value: Json, { noCall }: CheckWords): string => (value === null ? noCall : plain(value));

function callText(call: Json, { failedCall }: CheckWords): string {
  const args = own(call, "args");
  const text = `${asText(own(call, "tool"))}${args === undefined ? "" : `(${plain(args)})`}`;
  return own(call, "fails") ? failedCall(text) : text;
}

const members = (expected: Json | undefined, actual: Json | undefined): ComparedValue[] =>
  Object.entries(asObject(expected)).map(([path, value]) => ({
    path,
    expected: value,
    actual: valueAtPath(actual, path),
  }));

/** Only where it is plain which call was meant for which. */
function pairedArguments({ expected, actual }: Judged): ComparedValue[] {
  const callsLike = (call: Json) =>
    [expected, actual].map((calls) => asList(calls).filter((other) => own(other, "tool") === own(call, "tool")));
  const pairs = asList(expected).map(callsLike);
  return pairs.flat().every((side) => side.length === 1)
    ? pairs.flatMap(([wanted, made]) => members(own(wanted?.[0], "args"), own(made?.[0], "args")))
    : [];
}

export const CALL_CHECKS = {
  tool: defineCheck({
    frenchName: "outil",
    label: { en: "First calls", fr: "Appelle d’abord" },
    hint: { en: "the first call's tool, or none", fr: "l’outil du premier appel, ou « none » pour aucun" },
    failure: { en: "wrong tool", fr: "mauvais outil" },
    role: "answer",
    control: "tool",
    hasBareColumn: true,
    isOfFirstCall: true,
    takesNull: true,
    fromCell: (text) => (text.trim().toLowerCase() === "none" ? null : text.trim()),
    read: (field) => field.optional((tool) => tool.name()),
    judge: (expected, { firstTool, attempted: [tried = []] }) => [
      { pass: expected === null ? tried.length === 0 : firstTool === expected, expected, actual: firstTool },
    ],
    brief: (tool, { noCall }) => [tool ?? noCall],
    show: orNoCall,
    barest: (tool) => ({ tool }),
    fromRun: ({ firstTool }) => firstTool ?? null,
    takesActual: true,
    namedCalls: (tool) => (tool === null ? [] : [{ tool }]),
    expectedTools: (tool) => [tool],
  }),
  keyword: defineCheck({
    frenchName: "mot-clé",
    label: { en: "First call mentions", fr: "Le premier appel cite" },
    hint: { en: "a word in the first call's arguments", fr: "un mot dans les arguments du premier appel" },
    failure: { en: "missing keyword", fr: "mot-clé absent" },
    role: "answer",
    control: "text",
    hasBareColumn: true,
    isOfFirstCall: true,
    fromCell: asIs,
    read: literal,
    judge(expected, { firstArgs: actual }) {
      const pass = leavesOf(actual).some((leaf) => containsText(leaf, expected));
      return [{ pass, expected, actual, ...insideWord(pass, leavesOf(actual), [expected]) }];
    },
    brief: (word) => [word],
    show: orNoCall,
    barest: (keyword) => ({ args: { keyword } }),
  }),
  args: defineCheck({
    frenchName: "arguments",
    englishName: "arguments",
    label: { en: "First call has", fr: "Le premier appel contient" },
    hint: { en: "a JSON object of values in the first call", fr: "un objet JSON de valeurs du premier appel" },
    failure: { en: "wrong arguments", fr: "mauvais arguments" },
    role: "answer",
    control: "args",
    hasBareColumn: true,
    isOfFirstCall: true,
    read: (field) => field.object(),
    judge(args, { firstTool = "", firstArgs = null, parameters }, { compare = NO_RULES }) {
      const expected = expectedWithDefaults(args, parameters?.get(firstTool));
      const actual = madeWithDefaults(firstArgs, Object.keys(args), parameters?.get(firstTool));
      return [{ pass: hasValues(actual, expected, compare), expected, actual }];
    },
    show: orNoCall,
    barest: (args) => ({ args }),
    namedCalls: (args, tool) => [{ tool, args }],
    fromRun: ({ firstArgs }) => filledIn(firstArgs),
    takesActual: true,
    structure: {
      values: (args) => [args],
      pairs: ({ expected, actual }) => (isObject(actual) ? members(expected, actual) : []),
    },
  }),
  argsSchema: defineCheck({
    frenchName: "schéma des arguments",
    englishName: "schema of the arguments",
    label: { en: "First call satisfies", fr: "Le premier appel respecte" },
    hint: {
      en: "a JSON Schema for the first call's arguments",
      fr: "un schéma JSON pour les arguments du premier appel",
    },
    failure: { en: "wrong arguments", fr: "mauvais arguments" },
    role: "case-rule",
    control: "schema",
    hasBareColumn: true,
    isOfFirstCall: true,
    read: readSchema,
    refer: async (expected, { firstArgs: actual }, to) => ({
      pass: await to.satisfies(expected, actual),
      expected,
      actual,
    }),
    show: orNoCall,
  }),
  calls: defineCheck({
    frenchName: "appels",
    label: { en: "Calls", fr: "Appelle" },
    hint: { en: "tools that the run must call", fr: "les outils que l’essai doit appeler" },
    failure: { en: "wrong calls", fr: "mauvais appels" },
    role: "answer",
    control: "calls",
    hasBareColumn: true,
    fromCell: nameList,
    read: (field) => oneOrMore(field).map(readCall),
    judge(calls, { validCalls, invalidCalls = [], parameters }, { compare = NO_RULES }) {
      const made = calls.some(({ fails }) => fails) ? [...invalidCalls, ...validCalls] : validCalls;
      return [matchCalls(calls, made, compare, parameters)];
    },
    brief: (calls, { failedCall }) => calls.map(({ tool, fails }) => (fails ? failedCall(tool) : tool)),
    show: (calls, words) =>
      asList(calls)
        .map((call) => callText(call, words))
        .join(", ") || words.noCall,
    barest: (calls) => ({ calls }),
    namedCalls: (calls) => calls.map((call) => ({ ...call, mayBeAnnounced: true })),
    fromRun: ({ validCalls }) =>
      validCalls
        .filter(({ ok }) => ok)
        .map(({ tool, args }) => (Object.keys(filledIn(args)).length > 0 ? { tool, args: filledIn(args) } : tool)),
    expectedTools: (calls) => asList(calls).map((call) => own(call, "tool") ?? null),
    structure: { values: (calls) => calls.map(({ args = {} }) => args), pairs: pairedArguments },
  }),
  never: defineCheck({
    frenchName: "jamais",
    label: { en: "Never calls", fr: "N’appelle jamais" },
    hint: { en: "tools that the run must not try", fr: "les outils que l’essai ne doit pas tenter" },
    failure: { en: "forbidden tool", fr: "outil interdit" },
    mismatch: { en: (_, actual) => `tried ${actual}`, fr: (_, actual) => `a tenté ${actual}` },
    role: "rule",
    control: "tools",
    hasBareColumn: true,
    fromCell: nameList,
    read: names,
    judge(expected, { attempted }) {
      const actual = expected.filter((name) => attempted.flat().includes(name));
      return [{ pass: actual.length === 0, expected, actual }];
    },
    brief: (tools, { never }) => tools.map(never),
    show: listed,
    namedCalls: (tools) => tools.map((tool) => ({ tool, isForbidden: true })),
  }),
};
