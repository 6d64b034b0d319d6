// A reply that holds only choices is mostly punctuation. Établi writes that part, and asks the model for the values.
import { asList, asObject, isObject, jsonText, parseJson, type Json, type JsonObject } from "../base/json";
import { memo } from "../base/memo";
import { dereferenced } from "../checks/json-paths";
import { resolvedRoot } from "../schema/root";
import type { ChatReply, ChatRequest } from "./engine";

/** Undefined if it allows more than a list of values. */
function valuesOf(root: JsonObject, written: Json, isOption = false): Json[] | undefined {
  const { enum: listed, const: only, type, anyOf } = dereferenced(root, written);
  if (listed !== undefined || only !== undefined) return only === undefined ? asList(listed) : [only];
  if (type === "boolean" || type === "null") return type === "null" ? [null] : [true, false];
  const options = isOption ? [] : asList(anyOf).map((option) => valuesOf(root, option, true));
  return options.length > 0 && options.every((each) => each !== undefined) ? options.flat() : undefined;
}

/** Each field with its values, if the schema has nothing else, and leaves no field to the model's choice. */
export const choicesIn = memo((schema: JsonObject): [field: string, values: Json[]][] | null => {
  const { properties, required } = resolvedRoot(schema);
  const fields = Object.entries(asObject(properties)).map(([field, part]): [string, Json[]] => [
    field,
    [...new Set((asList(required).includes(field) && valuesOf(schema, part)) || [])],
  ]);
  return fields.some(([, values]) => values.length > 1) && fields.every(([, values]) => values.length > 0)
    ? fields
    : null;
});

/** What follows the opening brace, and what follows a key. A model may choose otherwise amid spacing that is not its own. */
interface Spacing {
  indent: string;
  colon: string;
}

function spacingOf(text: string): Spacing | undefined {
  const [, indent, colon] = /^\s*\{(\s*)"(?:[^"\\]|\\.)*"(\s*:\s*)/.exec(text) ?? [];
  return colon === undefined ? undefined : { indent: indent!, colon };
}

/** It is none of the cases, so that the order in which they run changes no request. */
const SAMPLE_INPUT = "Hello.";
/** A token may be part of a character, and then shows nothing. */
const TOKENS_IN_A_CHARACTER = 4;

type Ask = (request: ChatRequest) => Promise<ChatReply>;

/** Asks token by token until only one of the values fits. Undefined if the engine did not go on from `start`. */
async function chosenAfter(start: string, values: readonly string[], next: (text: string) => Promise<string>) {
  const isText = values.every((value) => value.startsWith('"'));
  // A space belongs to the token that follows it.
  const before = isText ? start : start.trimEnd();
  for (let written = isText ? '"' : ""; ;) {
    const begun = written.trimStart();
    const open = values.filter((value) => value.startsWith(begun));
    if (open.length === 1) return open[0];
    if (open.length === 0) return values.toSorted((a, b) => b.length - a.length).find((each) => begun.startsWith(each));
    const token = await next(before + written);
    if (token === "") return undefined;
    written += token;
  }
}

/** Gives the function that decides one reply. It gives null where the engine turns out not to go on from a given text. */
export function decider(): (request: ChatRequest, ask: Ask) => Promise<ChatReply | null> {
  const spacings = new Map<string, Spacing | undefined>();

  async function spacingFor(request: ChatRequest, ask: Ask): Promise<Spacing | undefined> {
    const shown = request.messages.findLast(
      ({ role, content }) => role === "assistant" && isObject(parseJson(content)),
    );
    if (shown && spacingOf(shown.content)) return spacingOf(shown.content);
    const system = request.messages.filter(({ role }) => role === "system");
    const key = JSON.stringify([system, request.schema]);
    const sample = {
      ...request,
      temperature: 0,
      messages: [...system, { role: "user" as const, content: SAMPLE_INPUT }],
    };
    if (!spacings.has(key)) spacings.set(key, spacingOf((await ask(sample)).content));
    return spacings.get(key);
  }

  return async (request, ask) => {
    const spacing = await spacingFor(request, ask);
    if (!spacing) return null;
    const { indent, colon } = spacing;
    const replies: ChatReply[] = [];
    async function next(content: string, maxTokens = 1): Promise<string> {
      const messages = [...request.messages, { role: "assistant" as const, content, calls: [] }];
      const reply = await ask({ ...request, messages, maxTokens });
      replies.push(reply);
      return reply.content === "" && maxTokens === 1 ? next(content, TOKENS_IN_A_CHARACTER) : reply.content;
    }
    const isOnLines = indent.includes("\n");
    let text = "";
    for (const [field, values] of choicesIn(request.schema!)!) {
      const opening = text === "" ? `{${indent}` : `,${isOnLines ? indent : colon.replace(/.*:/s, "")}`;
      text += `${opening}${jsonText(field)}${colon}`;
      const chosen = await chosenAfter(
        text,
        values.map((value) => jsonText(value)),
        next,
      );
      if (chosen === undefined) return null;
      text += chosen;
    }
    const first = replies[0]!;
    const content = `${text}${isOnLines ? "\n" : indent}}`;
    const completion = replies.reduce((sum, { usage }) => sum + (usage.completion ?? 1), 0);
    return { ...first, content, truncated: false, usage: { ...first.usage, completion } };
  };
}
