// What a server returns, as the text that a model is sent.
import type { CallToolResult, ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import { jsonText, leavesOf, parseJson, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import type { ModelLanguage } from "../base/model-language";
import { say, toolError } from "../base/model-text";
import { failed, succeeded, type ToolResult } from "../base/tool-result";

const LARGEST_IMAGE = 1_400_000;

const notText = (type: string, base64: string, language?: ModelLanguage): string =>
  say(language, "[{}, {} bytes, not shown]", type, Math.floor((base64.replace(/=+$/, "").length * 3) / 4));

export const resourceText = (part: ReadResourceResult["contents"][number], language?: ModelLanguage): string =>
  "text" in part ? part.text : notText(part.mimeType ?? "binary", part.blob, language);

export function blockText(block: ContentBlock, language?: ModelLanguage): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource") return resourceText(block.resource, language);
  return block.type === "resource_link"
    ? say(language, "[resource {}: {}]", block.name, block.uri)
    : notText(block.mimeType, block.data, language);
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
  language?: ModelLanguage,
): ToolResult {
  const structured = structuredContent as Json | undefined;
  const texts = content.map((block) => blockText(block, language));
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
    ...(isError ? failed(text, language) : succeeded(text, language)),
    ...(isWhole && { text: isError ? toolError(text) : text }),
    ...(json && { json: parseJson(json) }),
    ...(images.length > 0 && { images: images.slice(0, 4) }),
  };
}
