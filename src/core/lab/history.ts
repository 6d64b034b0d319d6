// A lab's undo history. It only grows: going back is one more step, so no text is lost by it.
import { LIMITS } from "../base/limits";
import { attempt } from "../base/problem";
import { referencedFiles } from "./discover";
import { manifestOf, withFile, withManifestValue, type LabFiles } from "./edit";
import { sourceOf, type Files } from "./files";
import { guideIn } from "./manifest";
import { changedPaths } from "./merge";

export interface HistoryStep {
  /** In milliseconds since 1970, and later than the step before. */
  time: number;
  /** `present` is here too, in front of a class. `elsewhere` is another tab or program. */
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
export function typedIn(before: Files, after: Files): string | null {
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

/** Adds from `known` what the lab names and lacks: a file, or a folder that would be empty. */
function withNamedFiles(lab: LabFiles, known: Files): LabFiles {
  const { guide = null } = attempt(() => manifestOf(lab)).value ?? {};
  const all = new Map([...known, ...lab.files]);
  // A translation is read if it is there, and named by nothing.
  if (guide !== null) all.delete(guideIn(guide, "fr"));
  function list(folder: string): string[] {
    const present = sourceOf(lab.files).list(folder);
    return present.length > 0 ? present : sourceOf(all).list(folder);
  }
  const { files } = referencedFiles({ ...sourceOf(all), list }, lab.manifest);
  return { ...lab, files: new Map([...lab.files, ...files]) };
}

/** Takes back what was done in Present. A file that was also changed outside it goes back to that change. */
export function withoutPresentation(lab: LabFiles, steps: readonly HistoryStep[]): LabFiles {
  const settled = new Set<string>();
  const texts = steps.toReversed().flatMap(({ by, before }) => {
    if (by !== "present") for (const [path] of before) settled.add(path);
    return before.filter(([path]) => !settled.has(path));
  });
  const earlier = steps.flatMap(({ before }) => before).filter((file): file is [string, string] => file[1] !== null);
  return withNamedFiles(withTexts(lab, texts), new Map([...earlier, ...lab.files]));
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
