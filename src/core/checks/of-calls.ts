// Checks on tool calls.
import { asList, asText, own, plain, type Json } from "../base/json";
import { containsText } from "../base/text-match";
import { Field } from "../files/field";
import { allMatched, type ExpectedCall } from "./call-matching";
import { hasValues, NO_RULES } from "./compare";
import type { CheckWords } from "./kind";
import { asIs, insideWord, kind, listed, literal, oneOrMore, readSchema, structured } from "./values";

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

const nameList = (text: string): Json => (/[[{]/.test(text) ? structured(text) : text.split(/[\s,]+/).filter(Boolean));

const orNoCall = (value: Json, { noCall }: CheckWords): string => (value === null ? noCall : plain(value));

function callText(call: Json): string {
  const args = own(call, "args");
  return `${asText(own(call, "tool"))}${args === undefined ? "" : `(${plain(args)})`}`;
}

export const CALL_CHECKS = {
  tool: kind({
    frenchName: "outil",
    label: { en: "First calls", fr: "Appelle d’abord" },
    hint: { en: "the first call's tool, or none", fr: "l’outil du premier appel, ou « none » pour aucun" },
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
  }),
  keyword: kind({
    frenchName: "mot-clé",
    label: { en: "First call mentions", fr: "Le premier appel cite" },
    hint: { en: "a word in the first call's arguments", fr: "un mot dans les arguments du premier appel" },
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
  }),
  args: kind({
    frenchName: "arguments",
    label: { en: "First call has", fr: "Le premier appel contient" },
    hint: { en: "a JSON object of values in the first call", fr: "un objet JSON de valeurs du premier appel" },
    control: "args",
    hasBareColumn: true,
    isOfFirstCall: true,
    read: (field) => field.object(),
    judge: (expected, { firstArgs }, { compare = NO_RULES }) => [
      { pass: hasValues(firstArgs, expected, compare), expected, actual: firstArgs },
    ],
    show: orNoCall,
  }),
  argsSchema: kind({
    frenchName: "schéma des arguments",
    label: { en: "First call satisfies", fr: "Le premier appel respecte" },
    hint: {
      en: "a JSON Schema for the first call's arguments",
      fr: "un schéma JSON pour les arguments du premier appel",
    },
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
  calls: kind({
    frenchName: "appels",
    label: { en: "Calls", fr: "Appelle" },
    hint: { en: "tools that the run must call", fr: "les outils que l’essai doit appeler" },
    control: "calls",
    hasBareColumn: true,
    fromCell: nameList,
    read: (field) => oneOrMore(field).map(readCall),
    judge: (calls, { validCalls: actual }, { compare = NO_RULES }) => [
      { pass: allMatched(calls, actual, compare), expected: calls.map((call) => ({ ...call })), actual },
    ],
    brief: (calls) => calls.map(({ tool }) => tool),
    show: (calls, { noCall }) => asList(calls).map(callText).join(", ") || noCall,
  }),
  never: kind({
    frenchName: "jamais",
    label: { en: "Never calls", fr: "N’appelle jamais" },
    hint: { en: "tools that the run must not try", fr: "les outils que l’essai ne doit pas tenter" },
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
  }),
};
