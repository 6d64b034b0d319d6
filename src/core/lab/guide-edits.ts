// The edits that a guide proposes. A recording answers only the very bytes that it was made with, so the page makes them.
import type { Files } from "../files/files";

/** `removed` is null where `added` is the whole file, and empty where it goes at the end. */
export interface GuideEdit {
  file: string;
  removed: string | null;
  added: string;
}

export const withUnixLines = (text: string): string => text.replace(/\r\n?/g, "\n");

const FENCED = /^(`{3,})(\w+) +edit=(\S+) *\n([^]*?)^\1 *$/gm;

/** One side of a diff: its own lines, and those that both sides have. */
const sideOf = (diff: string, other: "+" | "-"): string =>
  diff
    .split(/(?<=\n)/)
    .map((line) => (line.startsWith(other) ? "" : line.replace(/^[-+ ]/, "")))
    .join("");

export const editsIn = (markdown: string): GuideEdit[] =>
  [...withUnixLines(markdown).matchAll(FENCED)].map(([, , language, file = "", body = ""]) =>
    language === "diff"
      ? { file, removed: sideOf(body, "+"), added: sideOf(body, "-") }
      : { file, removed: null, added: body },
  );

const endedLines = (text: string): string => withUnixLines(text).replace(/(?<=[^\n])$/, "\n");
const hasLines = (text: string, lines: string): boolean => `\n${text}`.includes(`\n${lines}`);

export function isMade(files: Files, { file, removed, added }: GuideEdit): boolean {
  const text = endedLines(files.get(file) ?? "");
  if (removed === null) return text === added;
  // An edit that only takes lines out leaves what was there before, too.
  return hasLines(text, added) && !(hasLines(removed, added) && removed !== "" && hasLines(text, removed));
}

/** The file's text with the edit, or null if the file or the lines that it replaces are gone. */
export function editedText(files: Files, edit: GuideEdit): string | null {
  const { file, removed, added } = edit;
  const before = files.get(file);
  if (before === undefined) return null;
  if (isMade(files, edit)) return before;
  const text = endedLines(before);
  if (removed === null) return added;
  if (removed === "") return text + added;
  return hasLines(text, removed) ? `\n${text}`.replace(`\n${removed}`, () => `\n${added}`).slice(1) : null;
}

/** The files as they are with each choice among these edits, beginning with none. */
export const everyEditOf = (files: Files, edits: readonly GuideEdit[]): Files[] =>
  edits.reduce(
    (states, edit) => [
      ...states,
      ...states.flatMap((state) => {
        const text = editedText(state, edit);
        return text === null ? [] : new Map(state).set(edit.file, text);
      }),
    ],
    [files],
  );
