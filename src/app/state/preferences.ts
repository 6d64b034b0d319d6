import { createJSONStorage, persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import type { Concurrency } from "../../core/bench/concurrency";
import { NO_MODELS, type ModelChoice } from "../../core/bench/model-axis";
import type { Language } from "../../messages/languages";

export const EDITOR_VIEWS = ["one", "wide", "compare", "cases", "notes", "skills", "servers", "files"] as const;
export const PARTS = ["prompt", "schema", "tools", "settings"] as const;
export const RESULTS_TABS = [
  "run",
  "bench",
  "replies",
  "program",
  "experiments",
  "context",
  "log",
  "notebook",
  "class",
] as const;
export type EditorView = (typeof EDITOR_VIEWS)[number];
export type Part = (typeof PARTS)[number];
export type ResultsTab = (typeof RESULTS_TABS)[number];

/** Whole replies side by side need the whole width, and the user's program has nothing to do with the lab's editors. */
export const hasEditors = (tab: ResultsTab): boolean => tab !== "replies" && tab !== "program";

/** A browser opens six connections to a host, and the status light needs some. */
export const MOST_AT_ONCE = 4;

interface Preferences {
  language: Language;
  /** Until it is, the language follows the browser's. */
  isLanguageChosen: boolean;
  /** The strip that names the lesson, and the whole guide beside the page. */
  showsGuide: boolean;
  isGuideOpen: boolean;
  /** Otherwise the next step is folded to one line. */
  showsNextStep: boolean;
  /** The cached model that the embedded engine last ran. */
  embeddedModel: string | null;
  /** `null` follows the system. */
  theme: "light" | "dark" | null;
  lab: string | null;
  view: EditorView;
  part: Part;
  tab: ResultsTab;
  /** The stage's speed. At 0 it does not linger on any step. */
  pace: number;
  repeats: number;
  concurrency: Concurrency;
  /** Whether a bench stops once its verdicts are sure. */
  untilDecided: boolean;
  /** Those that a bench compares, each with the name of its connection. */
  models: ModelChoice[];
}

/** Settings are a convenience: the page works on when the browser refuses to keep them. */
export const settingsStorage = <State>() =>
  createJSONStorage<State>(() => {
    const storage = localStorage;
    return {
      getItem: (key) => storage.getItem(key),
      removeItem: (key) => storage.removeItem(key),
      setItem(key, value) {
        try {
          storage.setItem(key, value);
        } catch (error) {
          console.warn(error);
        }
      },
    };
  });

export const preferences = createStore<Preferences>()(
  persist(
    (): Preferences => ({
      language: navigator.languages.find((tag) => /^(en|fr)\b/.test(tag))?.startsWith("fr") ? "fr" : "en",
      isLanguageChosen: false,
      showsGuide: true,
      isGuideOpen: false,
      showsNextStep: true,
      embeddedModel: null,
      theme: null,
      lab: null,
      view: "one",
      part: "prompt",
      tab: "run",
      pace: 1,
      repeats: 1,
      concurrency: "auto",
      untilDecided: true,
      models: [],
    }),
    {
      name: "etabli.preferences",
      version: 1,
      storage: settingsStorage(),
      merge(kept, fresh) {
        const merged = { ...fresh, ...(typeof kept === "object" && kept) };
        return merged.isLanguageChosen ? merged : { ...merged, language: fresh.language };
      },
    },
  ),
);

export const prefer = (change: Partial<Preferences>): void => void preferences.setState(change);

/** With fewer than two, the bench runs each variant where Run does. */
export const comparedModels = ({ models } = preferences.getState()): readonly ModelChoice[] =>
  models.length > 1 ? models : NO_MODELS;

/** Whether the page is in the mode for a projector. Not stored. */
export const presenting = createStore<boolean>(() => false);
