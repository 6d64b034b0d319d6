// The check on what a run has really done: Établi calls a tool once the run has ended, and checks its result.
import { asObject, asText, own, parseJson, plain, sameJson, type Json, type JsonObject } from "../base/json";
import { shorten } from "../base/text";
import type { ToolResult } from "../base/tool-result";
import type { Field } from "../files/field";
import type { FileSource } from "../files/files";
import { defineCheck, isBlank, oneOrMore } from "./check-values";
import type { CheckDefinition, CheckWords, Judged, Observed, Standard } from "./definition";
import { valueAtPath } from "./json-paths";

export const ON_RESULTS = ["fields", "equals", "contains", "excludes", "number"] as const;

/** A call that Établi makes itself, unseen by the model. */
export type Look = { tool: string; args: JsonObject };
export type Seen = Look & { result: ToolResult };

type Checks = Record<(typeof ON_RESULTS)[number], CheckDefinition<unknown>>;
type Afterwards = Look & { checks: Partial<Record<keyof Checks, unknown>> };

const LONGEST_SHOWN = 1000;

/** What a path may start from. The Python SDK sends a list as one text for each item, and wraps it as `{result}`. */
export function valuesIn({ text, json }: ToolResult): Json[] {
  const isWrapped = Object.keys(asObject(json)).join() === "result";
  return [isWrapped ? own(json, "result") : json, parseJson(text)].filter((value) => value !== undefined);
}

/** Pydantic writes a `Decimal` as text, and no schema is at hand to say which texts those are. */
const withNumbers = (value: unknown): Json =>
  JSON.parse(JSON.stringify(value ?? null), (_, part: unknown) =>
    typeof part === "string" && /^-?(0|[1-9]\d{0,11})(\.\d+)?$/.test(part) ? Number(part) : part,
  );

function asReply(result: ToolResult, key: string, expected: unknown): Observed {
  const values = valuesIn(result);
  const paths = key === "fields" ? Object.keys(expected as JsonObject) : [];
  const hasPaths = (value: Json | undefined) => paths.every((path) => valueAtPath(value, path) !== undefined);
  const json = withNumbers([...values, result.json].find(hasPaths) ?? values[0]);
  // A value may be only in the structured part, or escaped in the text.
  const isSearched = key === "contains" || key === "excludes";
  const text = isSearched ? [result.text, ...values.map(plain)].join("\n") : result.text;
  return { text, json, firstTool: undefined, firstArgs: undefined, validCalls: [], attempted: [] };
}

/** Either what a line expects, or what the result had. */
function shown(value: Json, checks: Checks, words: CheckWords): string {
  const parts = ON_RESULTS.flatMap((key) => {
    const part = own(value, key);
    if (part === undefined) return [];
    if (key === "fields") return Object.entries(asObject(part)).map(([path, each]) => `${path}: ${plain(each)}`);
    return checks[key].brief!(part, words);
  });
  const tool = asText(own(value, "tool"));
  const call =
    tool &&
    `${tool}(${Object.values(asObject(own(value, "args")))
      .map(plain)
      .join(", ")}) → `;
  return parts.length > 0 ? call + parts.join(", ") : plain(value ?? words.nothing);
}

/** `checks` are the entries that it applies to a result. */
export function afterwardsCheck(checks: Checks) {
  function read(field: Field, source: FileSource): Afterwards {
    field.only(["tool", "args", ...ON_RESULTS]);
    const given = ON_RESULTS.filter((key) => field.at(key).isSet && !isBlank(field.at(key).value));
    const tool = field.at("tool").name();
    if (given.length === 0) field.fail({ code: "checks-no-result", tool, keys: [...ON_RESULTS] });
    return {
      tool,
      args: field.at("args").optional((args) => args.object()) ?? {},
      checks: Object.fromEntries(given.map((key) => [key, checks[key].read(field.at(key), source)])),
    };
  }

  /** A call that failed shows nothing of the world, though its error may well quote what was looked for. */
  function judge({ tool, args, checks: wanted }: Afterwards, seen: readonly Seen[], { compare }: Standard): Judged {
    const expected = { tool, args, ...(wanted as JsonObject) };
    const result = seen.find((each) => each.tool === tool && sameJson(each.args, args))?.result;
    if (!result?.ok) return { pass: false, expected, actual: result?.text };
    const lines = ON_RESULTS.filter((key) => key in wanted).flatMap((key) => {
      const value = key === "fields" ? withNumbers(wanted[key]) : wanted[key];
      return checks[key].judge!(value, asReply(result, key, value), { compare });
    });
    const fields = lines.flatMap(({ part, actual }) =>
      part === undefined || actual === undefined ? [] : [[part, actual]],
    );
    const actual = fields.length === lines.length ? { fields: Object.fromEntries(fields) } : null;
    return { pass: lines.every(({ pass }) => pass), expected, actual: actual ?? shorten(result.text, LONGEST_SHOWN) };
  }

  return defineCheck({
    frenchName: "ensuite",
    label: { en: "Afterwards", fr: "Ensuite" },
    hint: {
      en: "a JSON list of tools to call once the run has ended, with what each result must hold",
      fr: "une liste JSON d’outils à appeler une fois l’essai fini, avec ce que chaque résultat doit contenir",
    },
    failure: { en: "not done", fr: "pas accompli" },
    role: "case-rule",
    control: "afterwards",
    read: (field, source) => oneOrMore(field).map((item) => read(item, source)),
    judge: (all, { seen = [] }, standard) =>
      all.map((each, index) => ({ ...judge(each, seen, standard), part: all.length > 1 ? `${index + 1}` : undefined })),
    readsWorld: true,
    brief: (all, words) =>
      all.map(({ tool, args, checks: wanted }) => shown({ tool, args, ...(wanted as JsonObject) }, checks, words)),
    show: (value, words) => shown(value, checks, words),
    namedCalls: (all) => all.map(({ tool, args }) => ({ tool, args })),
    structure: { values: (all) => all.map(({ checks: { fields = {} } }) => fields as JsonObject), pairs: () => [] },
  });
}
