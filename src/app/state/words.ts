import { createStore } from "zustand/vanilla";
import type { Problem } from "../../core/base/problem";
import type { Words } from "../../messages/languages";
import { preferences } from "./preferences";

const LANGUAGES = { en: () => import("../../messages/english"), fr: () => import("../../messages/french") };

export const loadedWords = createStore<Words | null>(() => null);

let ofLanguage: Words | null = null;
let isPast: ((problem: Problem) => boolean) | null = null;

function publish(): void {
  const [words, isOver] = [ofLanguage, isPast];
  if (!words || !isOver) return loadedWords.setState(words, true);
  const problem = (each: Problem) =>
    isOver(each) ? words.engine.answersAgain("address" in each ? each.address : "") : words.problem(each);
  return loadedWords.setState({ ...words, problem }, true);
}

/** Wherever they are shown, these faults of an engine are told as over. */
export function wordAsPast(isOver: typeof isPast): void {
  isPast = isOver;
  publish();
}

/** Only one language is fetched. Nothing is shown or started before this has resolved. */
export async function loadWords(): Promise<void> {
  const { language } = preferences.getState();
  const { words } = await LANGUAGES[language]();
  if (language !== preferences.getState().language) return loadWords();
  ofLanguage = words;
  publish();
}

preferences.subscribe(({ language }, before) => language !== before.language && void loadWords());

export const currentWords = (): Words => loadedWords.getState()!;
