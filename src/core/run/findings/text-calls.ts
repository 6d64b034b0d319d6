import { asText, isObject, own, type Json } from "../../base/json";
import { jsonInText } from "./json-in-text";

const NAME = String.raw`([A-Za-z_][\w.-]{0,127})`;
const PARENTHESES = String.raw`\((?:"[^"\n]*"|[^()"\n]|\([^()\n]*\))*\)`;
const pattern = (source: string): RegExp => new RegExp(source, "g");

/** Markup that only ever introduces a call. Either half of a pair may be missing. */
const CALL_MARKUP =
  /<\/?(?:\w+:)?(?:tool_calls?|function_calls?|toolcall|tool_use|tool_code)>|<\|?\/?(?:python_tag|python_start|tool_calls?(?:_(?:start|end|begin|section_begin))?|START_ACTION|action_start|function_call)\|>|<\|tool_call>|<｜tool▁calls?▁begin｜>|\[\/?(?:TOOL_CALLS?|TOOL_REQUEST|END_TOOL_REQUEST)\]|<start_function_call>|\bfunctools\[|```(?:tool_code|tool_call)/i;

/** Syntaxes that carry the tool's name themselves, and are a call whatever the name. */
const NAMED_MARKUP = [
  pattern(String.raw`<function=["']?${NAME}`),
  pattern(String.raw`<(?:\w+:)?(?:invoke|function|tool|tool_call)\s+name=["']${NAME}`),
  pattern(String.raw`\bto=functions\.${NAME}`),
  pattern(String.raw`${NAME}\[(?:ARGS|CALL_ID)\]`),
  pattern(String.raw`\[TOOL_CALLS\]\s*${NAME}\s*\{`),
  pattern(String.raw`<｜tool▁sep｜>${NAME}`),
  pattern(String.raw`<｜tool▁call▁begin｜>(?!function<)${NAME}`),
  pattern(String.raw`\bfunctions\.${NAME}:\d+\s*<\|`),
  pattern(String.raw`<tool_call>\s*${NAME}\s*(?:<arg_key>|</tool_call>|[({])`),
  pattern(String.raw`(?:<start_function_call>|<\|tool_call>)\s*call:${NAME}`),
  // A reply that is nothing but a Python list of calls with named arguments.
  pattern(String.raw`^\s*\[${NAME}\(\w+\s*=[^]*\)\]\s*$`),
  pattern(String.raw`✿FUNCTION✿:\s*${NAME}`),
];

/** Syntaxes that prose can resemble, so the name must be a tool's. */
const PLAIN_SYNTAX = [
  // A line of its own: read_note(name="a"), [add(1, 2)], print(default_api.add(a=1)).
  new RegExp(
    String.raw`^[ \t>\x60[]*(?:print\()?(?:(?:functions|default_api|tools)\.)?${NAME}(?:\.call)?(?:\($|${PARENTHESES}(?:,\s*[\w.]+${PARENTHESES})*[)\]\x60;,. \t]*$)`,
    "gm",
  ),
  new RegExp(String.raw`^[ \t>\x60]*(?:functions\.)?${NAME}:?\s{0,4}\{\s*(?:"|\})`, "gm"),
  new RegExp(String.raw`^\W{0,4}Action\W{0,4}:\W{0,4}${NAME}\W{0,4}\n\W{0,4}Action Input`, "gm"),
  pattern(String.raw`<${NAME}(?:>\s*[<{]|\s+\w+=["']|\s*/>)`),
  pattern(String.raw`<(?:tool_)?name>\s*${NAME}\s*</`),
  // Broken or Python-quoted JSON.
  pattern(
    String.raw`\{\s*["']?(?:name|tool|function)["']?\s*:\s*["']${NAME}["']\s*,\s*["']?(?:arguments|parameters|args)["']?\s*:`,
  ),
];
/** Python's forms in the middle of prose: in brackets, or with named arguments and outside backticks. */
const IN_PROSE = [
  pattern(String.raw`(?<![\w\]])\[\s*${NAME}\([^\n]{0,2000}?\)\s*\](?!\()`),
  pattern(String.raw`(?<![\w.\x60])${NAME}\(\s*\w+\s*=(?!=)[^\n]{0,2000}?\)`),
];

/** Inside call markup, these are enough. */
const LOOSE_SYNTAX = [
  pattern(String.raw`["'](?:name|tool_name)["']\s*:\s*["']${NAME}`),
  pattern(String.raw`[>[\n,]\s*${NAME}(?=\()`),
  PLAIN_SYNTAX[4]!,
];

const DEFINITION = pattern(String.raw`\b(?:def|function|fn|func)\s+${NAME}\s*\(`);

const NAME_KEYS = ["name", "tool", "tool_name", "function", "function_name", "recipient_name", "action"];
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];
const WRAPPER_KEYS = ["tool_calls", "tool_call", "tool_uses", "function_call", "function"];

