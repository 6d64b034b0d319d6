// Regular expressions, also as Python and Rust write them: those are the ones in Pydantic's schemas.
import { LIMITS } from "./limits";
import { fail, type Problem } from "./problem";
import { errorText } from "./text";

const SPELLINGS: [foreign: RegExp, ours: string][] = [
  [/^\\A$/, "(?<![^])"],
  [/^\\[zZ]$/, "(?![^])"],
  [/^\(\?P<$/, "(?<"],
  [/^\(\?P=(\w+)\)$/, "\\k<$1>"],
  [/^\{(,\d+\})$/, "{0$1"],
];
/** Other escapes and classes are taken whole, so that nothing inside them is respelt. */
const PART = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?P(?:<|=\w+\))|\{,\d+\}/gs;
/** What JavaScript would read as mere letters: an escape such as `\h` or `\p{Greek}`, or a class such as `[:alpha:]`. */
const MISREAD = /(?<!\\)(?:\\\\)*(?:\\(?![bBcdDfknrsStuvwW]|x[^{])[a-zA-Z]|\[:\^?[a-z]{4,6}:\])/;

/** Unicode mode refuses harmless things such as `[\w-.]`, which other validators accept. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  const [lead = "", modes = ""] = /^\(\?([imsu]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(lead.length)
    .replace(PART, (part) => SPELLINGS.reduce((text, [foreign, ours]) => text.replace(foreign, ours), part));
  const others = modes.replace("u", "");
  try {
    return new RegExp(source, flags + others);
  } catch (error) {
    if (MISREAD.test(source)) throw error;
    return new RegExp(source, others);
  }
}

/** WebKit reports no match when it gives up. This search can always match at the text's end, so null tells the two apart. */
export function patternTester(pattern: string, mode: string) {
  const { source, flags } = lenientRegExp(pattern, mode);
  const search = new RegExp(`${source}|(?![^])()`, flags);
  function test(text: string): boolean {
    const found = search.exec(text) ?? fail({ code: "validation-timeout", seconds: LIMITS.validationMs / 1000 });
    return found.at(-1) === undefined;
  }
  // Ajv tells one pattern from another by its text.
  return { test, toString: () => String(search) };
}

/** `(?i:…)`, or two groups of one name. Neither JSON Schema's edition of JavaScript nor Node 20 has them. */
export const hasNewSyntax = (pattern: string): boolean =>
  /\(\?[ims-]+:|\(\?(<\w+>).*\(\?\1/s.test(pattern.replace(PART, "_"));

export function patternProblem(pattern: string): Problem | null {
  try {
    lenientRegExp(pattern, "u");
    return null;
  } catch (error) {
    return { code: "bad-pattern", pattern, detail: errorText(error).replace(/^.*: /s, "") };
  }
}
