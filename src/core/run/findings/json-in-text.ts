import { closingOffset, parseJson, type Json } from "../../base/json";

export interface FoundJson {
  value: Json;
  start: number;
  end: number;
}

/** Keeps a reply of nothing but opening brackets from taking quadratic time. */
const MOST_FALSE_STARTS = 50;

/** The whole JSON objects and lists in prose. A valid piece inside a broken one is not one of them. */
export function* jsonInText(text: string): Generator<FoundJson> {
  const opening = /[{[]/g;
  let falseStarts = 0;
  for (let match = opening.exec(text); match && falseStarts < MOST_FALSE_STARTS; match = opening.exec(text)) {
    const start = match.index;
    const end = closingOffset(text, start);
    const value = end === -1 ? undefined : parseJson(text.slice(start, end));
    if (value !== undefined) yield { value, start, end };
    else falseStarts++;
    const meantAsJson = /^(\{\s*["']|\[\s*\{|\{\s*\w+\s*:)/.test(text.slice(start, start + 80));
    if (value === undefined && !meantAsJson) continue;
    if (end === -1) return;
    opening.lastIndex = end;
  }
}
