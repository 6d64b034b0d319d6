import { reasoningOf, type Message } from "../base/chat";
import { schemaRequest } from "../base/model-text";
import type { ChatRequest, Target } from "../engines/engine";
import { wireTool } from "../engines/openai-wire";
import { loadedSkill, skillsOf } from "../lab/skills";
import type { Variant } from "../lab/variant";
import { skillList, systemMessage } from "./conversation";

type Tools = ChatRequest["tools"];

export interface Count {
  tokens: number;
  isExact: boolean;
}

export interface TokenPart extends Count {
  kind: "prompt" | "instructions" | "skills" | "schema" | "tool" | "examples" | "history" | "input" | "template";
  name?: string;
}

export interface Budget {
  parts: TokenPart[];
  /** What every turn pays again before any message of the conversation. */
  floor: Count;
  total: Count;
  /** The bodies that this request lacks, less the list and the tool that stand in for them. It may be negative. */
  savedBySkills: Count | null;
}

/** A role and its markers, in a typical template. */
const TOKENS_PER_MESSAGE = 5;
/** What a template says once about calling tools: some 75 tokens in SmolLM3's, and 105 in Granite 4's. */
const TOOLS_PREAMBLE = 100;
const PIECE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]|[a-zA-Z]{1,9}|\p{L}{1,2}|\p{N}|\n|[^\s\p{L}\p{N}]{1,3}/gu;

export const estimate = (text: string): Count => ({ tokens: text.match(PIECE)?.length ?? 0, isExact: false });

const sum = (counts: readonly Count[]): Count => ({
  tokens: counts.reduce((total, { tokens }) => total + tokens, 0),
  isExact: counts.every(({ isExact }) => isExact),
});

export async function countText({ engine, model }: Target, text: string, signal: AbortSignal): Promise<Count> {
  const tokens = text === "" ? 0 : await engine.countTokens({ model, text, isWholePrompt: false }, signal);
  return tokens === null ? estimate(text) : { tokens, isExact: true };
}

/** The tokens of the whole prompt as the engine renders it, or null if it cannot count. */
async function countPrompt(
  { engine, model }: Target,
  request: ChatRequest,
  signal: AbortSignal,
): Promise<number | null> {
  // Asked first, since rendering makes some engines load the model.
  if ((await engine.countTokens({ model, text: "", isWholePrompt: false }, signal)) === null) return null;
  const text = await engine.render(request, signal);
  return text === null ? null : engine.countTokens({ model, text, isWholePrompt: true }, signal);
}

