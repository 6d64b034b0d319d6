import { createStore } from "zustand/vanilla";
import type { Words } from "../../messages/languages";
import { preferences } from "./preferences";

const LANGUAGES = { en: () => import("../../messages/english"), fr: () => import("../../messages/french") };

export const loadedWords = createStore<Words | null>(() => null);

/** Only one language is fetched. Nothing is shown or started before this has resolved. */
export async function loadWords(): Promise<void> {
  const { language } = preferences.getState();
  const { words } = await LANGUAGES[language]();
  if (language !== preferences.getState().language) return loadWords();
  loadedWords.setState(words, true);
}

preferences.subscribe(({ language }, before) => language !== before.language && void loadWords());

export const currentWords = (): Words => loadedWords.getState()!;
