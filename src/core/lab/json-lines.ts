import { closingOffset } from "../json";
import { parseJsonFile, type DataFile } from "./document";

export interface JsonLine {
  data: DataFile;
  text: string;
  line: number;
}

/** A value may run over several lines, as a pretty-printer leaves it: it then goes on to its closing bracket. */
export function parseJsonLines(file: string, whole: string): JsonLine[] {
  const text = whole.replace(/\r\n?/g, "\n");
  const values: JsonLine[] = [];
  for (let start = 0, line = 1; start < text.length;) {
    const lineEnd = (from: number) => (text.includes("\n", from) ? text.indexOf("\n", from) : text.length);
    const first = text.slice(start, lineEnd(start));
    // Only an opening bracket alone on its line: a line that merely lacks its closing one is an error on that line.
    const closing = first.trim() === "{" ? closingOffset(text, start + first.indexOf("{")) : -1;
    const source = closing === -1 ? first : text.slice(start, lineEnd(closing));
    if (source.trim() !== "") values.push({ data: parseJsonFile(file, source, line), text: source, line });
    start += source.length + 1;
    line += source.split("\n").length;
  }
  return values;
}