/** Templates write each tool as JSON with a space after its colons and commas. */
const asInTemplate = (tool: Tools[number]): string => JSON.stringify(wireTool(tool)).replace(/["\]}][:,]/g, "$& ");

/** What these tools add to a prompt that offers `all`. Those that are its only ones also bring the preamble. */
export function estimateTools(tools: Tools, all: Tools = tools): Count {
  const preamble = tools.length > 0 && tools.length === all.length ? TOOLS_PREAMBLE : 0;
  return { tokens: estimate(tools.map(asInTemplate).join("\n")).tokens + preamble, isExact: false };
}

export function skillCosts(tools: Variant["tools"]) {
  const loader = tools.find(({ runner }) => runner.kind === "skill");
  if (!loader) return null;
  const bodies = skillsOf(tools).map(({ name, body }): [string, number] => [name, estimate(body).tokens]);
  return { tool: loader.name, bodies, cost: estimate(skillList(tools)).tokens + estimateTools([loader], tools).tokens };
}

/** What some of a request's tools add to its prompt. A template spells tools its own way, so this is measured by leaving them out. */
export async function countTools(
  target: Target,
  request: ChatRequest,
  tools: Tools,
  signal: AbortSignal,
): Promise<Count> {
  const whole = await countPrompt(target, request, signal);
  const rest =
    whole === null
      ? null
      : await countPrompt(target, { ...request, tools: request.tools.filter((tool) => !tools.includes(tool)) }, signal);
  return whole === null || rest === null
    ? estimateTools(tools, request.tools)
    : { tokens: whole - rest, isExact: true };
}

const textOf = (message: Message): string =>
  message.role === "assistant"
    ? message.content + message.calls.map((call) => `${call.name}${call.arguments}`).join("")
    : message.content;

/** All that a variant sends with every case, without the template's own markers. */
export const writtenText = (variant: Variant): string =>
  [
    systemMessage(variant),
    ...variant.examples.map(textOf),
    variant.message ?? "",
    ...variant.tools.map((tool) => JSON.stringify(wireTool(tool))),
  ]
    .filter(Boolean)
    .join("\n");

/** `reported` is the prompt's length as the engine gave it with a reply, if this request was sent. */
export async function budgetOf(
  target: Target,
  variant: Variant,
  request: ChatRequest,
  reported: number | null,
  signal: AbortSignal,
): Promise<Budget> {
  const { messages, tools } = request;
  const system = systemMessage(variant) === "" ? [] : messages.slice(0, 1);
  const fixed = messages.slice(0, system.length + variant.examples.length);
  const schemaText = variant.schema ? schemaRequest(variant.schema, variant.language) : "";
  const systemText = system[0]?.content ?? "";
  const hasSchema = schemaText !== "" && systemText.endsWith(schemaText);
  const conversation = messages.slice(fixed.length);
  const inputAt = conversation.findLastIndex(({ role }) => role === "user");

  const parts: TokenPart[] = [];
  async function add(kind: TokenPart["kind"], texts: readonly string[]): Promise<void> {
    if (texts.join("") !== "") parts.push({ kind, ...(await countText(target, texts.join("\n"), signal)) });
  }
  await add("prompt", [variant.prompt.trim()]);
  await add("instructions", [variant.instructions.trim(), variant.serverInstructions ?? ""].filter(Boolean));
  await add("skills", [skillList(variant.tools)]);
  await add("schema", hasSchema ? [schemaText] : []);
  for (const tool of tools)
    parts.push({ kind: "tool", name: tool.name, ...(await countTools(target, request, [tool], signal)) });
  await add("examples", fixed.slice(system.length).map(textOf));
  const fixedParts = sum(parts);
  // Templates drop the reasoning that came before the user's last message.
  const reasoning = conversation
    .slice(inputAt + 1)
    .map(reasoningOf)
    .filter(Boolean);
  await add("history", [...conversation.filter((_, index) => index !== inputAt).map(textOf), ...reasoning]);
  await add("input", conversation.filter((_, index) => index === inputAt).map(textOf));

  const named = sum(parts);
  // A lone tool's part has the preamble already.
  const markers = TOKENS_PER_MESSAGE * (messages.length + 1) + (tools.length > 1 ? TOOLS_PREAMBLE : 0);
  const counted = reported ?? (await countPrompt(target, request, signal));
  const total =
    counted === null ? { tokens: named.tokens + markers, isExact: false } : { tokens: counted, isExact: true };
  parts.push({
    kind: "template",
    tokens: Math.max(0, total.tokens - named.tokens),
    isExact: total.isExact && named.isExact,
  });

  const exactFloor = await countPrompt(
    target,
    { ...request, messages: [...fixed, { role: "user", content: "" }] },
    signal,
  );
  const floorGuess =
    total.tokens - (named.tokens - fixedParts.tokens) - TOKENS_PER_MESSAGE * Math.max(0, conversation.length - 1);
  const loader = variant.tools.find(({ runner }) => runner.kind === "skill");
  const unloaded = skillsOf(variant.tools).filter(
    (skill) => !messages.some(({ role, content }) => role === "tool" && content === loadedSkill(skill)),
  );
  const spared = await countText(target, unloaded.map(({ body }) => body).join("\n\n"), signal);
  const cost = sum(parts.filter(({ kind, name }) => kind === "skills" || (kind === "tool" && name === loader?.name)));
  return {
    savedBySkills: loader ? sum([spared, { ...cost, tokens: -cost.tokens }]) : null,
    parts,
    total,
    floor:
      exactFloor === null ? { tokens: Math.max(0, floorGuess), isExact: false } : { tokens: exactFloor, isExact: true },
  };
}
