import { closingOffset } from "../base/json";
import { parseJsonFile, type DataFile } from "./document";

export interface JsonLine {
  data: DataFile;
  line: number;
  start: number;
  end: number;
}

/** A value may run over several lines, as a pretty-printer leaves it: it then goes on to its closing bracket. */
export function parseJsonLines(file: string, text: string, most = Infinity): JsonLine[] {
  const values: JsonLine[] = [];
  const lineBreak = /\r\n|\r|\n|$/g;
  function lineEnd(from: number): number {
    lineBreak.lastIndex = from;
    return lineBreak.exec(text)!.index;
  }
  for (let start = 0, line = 1; start < text.length && values.length < most; start = lineBreak.lastIndex) {
    const first = text.slice(start, lineEnd(start));
    // Only an opening bracket alone on its line: a line that merely lacks its closing one is an error on that line.
    const closing = first.trim() === "{" ? closingOffset(text, start + first.indexOf("{")) : -1;
    const end = lineEnd(closing === -1 ? start : closing);
    const source = text.slice(start, end).replace(/\r\n?/g, "\n");
    if (source.trim() !== "") values.push({ data: parseJsonFile(file, source, line), line, start, end });
    line += source.split("\n").length;
  }
  return values;
}
