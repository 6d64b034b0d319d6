// A lab's undo history. It only grows: going back is one more step, so no text is lost by it.
import { LIMITS } from "../base/limits";
import { attempt } from "../base/problem";
import { sourceOf, type Files } from "../files/files";
import { changedPaths } from "../files/merge";
import { referencedFiles } from "../lab/discover";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { withFile, withManifestValue } from "./edit";

export interface HistoryStep {
  /** In milliseconds since 1970, and later than the step before. */
  time: number;
  /** `present` is in Present, in any tab. `elsewhere` is another tab or program. */
  by: "here" | "present" | "elsewhere";
  /** What was done, where the files' names would not say it. */
  label: string | null;
  /** The files that changed, as they were before. Null for one that did not exist. */
  before: [path: string, text: string | null][];
}

/** A keystroke adds or removes at most this: a letter, a pair of brackets, a line break with its indent. */
const KEYSTROKE = { added: 24, removed: 2 };

function isKeystroke(before: string | undefined, after: string | undefined): boolean {
  if (before === undefined || after === undefined) return false;
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end <= KEYSTROKE.removed && after.length - start - end <= KEYSTROKE.added;
}

/** The path of the one file that a keystroke changed, if the change was that. */
export function pathTypedIn(before: Files, after: Files): string | null {
  const [path, ...others] = changedPaths(before, after);
  return path !== undefined && others.length === 0 && isKeystroke(before.get(path), after.get(path)) ? path : null;
}

/** The oldest steps go once there are too many, or they hold too much. */
export function withStep(
  steps: readonly HistoryStep[],
  before: Files,
  after: Files,
  about: Pick<HistoryStep, "by" | "label">,
): HistoryStep[] {
  const time = Math.max(Date.now(), (steps.at(-1)?.time ?? 0) + 1);
  const step: HistoryStep = {
    time,
    ...about,
    before: changedPaths(before, after).map((path) => [path, before.get(path) ?? null]),
  };
  const all = [...steps, step].slice(-LIMITS.historySteps);
  let size = 0;
  const tooMuch = all.findLastIndex(
    (each) => (size += each.before.reduce((sum, [, text]) => sum + (text?.length ?? 0), 0)) > LIMITS.labBytes,
  );
  return all.slice(Math.min(tooMuch + 1, all.length - 1));
}

const withTexts = (lab: LabFiles, texts: HistoryStep["before"]): LabFiles =>
  texts.reduce((next, [path, text]) => withFile(next, path, text), lab);

/** The lab as it was before these steps. */
export const beforeSteps = (lab: LabFiles, steps: readonly HistoryStep[]): LabFiles =>
  withTexts(
    lab,
    steps.toReversed().flatMap(({ before }) => before),
  );

/** What the lab names and lacks, from `known`: a file, or a folder that would be empty. */
function lackedFiles(lab: LabFiles, known: Files): Files {
  const all = sourceOf(new Map([...known, ...lab.files]));
  function list(folder: string): string[] {
    const present = sourceOf(lab.files).list(folder);
    return present.length > 0 ? present : all.list(folder);
  }
  return new Map([...referencedFiles({ ...all, list }, lab.manifest).files].filter(([path]) => !lab.files.has(path)));
}

/** Takes back what was done in Present, but for any step whose files have since been worked on outside it. */
export function withoutPresentation(lab: LabFiles, steps: readonly HistoryStep[]): LabFiles {
  const settled = new Set<string>();
  const texts = steps.toReversed().flatMap(({ by, before }) => {
    if (by === "present" && !before.some(([path]) => settled.has(path))) return before;
    for (const [path] of before) settled.add(path);
    return [];
  });
  const earlier = steps.flatMap(({ before }) => before).filter((file): file is [string, string] => file[1] !== null);
  const known = new Map([...earlier, ...lab.files]);
  const reset = withTexts(lab, texts);
  const deletedOnPurpose = lackedFiles(lab, known);
  return withTexts(
    reset,
    [...lackedFiles(reset, known)].filter(([path]) => !deletedOnPurpose.has(path)),
  );
}

/** An earlier state of the lab, with the marks and the recording of now: they were gathered, and belong to no version. */
export function restored(now: LabFiles, earlier: Files): LabFiles {
  const manifest = attempt(() => manifestOf(now)).value;
  return (["marks", "recording"] as const).reduce<LabFiles>(
    (lab, key) => {
      const path = manifest?.[key] ?? "";
      const text = now.files.get(path);
      if (text === undefined) return lab;
      const named = manifestOf(lab)[key] === path ? lab : withManifestValue(lab, [key], path);
      return withFile(named, path, text);
    },
    { ...now, files: earlier },
  );
}
