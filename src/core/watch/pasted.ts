// Messages as people copy them, as JSON: out of a Python file, from what `print` wrote, or from a curl command.
import { closingOffset, parseJson } from "../base/json";
import { parsePython } from "../base/python-literal";

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"`;
const TOKEN = new RegExp(
  String.raw`(${STRING})|#.*|\b([A-Z]\w*|dict)\(|\b(\w+)=|[()]|\b(?:True|False|None|NaN)\b|-?\bInfinity\b`,
  "g",
);
const TRAILING_COMMA = new RegExp(String.raw`(${STRING})|,(?=\s*[\]}])`, "g");

/** What is taken out leaves these, so that a later fault is still on its own line. */
const lineEndsOf = (text: string): string => text.replace(/[^\n]/g, "");

function textOf(quoted: string): string {
  const isLong = /^("""|''')/.test(quoted);
  const short = isLong
    ? `"${quoted.slice(3, -3).replace(/\\[^]|"/g, (part) => (part === '"' ? '\\"' : part))}"`
    : quoted;
  return JSON.stringify(parseJson(short) ?? parsePython(short) ?? "") + lineEndsOf(quoted);
}

/** An object of the `openai` package prints as `Name(key=value)`. Any other code stays, for the parser to name. */
function fromPython(text: string): string {
  const closers: string[] = [];
  return text
    .replace(TOKEN, (token, quoted?: string, type?: string, key?: string) => {
      if (quoted) return textOf(quoted);
      if (type ?? token === "(") closers.push(type ? "}" : ")");
      if (type ?? key) return type ? "{" : `"${key}":`;
      if (token === ")") return closers.pop() ?? token;
      return token.startsWith("#") ? "" : token === "(" ? token : JSON.stringify(parsePython(token) ?? null);
    })
    .replace(TRAILING_COMMA, "$1");
}

const isJson = (text: string): boolean =>
  [text, text.trimStart().split("\n", 1).join()].some((part) => parseJson(part) !== undefined);

/** Without a code fence around it, or comments before it. Of Python code, only the first list of messages is kept, on the lines that it had. */
export function asJson(pasted: string): string {
  const text = pasted.replace(/^\s*```\w*|```\s*$/g, "").replace(/^(\s*(#|\/\/).*)+/, lineEndsOf);
  if (isJson(text)) return text;
  if (/^\s*[[{]/.test(text)) return fromPython(text);
  const start = /(?<=^[ \t]*[\w.]+[ \t]*(?::[^=\n]*)?= *)\[(?:\s|#.*\n)*(?:\{\s*["']role|dict\(role)/m.exec(
    text,
  )?.index;
  if (start === undefined) return text;
  const list = fromPython(text.slice(start));
  const end = closingOffset(list, 0);
  return lineEndsOf(text.slice(0, start)) + (end === -1 ? list : list.slice(0, end));
}

/** The first JSON object in any other text, such as a curl command. */
export function bodyWithin(pasted: string): string {
  const text = /^\s*curl\b/.test(pasted) ? pasted.replaceAll("'\\''", "'") : pasted;
  const starts = /^\s*[[{]/.test(text) ? [] : [...text.matchAll(/\{\s*"/g)].slice(0, 5);
  return starts.map(({ index }) => text.slice(index, closingOffset(text, index))).find(parseJson) ?? text;
}
