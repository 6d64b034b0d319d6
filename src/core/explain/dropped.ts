// What of a request never reaches the model. Each part is left out in turn: if the prompt stays the same, it was never in it.
import type { ToolOffer } from "../base/chat";
import { asObject, valueAt, type Json, type JsonPath } from "../base/json";
import type { ChatRequest, Engine } from "../engines/engine";
import { subschemas } from "../schema/walk";

export type Dropped =
  | { kind: "system" }
  | { kind: "tool"; tool: string }
  | { kind: "keyword"; tool: string; path: JsonPath; value: Json };

export interface Losses {
  dropped: Dropped[];
  /** Keywords beyond the limit of renderings. */
  unchecked: number;
}

const MOST_RENDERINGS = 40;
/** Every template that shows parameters shows these; and a type may be filled in when it is missing. */
const STRUCTURE = ["type", "properties", "required", "$schema"];

function without(value: Json, [step, ...rest]: JsonPath): Json {
  if (Array.isArray(value)) return value.map((item, index) => (index === step ? without(item, rest) : item));
  const entries = Object.entries(asObject(value));
  return Object.fromEntries(
    rest.length === 0
      ? entries.filter(([key]) => key !== step)
      : entries.map(([key, member]) => [key, key === step ? without(member, rest) : member]),
  );
}

const keywordsOf = (tool: ToolOffer): { tool: ToolOffer; path: JsonPath }[] =>
  [...subschemas(tool.parameters)].flatMap(([part, path]) =>
    Object.keys(part)
      .filter((keyword) => !STRUCTURE.includes(keyword) && part[keyword] !== "")
      .map((keyword) => ({ tool, path: [...path, keyword] })),
  );

export async function findLosses(
  engine: Engine,
  request: ChatRequest,
  rendered: string,
  signal: AbortSignal,
): Promise<Losses> {
  // A request that the engine refuses without the part evidently uses it.
  const isSameWith = async (change: Partial<ChatRequest>) =>
    (await engine.render({ ...request, ...change }, signal).catch(() => null)) === rendered;
  const dropped: Dropped[] = [];
  if (request.messages[0]?.role === "system" && (await isSameWith({ messages: request.messages.slice(1) })))
    dropped.push({ kind: "system" });

  const shown: ToolOffer[] = [];
  for (const tool of request.tools) {
    if (await isSameWith({ tools: request.tools.filter((other) => other !== tool) }))
      dropped.push({ kind: "tool", tool: tool.name });
    else shown.push(tool);
  }
  // Descriptions last: they nearly always survive.
  const keywords = shown
    .flatMap(keywordsOf)
    .toSorted((a, b) => Number(a.path.at(-1) === "description") - Number(b.path.at(-1) === "description"));
  for (const { tool, path } of keywords.slice(0, MOST_RENDERINGS)) {
    const isInsideDropped = dropped.some(
      (each) =>
        each.kind === "keyword" && each.tool === tool.name && each.path.every((step, index) => step === path[index]),
    );
    const tools = request.tools.map((other) =>
      other === tool ? { ...tool, parameters: asObject(without(tool.parameters, path)) } : other,
    );
    if (!isInsideDropped && (await isSameWith({ tools })))
      dropped.push({ kind: "keyword", tool: tool.name, path, value: valueAt(tool.parameters, path) ?? null });
  }
  signal.throwIfAborted();
  return { dropped, unchecked: Math.max(0, keywords.length - MOST_RENDERINGS) };
}
