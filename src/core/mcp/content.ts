// What a server returns, as the text that a model is sent.
import type { CallToolResult, ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import { jsonText, leavesOf, parseJson, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import { TOOL_TEXT, toolError } from "../base/model-text";
import { failed, succeeded, type ToolResult } from "../base/tool-result";

const LARGEST_IMAGE = 1_400_000;

export const resourceText = (part: ReadResourceResult["contents"][number]): string =>
  "text" in part ? part.text : TOOL_TEXT.notText(part.mimeType ?? "binary", part.blob);

export function blockText(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource") return resourceText(block.resource);
  return block.type === "resource_link"
    ? TOOL_TEXT.link(block.name, block.uri)
    : TOOL_TEXT.notText(block.mimeType, block.data);
}

/** With a space around each word, sign and number, and with one spelling for 12.5 and 12.50, or True and true. */
function spaced(text: string): string {
  const parts = text.toLowerCase().match(/-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|\p{L}+|\S/gu) ?? [];
  return ["", ...parts.map((part) => (/\d[.e]/.test(part) ? Number(part) : part)), ""].join(" ");
}

/** The text may be prose, or JSON with its escapes. After one that will be cut, nothing more would be read. */
function holdsValues(text: string, structured: Json): boolean {
  if (text.length > LIMITS.toolResultCharacters) return true;
  const unescaped = text.replace(/(\\u[\da-fA-F]{4}|\\["\\/bfnrt])+/g, (escapes) => JSON.parse(`"${escapes}"`));
  const said = spaced(`${text} ${unescaped}`);
  return text.trim() !== "" && leavesOf(structured).every((leaf) => said.includes(spaced(leaf)));
}

export function toolResultOf(
  { content, structuredContent, isError }: CallToolResult,
  redact: (text: string) => string,
  isWhole = false,
): ToolResult {
  const structured = structuredContent as Json | undefined;
  const texts = content.map(blockText);
  if (!isWhole && structured !== undefined && !holdsValues(texts.join("\n"), structured))
    texts.push(jsonText(structured));
  const text = redact(texts.join("\n"));
  const images = content.flatMap((block) =>
    block.type === "image" && /^image\/(png|jpeg|gif|webp)$/.test(block.mimeType) && block.data.length < LARGEST_IMAGE
      ? [`data:${block.mimeType};base64,${block.data}`]
      : [],
  );
  const json = isWhole && structured !== undefined && redact(jsonText(structured));
  return {
    ...(isError ? failed(text) : succeeded(text)),
    ...(isWhole && { text: isError ? toolError(text) : text }),
    ...(json && { json: parseJson(json) }),
    ...(images.length > 0 && { images: images.slice(0, 4) }),
  };
}
