// The text of replies that are still arriving. Only the step that shows it listens, and at most once a frame.
import { create } from "zustand";
import type { Delta } from "../../core/engines/engine";

export type Streamed = Record<Delta["part"], string>;

const NOTHING: Streamed = { content: "", reasoning: "", call: "" };
const arrived = new Map<string, Streamed>();
const useShown = create<ReadonlyMap<string, Streamed>>(() => new Map());
let frame = 0;

function show(): void {
  cancelAnimationFrame(frame);
  frame = 0;
  useShown.setState(new Map(arrived), true);
}

export function addDelta(trial: string, { part, text }: Delta): void {
  const before = arrived.get(trial) ?? NOTHING;
  arrived.set(trial, { ...before, [part]: before[part] + text });
  frame ||= requestAnimationFrame(show);
}

export function clearStreamed(trial: string): void {
  if (arrived.delete(trial)) show();
}

export const useStreamed = (trial: string | undefined): Streamed => useShown((all) => all.get(trial ?? "") ?? NOTHING);
