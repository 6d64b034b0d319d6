// Lists and dicts as Python prints them, which is how pandas saves them in a cell.
import { parseJson, type Json } from "./json";

const TOKEN = /('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?|\b(?:True|False|None)\b|,\s*(?=[\]}])/gs;
const WORDS: Record<string, string> = { True: "true", False: "false", None: "null" };
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

const unquoted = (quoted: string): string =>
  quoted
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/g, (whole, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
    );

/** NumPy puts no comma between the texts of an array. */
export const parsePython = (text: string): Json | undefined =>
  parseJson(
    text.replace(TOKEN, (token, quoted?: string, gap?: string) =>
      quoted ? JSON.stringify(unquoted(quoted)) + (gap ? "," : "") : (WORDS[token] ?? ""),
    ),
  );
