// What the rest of the page needs to know of Present.
import { create } from "zustand";

const PRESENT_SCALE = 1.3;

export const usePresent = create<{ isOn: boolean; hiddenPanes: readonly string[]; hiddenVariants: readonly string[] }>(
  () => ({
    isOn: false,
    hiddenPanes: [],
    hiddenVariants: [],
  }),
);

/** For what is sized in pixels by script: editors and table rows. */
export const useScale = (): number => usePresent(({ isOn }) => (isOn ? PRESENT_SCALE : 1));

export const isShown = (variant: string): boolean => !usePresent.getState().hiddenVariants.includes(variant);
