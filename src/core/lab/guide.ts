// A guide's Markdown, read as steps that the page can tick.
import { withUnixLines } from "./guide-edits";

/** What the learner does to finish a step. */
export const DEEDS = [
  "choice",
  "run",
  "bench",
  "review",
  "context",
  "edit",
  "variant",
  "code",
  "program",
  "marks",
  "goal",
] as const;
export type Deed = (typeof DEEDS)[number];

export interface GuideStep {
  title: string;
  /** What to do, and what to see once it is done. */
  task: string;
  outcome: string;
  /** As it is written, so that a wrong one can be named. Null for a step that is only read. */
  deed: string | null;
  choices: string[];
}

export interface Guide {
  intro: string;
  /** Empty unless a step says when it is done, and the intro is then the whole guide. */
  steps: GuideStep[];
}

const DONE = /^[ \t]*<!--\s*done\s*:\s*(.*?)\s*-->[ \t]*$/im;
const CHOICE = /^[-*+] +(.+)$/gm;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;

/** A prompt in a fence may have headings of its own. */
function sectionsOf(text: string): string[][] {
  const sections: string[][] = [[]];
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const mark = FENCE.exec(line)?.[1];
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    if (fence === undefined && line.startsWith("## ")) sections.push([]);
    sections.at(-1)!.push(line);
  }
  return sections;
}

function stepOf([heading = "", ...lines]: string[]): GuideStep {
  const [task = "", written, ...outcome] = lines.join("\n").split(DONE);
  const deed = written?.toLowerCase() ?? null;
  const isChoice = deed === "choice";
  return {
    title: heading.slice(2).trim(),
    task: (isChoice ? task.replace(CHOICE, "") : task).trim(),
    outcome: outcome
      .filter((_, at) => at % 2 === 0)
      .join("")
      .trim(),
    deed,
    choices: isChoice ? [...task.matchAll(CHOICE)].map(([, choice]) => choice!.trim()) : [],
  };
}

export function readGuide(text: string): Guide {
  const [intro = [], ...sections] = sectionsOf(withUnixLines(text));
  const steps = sections.map(stepOf);
  return steps.some(({ deed }) => deed !== null)
    ? { intro: intro.join("\n").trim(), steps }
    : { intro: text, steps: [] };
}
