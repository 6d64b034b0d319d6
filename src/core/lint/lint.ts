// A false alarm teaches a wrong lesson, so each rule here keeps to what is sure.
import type { Api } from "../base/chat";
import { asObject, asText, isObject, own, sameJson, valueAt, type JsonObject, type JsonPath } from "../base/json";
import type { Problem } from "../base/problem";
import { closest } from "../base/text";
import type { Case } from "../cases/task";
import { placeholdersIn } from "../cases/variables";
import { DIALECTS } from "../engines/dialects";
import { hiddenCharacters } from "../lab/server-listing";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { systemMessage } from "../run/conversation";
import { estimate, estimateTools } from "../run/tokens";
import { risksOfEnforcing } from "../schema/engine-safety";
import { strippedByOllama, unenforcedKeywords } from "../schema/engine-support";
import { locateKeyword, type Span } from "../schema/locate";
import { resolvedRoot } from "../schema/root";
import { CONSTRAINING } from "../schema/vacuous";
import type { Validator } from "../schema/validator";
import { subschemas } from "../schema/walk";
import { brokenExampleMessages, brokenExamples } from "./lint-examples";

export type Severity = "error" | "warning" | "hint";

export type Lint = { severity: Severity; problem: Problem } & (
  | { part: "prompt" | "instructions" | "schema"; span: Span }
  | { part: "examples"; message: number }
  | { part: "description"; tool: string }
  | { part: "parameters"; tool: string; path: JsonPath }
);

/** Only keywords that do something: a misspelt annotation harms nothing. */
const WORKING_KEYWORDS = [
  ...CONSTRAINING.filter((keyword) => !["not", "then", "else"].includes(keyword)),
  "$defs",
  "definitions",
  "description",
];

const STOCK_WISHES = [
  "be (?:very |as )?(?:helpful|useful|accurate|smart|careful|thorough|professional)",
  "(?:do|try) your best",
  "(?:do not|don['’]t|never) (?:hallucinate|make (?:any )?mistakes)",
  "you are a helpful (?:AI )?assistant",
  "take a deep breath",
  "(?:sois|soyez) (?:très )?(?:utiles?|serviables?|précise?s?|intelligente?s?|pertinente?s?|professionnel(?:le)?s?)",
  "fais de ton mieux",
  "faites de votre mieux",
  "n['’]hallucinez? (?:pas|jamais)",
  "ne (?:fais|faites) pas d['’]erreurs?",
  "(?:tu es|vous êtes) un assistant (?:utile|serviable)",
];
// Only where the wish is a whole clause: "be careful with dates" says something, and "logs can be helpful" is no wish.
const WISH = new RegExp(
  String.raw`(?<=(?:^|[.!;:,-]|\b(?:and|et|please|always))[ \t]{0,4})(?:${STOCK_WISHES.join("|")})(?=[ \t]*(?:$|[.!;,]|(?:and|et)\b))`,
  "gimu",
);

async function proseLints(variant: Variant, part: "prompt" | "instructions", validator: Validator): Promise<Lint[]> {
  const broken = variant.schema ? await brokenExamples(variant[part], variant.schema, validator) : [];
  return [
    ...broken.map(({ span, error }): Lint => ({
      severity: "error",
      problem: { code: "example-breaks-schema", error },
      part,
      span,
    })),
    ...[...variant[part].matchAll(WISH)].map(({ 0: wish, index: start }): Lint => ({
      severity: "hint",
      problem: { code: "stock-wish", wish },
      part,
      span: { start, end: start + wish.length },
    })),
  ];
}

interface KeywordLint {
  severity: Severity;
  problem: Problem;
  path: JsonPath;
}

function misspellings(schema: JsonObject): KeywordLint[] {
  return [...subschemas(schema)].flatMap(([part, path]) =>
    Object.keys(part).flatMap((keyword): KeywordLint[] => {
      const meant =
        WORKING_KEYWORDS.includes(keyword) || keyword.startsWith("x-") ? null : closest(keyword, WORKING_KEYWORDS);
      return meant
        ? [{ severity: "error", problem: { code: "misspelt-keyword", keyword, meant }, path: [...path, keyword] }]
        : [];
    }),
  );
}

const keywordWarnings = (paths: readonly JsonPath[], code: "unenforced-keyword" | "stripped-keyword"): KeywordLint[] =>
  paths.map((path) => ({ severity: "warning", problem: { code, keyword: String(path.at(-1)) }, path }));

