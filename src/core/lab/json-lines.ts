import { parseJsonFile, type DataFile } from "./document";

export interface JsonLine {
  data: DataFile;
  text: string;
  line: number;
}

export function parseJsonLines(file: string, text: string): JsonLine[] {
  return text.split(/\r\n|\r|\n/).flatMap((source, index) => {
    if (source.trim() === "") return [];
    return [{ data: parseJsonFile(file, source, index + 1), text: source, line: index + 1 }];
  });
}
