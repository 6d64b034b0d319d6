import { asNumber, type JsonObject } from "../json";
import type { Problem } from "../problem";
import type { SchemaFault } from "./validator";
import { subschemas } from "./walk";

/** llama.cpp unrolls repetitions into grammar rules, and gives up at this many. */
const REPEAT_LIMIT = 2000;
const REPEATING_KEYWORDS = ["maxLength", "minLength", "maxItems", "minItems"];
const SPELT_OUT: Record<string, string> = {
  d: "[0-9]",
  D: "[^0-9]",
  w: "[A-Za-z0-9_]",
  W: "[^A-Za-z0-9_]",
  s: "[ ]",
  S: "[^ ]",
};
// An escape, a character class, a special group or a counted repetition, so that `\\d` and `[(?]` are read right.
const PATTERN_PART = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?.?|\{[0-9,]+\}/gs;

function patternProblem(pattern: string): Problem | null {
  for (const [part] of pattern.matchAll(PATTERN_PART)) {
    if (part.startsWith("(?")) return { code: "unsafe-group", group: part };
    if (part.startsWith("{") && part.match(/[0-9]+/g)?.some((count) => Number(count) >= REPEAT_LIMIT)) {
      return { code: "unsafe-repeat", keyword: part, limit: REPEAT_LIMIT };
    }
    for (const [escape, letter = ""] of part.matchAll(/\\(.)/gs)) {
      if (/[dDwWsSbBpP1-9]/.test(letter)) return { code: "unsafe-escape", escape, instead: SPELT_OUT[letter] ?? "" };
    }
  }
  if (pattern.startsWith("^") && pattern.endsWith("$")) return null;
  const start = pattern.startsWith("^") ? "" : "^.*";
  return { code: "unanchored-pattern", instead: `${start}${pattern}${pattern.endsWith("$") ? "" : ".*$"}` };
}

/**
 * Forms that crash an engine, or make it drop the constraint, when it turns the schema into a grammar.
 * They are refused for every engine, since an OpenAI-compatible address may have either behind it.
 */
export function unsafeToEnforce(schema: JsonObject): SchemaFault[] {
  const faults: SchemaFault[] = [];
  for (const [part, path] of subschemas(schema)) {
    const problem = typeof part.pattern === "string" ? patternProblem(part.pattern) : null;
    if (problem) faults.push({ problem, path: [...path, "pattern"] });
    for (const keyword of REPEATING_KEYWORDS) {
      if ((asNumber(part[keyword]) ?? 0) < REPEAT_LIMIT) continue;
      faults.push({ problem: { code: "unsafe-repeat", keyword, limit: REPEAT_LIMIT }, path: [...path, keyword] });
    }
  }
  return faults;
}
