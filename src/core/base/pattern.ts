// Regular expressions, also as Python and Rust write them: those are the ones in Pydantic's schemas.
import type { Problem } from "./problem";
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
export function lenientRegExp(pattern: string, flags: string): RegExp {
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

export function patternProblem(pattern: string): Problem | null {
  try {
    lenientRegExp(pattern, "u");
    return null;
  } catch (error) {
    return { code: "bad-pattern", pattern, detail: errorText(error).replace(/^.*: /s, "") };
  }
}
