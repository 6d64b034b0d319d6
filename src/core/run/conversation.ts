import type { Message, ToolCall } from "../base/chat";
import { isObject, parseJson, type JsonObject } from "../base/json";
import { memo } from "../base/memo";
import { schemaRequest, SKILL_TEXT } from "../base/model-text";
import { fold, oneLine } from "../base/text";
import type { Case, Task } from "../cases/task";
import { fill } from "../cases/variables";
import { withNamesOf } from "../lab/describe";
import { skillsOf } from "../lab/skills";
import type { Variant } from "../lab/variant";
import type { Happening } from "./events";

export function skillList(tools: Variant["tools"]): string {
  const loader = tools.find(({ runner }) => runner.kind === "skill");
  const skills = skillsOf(tools);
  return loader
    ? [SKILL_TEXT.heading(loader.name, skills[0]?.language), ...skills.map(SKILL_TEXT.line)].join("\n")
    : "";
}

/** The last part goes as written; the others end where the blank line begins. */
const joined = (parts: readonly string[]): string =>
  parts
    .filter((part) => part.trim() !== "")
    .map((part, index, all) => (index < all.length - 1 ? part.replace(/(\r?\n)+$/, "") : part))
    .join("\n\n");

/** What Établi itself adds to the system message. */
export const appendix = ({ tools, schema, settings, language }: Variant): string =>
  joined([skillList(tools), schema && settings.schemaInPrompt ? schemaRequest(schema, language) : ""]);

export const systemMessage = (variant: Variant): string =>
  joined([variant.prompt, variant.instructions, variant.serverInstructions ?? "", appendix(variant)]);

/** The variant with a case's values in its prompt and its examples. */
export function filledIn(variant: Variant, vars: JsonObject | undefined): Variant {
  if (!vars) return variant;
  const examples = variant.examples.map((message) => ({ ...message, content: fill(message.content, vars) }));
  return { ...variant, prompt: fill(variant.prompt, vars), examples };
}

export function openingMessages(template: Variant, { input, history, vars }: Omit<Task, "expect">): Message[] {
  const variant = filledIn(template, vars);
  const system = systemMessage(variant);
  return [
    ...(system ? [{ role: "system" as const, content: system }] : []),
    ...withNamesOf("model", variant.tools, [...variant.examples, ...history]),
    { role: "user", content: variant.message === undefined ? input : fill(variant.message, { ...vars, input }) },
  ];
}

export const isSendable = (call: ToolCall): boolean => isObject(parseJson(call.arguments));

/** Engines refuse a history with broken arguments. The tool's error result quotes what was written. */
function sendable(message: Message): Message {
  if (message.role !== "assistant") return message;
  return {
    ...message,
    calls: message.calls.map((call) => (isSendable(call) ? call : { ...call, arguments: "{}" })),
  };
}

/** What an event adds to the conversation. The loop and every view build it this way, so they cannot differ. */
export function messagesOf(event: Happening): Message[] {
  switch (event.type) {
    case "started":
      return event.messages.map(sendable);
    case "replied": {
      const { content, calls, reasoning, handBack } = event.reply;
      const kept = { ...(calls.length > 0 && reasoning !== "" && { reasoning }), ...(handBack && { handBack }) };
      return event.setAside ? [] : [sendable({ role: "assistant", content, calls, ...kept })];
    }
    case "tool-returned":
      return [{ role: "tool", callId: event.call.id, name: event.call.name, content: event.result.text }];
    case "sent-back":
    case "user-said":
      return [{ role: "user", content: event.text }];
    default:
      return [];
  }
}

/** Without the system message and the examples, which belong to the variant and not to the case. Calls have the case's names. */
export const conversationIn = (messages: readonly Message[], variant: Variant): Message[] =>
  withNamesOf("cases", variant.tools, messages.slice(Number(systemMessage(variant) !== "") + variant.examples.length));

const asTyped = (text: string): string => fold(oneLine(text));

const inputsShown = memo(
  (examples: readonly Message[]) =>
    new Set(examples.flatMap(({ role, content }) => (role === "user" ? asTyped(content) : []))),
);

/** The user's message for a task, without the differences that only typing makes. */
export const typedMessage = ({ message }: Variant, { input, vars }: Task): string =>
  asTyped(message === undefined ? input : fill(message, { ...vars, input }));

/** Whether the variant is shown this very input among its examples, and so cannot be fairly tested on it. */
export const isAmongExamples = (variant: Variant, task: Task): boolean =>
  variant.examples.length > 0 && inputsShown(variant.examples).has(typedMessage(variant, task));

export const seenCases = memo(
  (variant: Variant, cases: readonly Case[]): ReadonlySet<string> =>
    new Set(cases.filter((each) => isAmongExamples(variant, each)).map(({ id }) => id)),
);

/** All of them where none does, so that the variant has runs to show. */
export const casesThatCount = memo((variant: Variant, cases: readonly Case[]): readonly Case[] => {
  const seen = seenCases(variant, cases);
  return seen.size === 0 || seen.size === cases.length ? cases : cases.filter(({ id }) => !seen.has(id));
});
