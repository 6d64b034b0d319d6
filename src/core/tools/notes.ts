import { asText, own, type JsonObject } from "../base/json";
import { LIMITS } from "../base/limits";
import type { ModelLanguage } from "../base/model-language";
import { say } from "../base/model-text";
import { fold, shorten } from "../base/text";
import type { BuiltinName, Notes } from "../lab/notes";

const LONGEST_HIT = 300;

function required(args: JsonObject, parameter: string, language?: ModelLanguage): string {
  const value = asText(own(args, parameter)).trim();
  if (value === "") throw new Error(say(language, '"{}" must be text, and not empty', parameter));
  return value;
}

function readNote(notes: Notes, name: string, language?: ModelLanguage): string {
  const text = own(notes, name);
  if (typeof text !== "string") throw new Error(say(language, 'no note named "{}"', shorten(name, 80)));
  return text;
}

const searchable = (text: string): string => fold(text).normalize("NFD").replace(/\p{M}/gu, "");

/** Lines that hold the most words of the query come first; the note's name counts as part of each. */
function searchNotes(notes: Notes, query: string, language?: ModelLanguage): string {
  const all = [...new Set(searchable(query).match(/[\p{L}\p{N}]+/gu))];
  const long = all.filter((word) => word.length > 2);
  const words = long.length > 0 ? long : all;
  const hits = Object.entries(notes)
    .flatMap(([name, text]) =>
      text.split(/\r?\n/).flatMap((line) => {
        const haystack = searchable(`${name} ${line}`);
        const score = words.filter((word) => haystack.includes(word)).length;
        return score > 0 && line.trim() !== ""
          ? [{ score, text: `${name}: ${shorten(line.trim(), LONGEST_HIT)}` }]
          : [];
      }),
    )
    .toSorted((a, b) => b.score - a.score);
  const shown = hits.slice(0, LIMITS.searchHits).map((hit) => hit.text);
  if (hits.length > shown.length) shown.push(say(language, "[{} more not shown]", hits.length - shown.length));
  return shown.join("\n") || say(language, "no match");
}

/** Throws the reason that the model is to be given. */
export function runBuiltin(name: BuiltinName, args: JsonObject, notes: Notes, language?: ModelLanguage): string {
  if (name === "list_notes") return Object.keys(notes).join("\n") || say(language, "no notes");
  return name === "read_note"
    ? readNote(notes, required(args, "name", language), language)
    : searchNotes(notes, required(args, "query", language), language);
}
