import { asText, own } from "../../core/base/json";
import { withFile, withManifestValue } from "../../core/edits/edit";
import { readGuide } from "../../core/lab/guide";
import { editedText, editsIn } from "../../core/lab/guide-edits";
import { manifestOf, writtenManifest, type LabFiles } from "../../core/lab/lab-files";
import type { Language } from "../../messages/languages";

/** Folders of bench/. One that has French prompts and cases too is in `NAME-fr`. */
export const LESSON_ORDER = [
  "calculator",
  "triage",
  "arithmetic",
  "orders",
  "notes",
  "catalogue",
  "tickets",
  "skills",
  "injection",
  "judge",
  "spreadsheet",
  "program",
];

export interface Lesson {
  /** Of its lab in the browser. It comes from `x-example`, so a lesson with a new one replaces no user's copy. */
  id: string;
  /** The same in every language. */
  name: string;
  language: Language;
  title: string;
  example: string;
  lab: LabFiles;
}

/** Empty until the library is opened. */
export const LESSONS: Lesson[] = [];

export const lessonsIn = (language: Language): Lesson[] => LESSONS.filter((lesson) => lesson.language === language);
export const lessonWithId = (id: string | null): Lesson | undefined => LESSONS.find((lesson) => lesson.id === id);

/** With the edits that its guide makes on the way to the exercise, such as a narrower rubric. */
export function lessonAtExercise(lab: LabFiles): LabFiles {
  const { steps } = readGuide(lab.files.get(manifestOf(lab).guide ?? "") ?? "");
  const edits = steps.flatMap(({ deed, task }) => (deed === "goal" ? [] : editsIn(task)));
  return edits.reduce((next, edit) => withFile(next, edit.file, editedText(next.files, edit)), lab);
}

/** Labs to start a task of one's own from. They are not lessons, and have no recording. */
export const STARTER_NAMES = ["invoices", "context", "chat", "loans"] as const;
export const STARTERS = new Map<(typeof STARTER_NAMES)[number], Record<Language, LabFiles>>();

function lessonOf(name: string, language: Language, lab: LabFiles): Lesson {
  const { title, example } = manifestOf(lab);
  return { id: example!, name, language, title, example: example!, lab };
}

/** The same prompts and cases, and so the same recording. */
function underFrenchTitle(lesson: Lesson): Lesson {
  const title = asText(own(writtenManifest(lesson.lab), "x-title-fr"));
  const french = { ...lesson, language: "fr" as const };
  return title
    ? { ...french, id: `${lesson.id}.fr`, title, lab: withManifestValue(lesson.lab, ["title"], title) }
    : french;
}

export async function loadShipped(): Promise<void> {
  const labs: Record<string, [string, string][]> = await (await fetch("labs.json")).json();
  const labOf = (name: string) => ({ manifest: `${name}.lab.yaml`, files: new Map(labs[name]) });
  for (const name of LESSON_ORDER.filter((each) => each in labs)) {
    const english = lessonOf(name, "en", labOf(name));
    LESSONS.push(english, `${name}-fr` in labs ? lessonOf(name, "fr", labOf(`${name}-fr`)) : underFrenchTitle(english));
  }
  for (const name of STARTER_NAMES) STARTERS.set(name, { en: labOf(name), fr: labOf(`${name}-fr`) });
}