/** The names of the calls that a JSON value spells. Data with a `name` and `parameters` is not one, unless a tool has that name. */
function jsonCalls(value: Json | undefined, known: readonly string[], wrapped: boolean): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => jsonCalls(item, known, wrapped));
  if (!isObject(value)) return [];
  const inner = WRAPPER_KEYS.flatMap((key) => jsonCalls(own(value, key), known, true));
  if (inner.length > 0) return inner;
  const name = NAME_KEYS.map((key) => asText(own(value, key)).replace(/^functions\./, "")).find(Boolean);
  // With a description, it is the tool's definition being quoted.
  if (!name || (own(value, "description") !== undefined && own(value, "arguments") === undefined)) return [];
  const hasArguments = ARGUMENT_KEYS.some((key) => own(value, key) !== undefined);
  const isCall = known.includes(name)
    ? hasArguments || wrapped || Object.keys(value).length === 1
    : hasArguments && (wrapped || (isObject(own(value, "arguments")) && Object.keys(value).length === 2));
  return isCall ? [name] : [];
}

const namesBy = (text: string, patterns: readonly RegExp[]): string[] =>
  patterns.flatMap((syntax) => [...text.matchAll(syntax)].map((match) => match[1] ?? ""));

/** A call is written near the start or the end of a reply; this bounds the work on a huge one. */
const LONGEST_SCANNED = 20_000;

/** The tools that a text tries to call, in any model family's syntax. Empty if the markup names none; null if it is no call. */
export function callsInText(
  whole: string,
  known: readonly string[],
  alreadyCalled: readonly string[] = [],
): string[] | null {
  const text =
    whole.length > 2 * LONGEST_SCANNED ? `${whole.slice(0, LONGEST_SCANNED)}\n${whole.slice(-LONGEST_SCANNED)}` : whole;
  // Markup in backticks is being talked about.
  const hasMarkup = CALL_MARKUP.test(text.replace(/(?<!`)`[^`\n{(]{1,40}`(?!`)/g, ""));
  // A code sample may define a function that has a tool's name, and call that.
  const defined = namesBy(text, [DEFINITION]);
  // An answer of several lines may show the call that it made.
  const quoted = /\S\s*\n\s*\S/.test(text.replace(/```\w*/g, "")) ? alreadyCalled : [];
  const names = [
    ...namesBy(text, NAMED_MARKUP),
    ...[...jsonInText(text)].flatMap(({ value }) => jsonCalls(value, known, hasMarkup)),
    ...namesBy(text, PLAIN_SYNTAX).filter((name) => known.includes(name) && ![...defined, ...quoted].includes(name)),
    ...namesBy(whole, IN_PROSE).filter(
      (name) => known.includes(name) && ![...defined, ...alreadyCalled].includes(name),
    ),
  ];
  if (names.length > 0) return [...new Set(names)];
  if (!hasMarkup) return null;
  const loose = namesBy(text, LOOSE_SYNTAX).slice(0, 1);
  // A tag that is merely mentioned has no call beside it.
  return loose.length > 0 || /[{(]|^\s*[<[]/.test(text) ? loose : null;
}
