// What a server returns, as the text that a model is sent.
import type { CallToolResult, ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import { TOOL_TEXT } from "../base/model-text";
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

export function toolResultOf(
  { content, structuredContent, isError }: CallToolResult,
  redact: (text: string) => string,
): ToolResult {
  const hasText = content.some(({ type }) => type === "text");
  // Where there is text, the structured result only repeats it.
  const structured = hasText || structuredContent === undefined ? [] : [JSON.stringify(structuredContent)];
  const text = redact([...content.map(blockText), ...structured].join("\n"));
  const images = content.flatMap((block) =>
    block.type === "image" && /^image\/(png|jpeg|gif|webp)$/.test(block.mimeType) && block.data.length < LARGEST_IMAGE
      ? [`data:${block.mimeType};base64,${block.data}`]
      : [],
  );
  return { ...(isError ? failed(text) : succeeded(text)), ...(images.length > 0 && { images: images.slice(0, 4) }) };
}
