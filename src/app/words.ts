// Only one language is fetched, and at first only what the first screen says.
import { create } from "zustand";
import type { AllWords, Words } from "../messages/languages";
import { usePreferences } from "./preferences";

const FIRST = { en: () => import("../messages/en/english"), fr: () => import("../messages/fr/french") };
const ALL = { en: () => import("../messages/en/all-english"), fr: () => import("../messages/fr/all-french") };

const useLoaded = create<{ first?: Words; all?: AllWords }>(() => ({}));

/** Nothing is shown or started before this has resolved. */
export async function loadFirstWords(): Promise<void> {
  useLoaded.setState({ first: (await FIRST[usePreferences.getState().language]()).words });
}

export async function loadAllWords(): Promise<void> {
  const { language } = usePreferences.getState();
  const { words } = await ALL[language]();
  if (language !== usePreferences.getState().language) return loadAllWords();
  useLoaded.setState({ first: words, all: words });
}

usePreferences.subscribe(({ language }, before) => language !== before.language && void loadAllWords());

export const useWords = (): Words => useLoaded(({ first }) => first!);

/** Only for what comes after `loadRest`. */
export const useAllWords = (): AllWords => useLoaded(({ all }) => all!);

// For code outside a component.
export const currentWords = (): Words => useLoaded.getState().first!;
export const allCurrentWords = (): AllWords => useLoaded.getState().all!;
