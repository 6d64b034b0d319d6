// Forms that go wrong when an engine turns a schema into a grammar, as tried on each engine.
import { applyEdits, modify } from "jsonc-parser";
import { asNumber, type JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import { plainPattern, riskyParts } from "./plain-pattern";
import type { SchemaFault } from "./validator";
import { subschemas } from "./walk";
import { inFile } from "./wrapped";

/**
 * Ollama before 0.30 crashes on these forms. llama-server before August 2026 drops the whole constraint, or refuses
 * the request. A tolerant engine at worst leaves that one keyword unenforced.
 */
export type Converter = "old-ollama" | "old-llama" | "tolerant";

export interface Risk extends SchemaFault {
  /** The converters to which it must not be sent. */
  harms: Converter[];
  /** An equivalent pattern that every engine enforces. */
  instead: string | null;
}

/** llama.cpp unrolls repetitions into grammar rules, and gives up at this many. */
const REPEAT_LIMIT = 2000;
const REPEATING_KEYWORDS = ["maxLength", "minLength", "maxItems", "minItems"];
const BOTH: Converter[] = ["old-ollama", "old-llama"];

const tooMany = (keyword: string): Problem => ({ code: "unsafe-repeat", keyword, limit: REPEAT_LIMIT });

function patternRisk(pattern: string): Omit<Risk, "path"> | null {
  const { escapes, groups, repeats } = riskyParts(pattern);
  const repeat = repeats.find((part) => part.match(/[0-9]+/g)?.some((count) => Number(count) >= REPEAT_LIMIT));
  if (repeat) return { problem: tooMany(repeat), harms: BOTH, instead: null };
  if (!pattern.startsWith("^") || !pattern.endsWith("$"))
    return { problem: { code: "unanchored-pattern" }, harms: BOTH, instead: null };
  const [[escape], [group]] = [escapes, groups];
  const instead = plainPattern(pattern);
  if (escape) return { problem: { code: "unsafe-escape", escape, instead }, harms: BOTH, instead };
  if (!group) return null;
  // llama-server reads `(?:` and skips a lookaround, but it also skips a named group, with what the group holds.
  const harms = groups.some((part) => part.endsWith(">")) ? BOTH : BOTH.slice(0, 1);
  return { problem: { code: "unsafe-group", group, instead }, harms, instead };
}

export function risksOfEnforcing(schema: JsonObject): Risk[] {
  return [...subschemas(schema)].flatMap(([part, path]): Risk[] => {
    const risk = typeof part.pattern === "string" ? patternRisk(part.pattern) : null;
    const repeating = REPEATING_KEYWORDS.filter((keyword) => (asNumber(part[keyword]) ?? 0) >= REPEAT_LIMIT);
    return [
      ...(risk ? [{ ...risk, path: [...path, "pattern"] }] : []),
      ...repeating.map((keyword) => ({
        problem: tooMany(keyword),
        path: [...path, keyword],
        harms: BOTH,
        instead: null,
      })),
    ];
  });
}

/** The schema's text with each risky pattern that has an equivalent replaced by it, and all else as it was typed. */
export const withPlainPatterns = (text: string, schema: JsonObject): string =>
  risksOfEnforcing(schema).reduce(
    (edited, { path, instead }) =>
      instead === null ? edited : applyEdits(edited, modify(edited, [...inFile(text, path)], instead, {})),
    text,
  );
