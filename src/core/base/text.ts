import editDistance from "damerau-levenshtein";

/** Sixteen hex digits. Case ids and stored runs depend on it, so it can never change. It is not cryptographic. */
export function hash(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul(low ^ unit, 0x85ebca6b);
    low ^= low >>> 13;
  }
  return scrambled(high ^ (low >>> 7)) + scrambled(low ^ (high >>> 11));
}

function scrambled(word: number): string {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) >>> 0).toString(16).padStart(8, "0");
}

/** The first `length` code units, without splitting a surrogate pair. */
export const head = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

export const shorten = (text: string, length: number): string =>
  text.length <= length ? text : `${head(text, length - 1)}…`;

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export const fold = (text: string): string => text.normalize("NFKC").toLowerCase();

/** In scripts that have no spaces, each character is one. */
export const wordsOf = (text: string): string[] =>
  fold(text).match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{L}\p{N}]+/gu) ?? [];

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** An editor has one kind of line end. This gives the lines that it did not change their own ends back. */
export function keepLineEnds(before: string, after: string): string {
  const linesOf = (text: string) => text.split(/(?<=\n|\r(?!\n))/);
  const bare = (line: string | undefined) => line?.replace(/\r\n?$/, "\n");
  const [old, lines] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, lines.length);
  let [above, below] = [0, 0];
  while (above < most && bare(old[above]) === bare(lines[above])) above++;
  while (above + below < most && bare(old.at(-1 - below)) === bare(lines.at(-1 - below))) below++;
  const changed = lines.slice(above, lines.length - below);
  return [...old.slice(0, above), ...changed, ...old.slice(old.length - below)].join("");
}

/** `base`, or `base-2`, `base-3`… if that is taken. */
export function freeName(base: string, isTaken: (name: string) => boolean, separator = "-"): string {
  let name = base;
  for (let count = 2; isTaken(name); count++) name = `${base}${separator}${count}`;
  return name;
}

/** A regular expression that matches this text alone. */
export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const LONGEST_STEM = 60;

/** A name of any script, as a file of any system can have it. Latin letters lose their accents. */
export const fileStem = (text: string): string =>
  head(
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/(^|\p{Script=Latin}|[^\p{L}\p{M}])\p{M}+/gu, "$1")
      .normalize("NFC")
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-"),
    LONGEST_STEM,
  )
    .replace(/^-|-$/g, "")
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, "$1-1");

/** For what must be ASCII, or is compared with English and French words. */
export const slug = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");

/** The known word that `word` is probably a misspelling of. Swapping two neighbours counts as one edit. */
export function closest(word: string, known: readonly string[]): string | null {
  const ranked = known
    .filter((candidate) => Math.abs(candidate.length - word.length) <= 2)
    .map((candidate) => ({ candidate, distance: editDistance(word.toLowerCase(), candidate.toLowerCase()).steps }))
    .toSorted((a, b) => a.distance - b.distance);
  const best = ranked[0];
  return best && best.distance <= (word.length > 7 ? 2 : 1) ? best.candidate : null;
}

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Turns offsets, given in rising order, into lines without rescanning the text. */
export function lineCounter(text: string): (offset: number) => number {
  const breaks = text.matchAll(/\r\n|\r|\n/g);
  let next = breaks.next();
  let line = 1;
  return (offset) => {
    for (; !next.done && next.value.index < offset; next = breaks.next()) line++;
    return line;
  };
}
