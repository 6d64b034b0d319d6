import { createStore } from "zustand/vanilla";
import type { Problem } from "../../core/base/problem";
import { currentWords } from "./words";

export interface Notice {
  text: string;
  undo?: () => void;
  /** The fault that it tells of. */
  problem?: Problem;
}

export const notices = createStore<Notice | null>(() => null);

export const notify = (notice: Notice | null): void => notices.setState(notice, true);

export const notifyProblem = (problem: Problem): void => notify({ text: currentWords().problem(problem), problem });

/** Gives a function that takes the notice down, unless another has replaced it. So does `signal`. */
export function offerUndo(text: string, undo: () => void, signal: AbortSignal): () => void {
  const notice = { text, undo };
  const withdraw = () => (notices.getState() === notice ? notify(null) : undefined);
  if (signal.aborted) return withdraw;
  notify(notice);
  signal.addEventListener("abort", withdraw);
  const unsubscribe = notices.subscribe(() => {
    unsubscribe();
    signal.removeEventListener("abort", withdraw);
  });
  return withdraw;
}

/** Offers to undo, and calls `onLapse` once the notice has gone without that. */
export function offerUndoUntil(text: string, undo: () => void, onLapse: () => void): void {
  let isUndone = false;
  notify({ text, undo: () => ((isUndone = true), undo()) });
  const unsubscribe = notices.subscribe(() => {
    unsubscribe();
    // The notice goes just before its Undo is called.
    setTimeout(() => isUndone || onLapse());
  });
}
