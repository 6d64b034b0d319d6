// What the model could have written: where it hesitated, and where a constraint overruled it.
import { visit } from "jsonc-parser";
import { asText, type JsonObject } from "../base/json";
import { allowedValues } from "../cases/columns";
import { anyItem, memberPath, schemasByPath } from "../checks/json-paths";
import { DIALECTS } from "../engines/dialects";
import type { ChatRequest, Chosen, Likely, Target } from "../engines/engine";
import { findJson } from "../run/findings/json-reply";

export interface Token extends Chosen {
  /** What the model wanted, where that was not allowed. */
  wanted?: Likely;
  /** The user picked it. */
  isPicked?: true;
}

/** Asking again can give other digits in the last places. */
const NOISE = 1e-4;
/** Room for a reply that goes another way than the first. */
const SPARE_TOKENS = 64;

/**
 * At temperature 0 the likeliest token is taken unless it is forbidden, so any other was forced. With sampling, that
 * could not be told from chance. `length` is that of the reply that the run got, in tokens.
 */
export async function choicesFor(
  { engine }: Target,
  request: ChatRequest,
  length: number | null,
  signal: AbortSignal,
): Promise<Token[] | null> {
  const maxTokens = Math.min(request.maxTokens, (length ?? Infinity) + SPARE_TOKENS);
  const { takesGrammar, constrainsCalls } = DIALECTS[engine.api];
  const isHeld =
    request.schema !== null ||
    (takesGrammar && request.grammar !== null) ||
    (constrainsCalls && request.tools.length > 0);
  await engine.prepare(signal);
  const tokens = await engine.choices({ ...request, temperature: 0, maxTokens }, signal);
  return (
    tokens?.map((token) => {
      const [wanted] = token.top;
      return isHeld && wanted && wanted.p > token.p + NOISE ? { ...token, wanted } : token;
    }) ?? null
  );
}

export const spelt = (tokens: readonly Likely[]): string => tokens.map(({ text }) => text).join("");

/** A thinking model would start its thought again. */
export const canContinue = ({ engine }: Target, { think }: ChatRequest): boolean =>
  DIALECTS[engine.api].continuesReply && !think;

/** The reply as it goes on from another token. No constraint holds from there, since it may have forbidden that very token. */
export async function continuedFrom(
  target: Target,
  request: ChatRequest,
  tokens: readonly Token[],
  at: number,
  picked: Likely,
  signal: AbortSignal,
): Promise<Token[]> {
  const start: Token[] = [...tokens.slice(0, at), { ...picked, top: tokens[at]?.top ?? [], isPicked: true }];
  const messages = [...request.messages, { role: "assistant" as const, content: spelt(start), calls: [] }];
  const free = { ...request, messages, schema: null, grammar: null };
  // An empty token is the end of the reply.
  const rest = picked.text === "" ? [] : await choicesFor(target, free, Math.max(0, tokens.length - at), signal);
  return [...start, ...(rest ?? [])];
}

export interface EnumOdds {
  path: string;
  /** `p` is null for a value that no listed token begins, and which is thus under `least`. */
  values: { value: string; p: number | null; isWritten: boolean }[];
  least: number;
  /** Values that begin with the same token, which then tells nothing between them. */
  alike: string[];
}

function oddsAt(
  tokens: readonly Token[],
  offset: number,
  values: readonly string[],
  written: string,
): Omit<EnumOdds, "path"> {
  let end = 0;
  const token = tokens.find(({ text }) => (end += text.length) > offset)!;
  // The token may begin before the value does, with its quote.
  const lead = token.text.slice(0, offset - (end - token.text.length));
  const begun = ({ text }: Likely) =>
    values.filter((value) => {
      const [start, whole] = [text.slice(lead.length), JSON.stringify(value).slice(1)];
      return text.startsWith(lead) && start !== "" && (whole.startsWith(start) || start.startsWith(whole));
    });
  const listed = token.top.some(({ text }) => text === token.text) ? token.top : [...token.top, token];
  const sum = (some: readonly Likely[]) => some.reduce((total, { p }) => total + p, 0);
  const shared = listed.filter((each) => begun(each).length > 1);
  // A stray letter that two values start with is no reason to give up.
  const isUnclear = sum(shared) > 0.05 * sum(listed.filter((each) => begun(each).length > 0));
  return {
    values: values.map((value) => {
      const own = listed.filter((each) => begun(each).join("\0") === value);
      return { value, p: own.length > 0 ? sum(own) : null, isWritten: value === written };
    }),
    least: token.top.at(-1)?.p ?? 1,
    alike: isUnclear ? [...new Set(shared.flatMap(begun))] : [],
  };
}

/** For each text in the reply whose schema lists its values, how likely the model was to begin each of them. */
export function enumOdds(tokens: readonly Token[], schema: JsonObject): EnumOdds[] {
  const text = spelt(tokens);
  const { json } = findJson(text);
  const schemas = schemasByPath([schema]);
  const found: EnumOdds[] = [];
  visit(json ? text.slice(json.start, json.end) : "", {
    onLiteralValue(value: unknown, offset, _length, _line, _column, pathOf) {
      const path = pathOf().reduce<string>(
        (outer, part) => (typeof part === "number" ? `${outer}[${part}]` : memberPath(outer, part)),
        "",
      );
      const values = allowedValues(schemas.get(anyItem(path)) ?? {})
        .map(asText)
        .filter(Boolean);
      if (typeof value === "string" && values.length > 1)
        found.push({ path, ...oddsAt(tokens, json!.start + offset + 1, values, value) });
    },
  });
  return found;
}
