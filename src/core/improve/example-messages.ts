// Turns a labelled case into example messages that pass its own checks.
import { wireMessage, type Message } from "../base/chat";
import { asList, asObject, asText, jsonText, own, parseJson, plain, type Json, type JsonObject } from "../base/json";
import { say } from "../base/model-text";
import { hash } from "../base/text";
import { answerKey } from "../cases/answer-column";
import { allowedValues, keyAsValue, typesOf } from "../cases/columns";
import { onlyFirstCall, type Case } from "../cases/task";
import { keysIn, kindOf } from "../checks/answer-check";
import { passesAtOnce } from "../checks/expect";
import { sourceOf } from "../files/files";
import { readMessageFile } from "../files/message-list";
import { offeredAs, withNamesOf } from "../lab/describe";
import { caseName } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { messagesOf, openingMessages, systemMessage } from "../run/conversation";
import { eventsOf, type Run } from "../run/events";
import { resolvedRoot } from "../schema/root";
import type { Validator } from "../schema/validator";
import { answerProperty, propertiesOf } from "./reply-schema";

/** Read as a lab's file is, so that the variant that is kept is the very one that was scored. */
export function withExamples(variant: Variant, added: readonly Json[]): Variant {
  const text = JSON.stringify([...variant.examples.map(wireMessage), ...added]);
  return { ...variant, examples: readMessageFile(sourceOf(new Map([["examples.json", text]])), "examples.json") };
}

const questionOf = (variant: Variant, each: Case): Message => openingMessages(variant, each).at(-1)!;

/** Such a case runs no tool, but engines refuse a call that has no result. Mistral wants ids of nine characters. */
function asExample({ language }: Variant, each: Case, messages: readonly Message[]): Json[] {
  const idOf = (id: string) => hash(`${each.id} ${id}`).slice(0, 9);
  const last = messages.at(-1);
  const results = (last?.role === "assistant" ? last.calls : []).map(({ id, name }): Message => ({
    role: "tool",
    callId: id,
    name,
    content: say(language, "[the result is left out of this example]"),
  }));
  return [...messages, ...results].map((message) => {
    if (message.role === "tool") return wireMessage({ ...message, callId: idOf(message.callId) });
    if (message.role !== "assistant") return wireMessage(message);
    const calls = message.calls.map((call) => ({ id: idOf(call.id), name: call.name, arguments: call.arguments }));
    return wireMessage({ role: "assistant", content: message.content, calls });
  });
}

/** In the schema's order, which is the one that a constraint would impose. */
function inOrder(fields: JsonObject, schema: JsonObject | null): JsonObject {
  const known = Object.keys(propertiesOf(schema)).filter((key) => Object.hasOwn(fields, key));
  return { ...Object.fromEntries(known.map((key) => [key, null])), ...fields };
}

const allowsNull = (property: JsonObject): boolean =>
  typesOf(property).includes("null") || allowedValues(property).includes(null);

/** What the case says of the reply's fields. A lone answer goes in the property that the schema has for it. */
function statedFields({ schema }: Variant, each: Case): JsonObject | undefined {
  const [key] = keysIn(answerKey(each.expect, each) ?? null);
  const name = answerProperty(schema, each);
  const isRead = key !== undefined && name !== undefined && kindOf(answerKey(each.expect, each)!, each) !== "exact";
  return isRead ? { [name]: keyAsValue(asObject(propertiesOf(schema)[name]), key) } : each.expect.fields;
}

