// What a text is, when it is given to New lab with no word about it.
import { attempt } from "../base/problem";
import { NO_OWN_NAMES } from "../cases/column-names";
import { importServers } from "../edits/import-servers";
import { gridOf } from "../sheets/pasted-rows";
import { hasLab } from "../exchange/link";
import { lonePart } from "../exchange/lone-part";
import { readsAsPromptfoo } from "../exchange/promptfoo-config";
import { kindOfLog } from "../watch/log";

export type TextKind = "address" | "promptfoo" | "log" | "part" | "servers" | "sheet" | "messages" | "prompt";

/** Where a text is cut into messages. */
export type Split = "lines" | "paragraphs" | "whole";

const SEPARATORS = { lines: /\n/, paragraphs: /\n\s*\n/ };
const LIST_MARK = /^([-*•]|\d+[.)])\s+/;

/** A list's bullets or numbers are no part of its messages. */
export function piecesOf(written: string, split: Split): string[] {
  const text = written.replace(/\r\n?/g, "\n");
  const pieces = (split === "whole" ? [text] : text.split(SEPARATORS[split]))
    .map((each) => each.trim())
    .filter(Boolean);
  const isList = pieces.length > 1 && pieces.every((piece) => LIST_MARK.test(piece));
  return isList ? pieces.map((piece) => piece.replace(LIST_MARK, "")) : pieces;
}

export const likelySplit = (text: string): Split => (piecesOf(text, "paragraphs").length > 1 ? "paragraphs" : "lines");

/** How a prompt begins, and hardly any customer's message. */
const INSTRUCTION =
  /^\W*(you are (an?|the)|you('re| will) |your (task|job|role)|act as|classify|categori[sz]e|sort|label|extract|summari[sz]e|translate|rewrite|answer|reply|given|read|system|role|tu es|vous êtes (un|une|l)|ton rôle|ta tâche|classez?|triez?|extrais|extrayez|résumez?|traduis(ez)?|réécris|réponds|répondez|lis(ez)?)(?!\p{L}{3})/iu;
const LONGEST_WISH = 600;

function isPrompt(text: string): boolean {
  const lines = piecesOf(text, "lines");
  // Questions for a chat may begin as a prompt does, but a prompt's lines are not mostly questions.
  const areQuestions = 2 * lines.filter((line) => line.endsWith("?")).length > lines.length && lines.length > 1;
  return (lines.length < 2 && text.length < LONGEST_WISH) || (!areQuestions && INSTRUCTION.test(text));
}

/** "Classify these:" over a list says what to do, and with what. "Follow these rules:" begins a prompt. */
export function promptOverList(text: string): { prompt: string; list: string } | null {
  const [, prompt = "", list = ""] = /^\s*([^\n:]{1,300}):[ \t]*\r?\n(.+)$/s.exec(text) ?? [];
  const pointsAtList =
    /\b(these|the following|ces|suivante?s)\b/i.test(prompt) &&
    !/rule|step|règle|étape|label|catego|catégo/i.test(prompt);
  return INSTRUCTION.test(prompt) && pointsAtList && piecesOf(list, "lines").length > 1
    ? { prompt: `${prompt.trim()}.`, list }
    : null;
}

/**
 * One that is refused counts too, or its key would become a case. A prompt or a message may quote a command, which only
 * a text about MCP means as a server.
 */
function isOfServers(text: string): boolean {
  const isProse = INSTRUCTION.test(text) || (/^\s*(```|~~~)/m.test(text) && !/^\s*(```|~~~)|mcp/i.test(text));
  if (isProse) return false;
  const { problem } = attempt(() => importServers(text));
  return !problem || !/^no-servers$|-syntax$/.test(problem.code) || /^\W*mcp_?servers\W*:/im.test(text);
}

/** No table has such a line, and looking for its delimiter would take long. */
const LONG_LINE = /^[^\n\t]{20000}/;

/** `file` is "" for a text that was pasted or typed. A file is never a prompt, or bare messages. */
export function kindOfText(file: string, text: string): TextKind {
  if (/^\s*https?:\/\//.test(text) && file === "") {
    if (/^\s*\S+\/(mcp|sse)\b[^.\s]*\s*$/.test(text) && !hasLab(text)) return "servers";
    if (/^\s*\S+\s*$/.test(text) || hasLab(text.replace(/\s/g, ""))) return "address";
  }
  if (readsAsPromptfoo(text)) return "promptfoo";
  if (lonePart(file || "pasted.json", text)) return "part";
  if (kindOfLog(text, /\.jsonl$/i.test(file))) return "log";
  if (!/\.(csv|tsv|xlsx|jsonl)$/i.test(file) && isOfServers(text)) return "servers";
  // Reading data that is broken says where.
  if (file !== "" || /^\s*(\[\s*)?\{\s*["']/.test(text)) return "sheet";
  if (promptOverList(text)) return "messages";
  if (isPrompt(text) && !text.includes("\t")) return "prompt";
  const grid = !LONG_LINE.test(text) && attempt(() => gridOf(file, text, NO_OWN_NAMES)).value;
  return grid && grid.header.length > 1 ? "sheet" : "messages";
}
