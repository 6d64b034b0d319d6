import { create } from "zustand";

export interface Notice {
  text: string;
  undo?: () => void;
  /** The lab whose next edit ends the chance to undo. */
  about?: string;
}

export const useNotice = create<Notice | null>(() => null);

export const notify = (notice: Notice | null): void => useNotice.setState(notice, true);

export function dropUndo(lab: string): void {
  if (useNotice.getState()?.about === lab) notify(null);
}
