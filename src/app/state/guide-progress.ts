// How far the user has come in each lab's guide.
import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import { settingsStorage } from "./preferences";

/** Steps and choices are known by their place, so that they hold in every language. */
export interface GuideProgress {
  step: number;
  /** A tick stays, although a later edit makes the results that earned it stale. */
  ticked: readonly number[];
  /** For each step that asks for one. */
  choices: Readonly<Record<number, number>>;
}

export const NOT_BEGUN: GuideProgress = { step: 0, ticked: [], choices: {} };

type ByLab = Record<string, GuideProgress | undefined>;

export const guideProgress = createStore<ByLab>()(
  persist((): ByLab => ({}), { name: "etabli.guides", version: 1, storage: settingsStorage() }),
);

export const advance = (lab: string, change: Partial<GuideProgress>): void =>
  void guideProgress.setState((all) => ({ [lab]: { ...NOT_BEGUN, ...all[lab], ...change } }));
