// Text that Établi adds for a model. It belongs to lab format 1: changing a word changes scores.
import { jsonText, type Json } from "./json";
import { LIMITS } from "./limits";
import { head, shorten } from "./text";

export const schemaRequest = (schema: Json): string =>
  `Reply with JSON only. It must satisfy this JSON Schema:\n${jsonText(schema)}`;

export const toolError = (reason: string): string => `error: ${reason}`;

export function cappedResult(text: string): string {
  if (text.length <= LIMITS.toolResultCharacters) return text;
  const notice = `\n[cut at ${LIMITS.toolResultCharacters} characters; the whole has ${text.length}]`;
  return head(text, LIMITS.toolResultCharacters - notice.length) + notice;
}

export const SKILL_TEXT = {
  tool: "load_skill",
  description: "Gives the full instructions of one skill. Call it before you answer a request that a skill covers.",
  parameter: "The skill's name",
  fileParameter: "Only to read one of the skill's other files: its path, as the skill lists it",
  files: (tool: string, paths: string[]) =>
    `This skill has other files. To read one, call ${tool} with its path as "file": ${paths.join(", ")}`,
  noSuchFile: (path: string, paths: string[]) =>
    `no file named "${shorten(path, 80)}". Files: ${paths.join(", ") || "none"}`,
  heading: (tool: string) => `When a request fits one of these skills, call ${tool} first, then follow what it says.`,
  line: ({ name, description }: { name: string; description: string }) => `- ${name}: ${description}`,
} as const;

export const TOOL_TEXT = {
  notText: (type: string, base64: string) =>
    `[${type}, ${Math.floor((base64.replace(/=+$/, "").length * 3) / 4)} bytes, not shown]`,
  link: (name: string, uri: string) => `[resource ${name}: ${uri}]`,
  leftOut: "[the result is left out of this example]",
  refused: "the user refused this call",
  unapproved: "this tool needs approval, and none was given",
  manual: "this tool has no implementation",
  scriptTimeout: `the script ran for more than ${LIMITS.scriptMs / 1000} s`,
  noDefaultExport: "the script has no default export that is a function",
  neverSettled: "the script's promise never settled",
  unreadableResult: "the script returned something that is not text or JSON",
  noNotes: "no notes",
  noMatch: "no match",
  needs: (parameter: string) => `"${parameter}" must be text, and not empty`,
  noSuchNote: (name: string) => `no note named "${shorten(name, 80)}"`,
  moreHits: (count: number) => `[${count} more not shown]`,
} as const;