function schemaLints({ schema, schemaText, settings }: Variant, api: Api | null): Lint[] {
  if (!schema) return [];
  const enforced = settings.constrain && (api === null || DIALECTS[api].hasKnownSchemaGaps) ? schema : {};
  return [
    ...misspellings(schema),
    ...keywordWarnings(unenforcedKeywords(enforced), "unenforced-keyword"),
    ...risksOfEnforcing(enforced).map(({ problem, path }): KeywordLint => ({ severity: "warning", problem, path })),
  ].map(({ path, ...lint }) => ({
    ...lint,
    part: "schema",
    span: locateKeyword(schemaText, path),
  }));
}

function undescribed({ name: tool, description, parameters }: Tool): KeywordLint[] {
  return Object.entries(asObject(resolvedRoot(parameters).properties)).flatMap(([name, schema]): KeywordLint[] => {
    const target = valueAt(parameters, asText(own(schema, "$ref")).split("/").slice(1));
    const hasOwn =
      asText(own(schema, "description") ?? (target === parameters ? "" : own(target, "description"))).trim() !== "";
    // Servers made from docstrings explain their parameters in the tool's description, as `name: …`.
    const isExplained = [`\`${name}\``, `${name}:`, `${name} (`].some((mention) => description.includes(mention));
    if (!isObject(schema) || hasOwn || isExplained) return [];
    return [
      { severity: "warning", problem: { code: "undescribed-parameter", tool, name }, path: ["properties", name] },
    ];
  });
}

const wordSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });

function toolLints(tool: Tool, api: Api | null): Lint[] {
  const { name, description, parameters } = tool;
  const words = [...wordSegmenter.segment(description.slice(0, 200))].filter(({ isWordLike }) => isWordLike).length;
  const stripped = api && DIALECTS[api].stripsToolKeywords ? strippedByOllama(parameters) : [];
  return [
    ...hiddenCharacters(tool).map((problem): Lint => ({
      severity: "warning",
      problem,
      part: "description",
      tool: name,
    })),
    ...(words > 1
      ? []
      : [
          {
            severity: "warning",
            problem: { code: "thin-description", tool: name, words },
            part: "description",
            tool: name,
          } as const,
        ]),
    ...[...misspellings(parameters), ...undescribed(tool), ...keywordWarnings(stripped, "stripped-keyword")].map(
      (lint): Lint => ({ ...lint, part: "parameters", tool: name }),
    ),
  ];
}

/** Fewer are read again in no time. */
const TOKENS_WORTH_CACHING = 40;

/** An engine reuses a prompt only up to the first token that differs from the last one's. */
function cacheLints(variant: Variant, cases: readonly Case[]): Lint[] {
  const varies = (name: string) => cases.some(({ vars }) => !sameJson(own(vars, name), own(cases[0]?.vars, name)));
  const first = placeholdersIn(variant.prompt).find(({ name }) => varies(name));
  if (!first) return [];
  const { name, ...span } = first;
  const after = [systemMessage(variant).slice(span.end), ...variant.examples.map(({ content }) => content)].join("\n");
  const tokens = estimate(after).tokens + estimateTools(variant.tools).tokens;
  const problem = { code: "variable-defeats-cache", name, tokens } as const;
  return tokens < TOKENS_WORTH_CACHING ? [] : [{ severity: "warning", problem, part: "prompt", span }];
}

/** `api` is the engine that the variant will run on, if that is known. The variant's schemas must be valid. */
export async function lintVariant(
  variant: Variant,
  api: Api | null,
  validator: Validator,
  cases: readonly Case[] = [],
): Promise<Lint[]> {
  const { examples, schema, tools } = variant;
  const inMessages = schema ? await brokenExampleMessages(examples, schema, validator) : [];
  return [
    ...(await proseLints(variant, "prompt", validator)),
    ...cacheLints(variant, cases),
    ...(await proseLints(variant, "instructions", validator)),
    ...inMessages.map(({ message, error }): Lint => ({
      severity: "error",
      problem: { code: "example-breaks-schema", error },
      part: "examples",
      message,
    })),
    ...schemaLints(variant, api),
    ...tools.flatMap((tool) => (tool.runner.kind === "skill" ? [] : toolLints(tool, api))),
  ];
}