/** On one line, with a space after each colon and comma, as models write it themselves. */
const spaced = (fields: JsonObject): string => jsonText(fields, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");

function statedText(variant: Variant, each: Case, checked: ReadonlySet<string>): string | undefined {
  const { schema } = variant;
  const { equals, oneOf, number } = each.expect;
  const [lone] = schema ? [] : keysIn(answerKey(each.expect, each) ?? null);
  const fields = statedFields(variant, each);
  if (fields && lone === undefined) {
    if (Object.keys(fields).some((path) => /[.[]/.test(path))) return undefined;
    // Among cases that check a field, one that leaves it blank has no such value, if the schema allows that.
    const blank = Object.entries(propertiesOf(schema)).filter(
      ([name, part]) => checked.has(name) && allowsNull(asObject(part)),
    );
    return spaced(inOrder({ ...Object.fromEntries(blank.map(([name]) => [name, null])), ...fields }, schema));
  }
  const stated = lone ?? equals ?? oneOf?.[0] ?? own(number, "value") ?? number;
  return stated === undefined ? undefined : plain(stated);
}

/** A keyword is the whole argument of a tool that needs only one. */
function statedArguments(parameters: JsonObject, { expect: { args, keyword } }: Case): JsonObject {
  const missing = asList(resolvedRoot(parameters).required).filter((name) => own(args, asText(name)) === undefined);
  return { ...args, ...(keyword !== undefined && missing.length === 1 && { [asText(missing[0])]: keyword }) };
}

/** From the label alone, with no call. Null if that leaves something open. `checked` are the fields that any case expects. */
export async function statedExample(
  variant: Variant,
  each: Case,
  validator: Validator,
  checked: ReadonlySet<string> = new Set(),
): Promise<Json[] | null> {
  const satisfies = async (schema: JsonObject | null, value: Json | undefined) =>
    !schema || (value !== undefined && (await validator.validate(schema, value)).length === 0);
  const tool = onlyFirstCall(each) ? offeredAs(variant.tools, each.expect.tool) : undefined;
  const name = tool && caseName(tool);
  const args = tool && statedArguments(tool.parameters, each);
  const text = tool ? "" : variant.tools.length > 0 || each.turns ? undefined : statedText(variant, each, checked);
  if (text === undefined) return null;
  const json = parseJson(text);
  const observed = { text, json, firstTool: name, firstArgs: args, validCalls: [], attempted: [[]] };
  const isValid = await (tool ? satisfies(tool.parameters, args) : satisfies(variant.schema, json));
  if (!isValid || !passesAtOnce(each.expect, observed, each)) return null;
  const calls = name ? [{ id: "", name, arguments: jsonText(args) }] : [];
  return asExample(variant, each, [questionOf(variant, each), { role: "assistant", content: text, calls }]);
}

/** The variant, left no choice but the label: the model writes only what the case does not state, such as a reason. */
export function pinnedTo(variant: Variant, asked: Case): Variant {
  const { tool, calls } = asked.expect;
  if (asked.turns) return variant;
  const fields = statedFields(variant, asked) ?? {};
  const wanted = calls?.map((call) => call.tool) ?? (tool === undefined ? undefined : [tool]);
  const tools = variant.tools.filter((each) => wanted?.includes(caseName(each)) ?? true);
  const schema = resolvedRoot(variant.schema ?? {});
  const properties = asObject(schema.properties);
  const pins = Object.entries(fields).filter(
    ([key, value]) => Object.hasOwn(properties, key) && typeof value !== "object",
  );
  // Reasoning that comes first may lead elsewhere, and must not be shown with an answer that was forced on it.
  if (pins.length === 0 || !Object.hasOwn(fields, Object.keys(properties)[0]!)) return { ...variant, tools };
  const pinned = Object.fromEntries(pins.map(([key, value]) => [key, { enum: [value] }]));
  return {
    ...variant,
    // The prompt stays the same for every case, so the engine has it cached.
    prompt: systemMessage({ ...variant, tools: [] }),
    instructions: "",
    tools,
    grammar: null,
    schema: { ...schema, properties: { ...properties, ...pinned } },
    settings: { ...variant.settings, constrain: true, schemaInPrompt: false },
  };
}

/** What followed the case's input in a run that passed. Null if the model stumbled on the way. */
export function exampleFrom(variant: Variant, each: Case, { events }: Run): Json[] | null {
  if (eventsOf(events, "replied").some(({ findings, setAside }) => !setAside && findings.length > 0)) return null;
  if (eventsOf(events, "tool-returned").some(({ result }) => !result.ok)) return null;
  const answered = events.filter(({ type }) => type !== "started").flatMap(messagesOf);
  return asExample(variant, each, [questionOf(variant, each), ...withNamesOf("cases", variant.tools, answered)]);
}
