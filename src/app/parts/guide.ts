// The open lab's guide, and the user's place in it, for components.
import { useMemo } from "react";
import { useStore } from "zustand";
import { readGuide, type Guide } from "../../core/lab/guide";
import { guideIn } from "../../core/lab/manifest";
import { guideProgress, NOT_BEGUN, type GuideProgress } from "../state/guide-progress";
import { usePreferences } from "../ui/page-hooks";
import { useLab, useSession } from "./session";

export function useGuide(): Guide | undefined {
  const language = usePreferences((state) => state.language);
  const text = useLab(({ open: { files }, view: { manifest } }) =>
    manifest?.guide ? (files.get(guideIn(manifest.guide, language)) ?? files.get(manifest.guide)) : undefined,
  );
  return useMemo(() => (text === undefined ? undefined : readGuide(text)), [text]);
}

export function useGuideProgress(): GuideProgress {
  const { id } = useSession();
  return useStore(guideProgress, (all) => all[id] ?? NOT_BEGUN);
}

/** A guide that leads up to an exercise keeps it off the screen until then. */
export function useIsGoalDue(): boolean {
  const exercise = useGuide()?.steps.findIndex(({ deed }) => deed === "goal") ?? -1;
  const { step } = useGuideProgress();
  const isGuided = usePreferences(({ showsGuide, isGuideOpen }) => showsGuide || isGuideOpen);
  return !isGuided || step >= exercise;
}
