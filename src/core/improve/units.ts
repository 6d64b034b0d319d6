// A variant's wording in units, each a line or a sentence, and the variants that edits of them give.
import { lineAt } from "../base/text";
import type { Variant } from "../lab/variant";

export interface Unit {
  /** The tool whose description holds it, or null for the system prompt. */
  tool: string | null;
  line: number;
  text: string;
  start: number;
}

const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" });

/** Neither a wrapped line nor "e.g." ends a sentence. Masking them keeps every offset. */
function sentencesOf(text: string): { text: string; start: number }[] {
  const masked = text
    .replace(/(?<=[\p{L}\p{N},])\r?\n(?=\p{Ll})/gu, (lineBreak) => " ".repeat(lineBreak.length))
    .replace(/\b(e\.g|i\.e|ex|cf|vs)\./gi, (short) => short.replaceAll(".", "x"));
  return [...sentences.segment(masked)].map(({ index, segment }) => ({
    text: text.slice(index, index + segment.length),
    start: index,
  }));
}

function unitsIn(tool: string | null, whole: string): Unit[] {
  const lines = [...whole.matchAll(/[^\r\n]+/g)].filter(([line]) => line.trim() !== "");
  const parts =
    tool === null && lines.length > 1
      ? lines.map(({ 0: text, index }) => ({ text, start: index }))
      : sentencesOf(whole);
  return parts.flatMap(({ text, start: from }) => {
    const start = from + text.length - text.trimStart().length;
    return text.trim() === "" ? [] : [{ tool, line: lineAt(whole, start), text: text.trim(), start }];
  });
}

export const unitsOf = ({ prompt, tools }: Variant): Unit[] => [
  ...unitsIn(null, prompt),
  ...tools.flatMap(({ name, description }) => unitsIn(name, description)),
];

export const textOf = (variant: Variant, tool: string | null): string =>
  tool === null ? variant.prompt : (variant.tools.find(({ name }) => name === tool)?.description ?? "");

/** Every experiment changes a variant through here, which is why none can touch anything but this wording. */
function withText(variant: Variant, tool: string | null, text: string): Variant {
  if (tool === null) return { ...variant, prompt: text };
  return {
    ...variant,
    tools: variant.tools.map((each) => (each.name === tool ? { ...each, description: text } : each)),
  };
}

const around = (whole: string, { start, text }: Unit) =>
  [whole.slice(0, start), whole.slice(start + text.length)] as const;
const isWholeLine = (before: string, after: string) =>
  /(^|\n)[^\S\r\n]*$/.test(before) && /^[^\S\r\n]*(\r?\n|$)/.test(after);
const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** A line goes with its line break, and a sentence with the space beside it. */
function removed(whole: string, unit: Unit): string {
  const [before, after] = around(whole, unit);
  if (isWholeLine(before, after))
    return after.includes("\n")
      ? before.replace(/[^\S\r\n]*$/, "") + after.replace(/^.*\r?\n/, "")
      : before.replace(/(\r?\n)?[^\S\r\n]*$/, "");
  return /^[^\S\r\n]*(\r?\n|$)/.test(after) ? before.replace(/[^\S\r\n]+$/, "") + after : before + after.trimStart();
}

export const without = (variant: Variant, units: readonly Unit[]): Variant =>
  units
    .toSorted((a, b) => b.start - a.start)
    .reduce((next, unit) => withText(next, unit.tool, removed(textOf(next, unit.tool), unit)), variant);

export function replaced(variant: Variant, unit: Unit, text: string): Variant {
  const [before, after] = around(textOf(variant, unit.tool), unit);
  return withText(variant, unit.tool, before + text + after);
}

export function followedBy(variant: Variant, unit: Unit, text: string): Variant {
  const whole = textOf(variant, unit.tool);
  return replaced(variant, unit, unit.text + (isWholeLine(...around(whole, unit)) ? lineEndOf(whole) : " ") + text);
}

export function appended(variant: Variant, tool: string | null, text: string): Variant {
  const whole = textOf(variant, tool);
  const body = whole.trimEnd();
  return withText(variant, tool, (body && body + lineEndOf(whole)) + text + whole.slice(body.length));
}

export const moved = (variant: Variant, unit: Unit, to: string | null): Variant =>
  appended(without(variant, [unit]), to, unit.text);

/** The prompt (null) and the tools whose wording differs. */
export const changedSources = (before: Variant, after: Variant): (string | null)[] =>
  [null, ...before.tools.map(({ name }) => name)].filter((tool) => textOf(before, tool) !== textOf(after, tool));
