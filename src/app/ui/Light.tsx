import type { Problem } from "../../core/base/problem";
import type { EngineStatus } from "../state/engines";
import { useWords } from "./page-hooks";

export const isPending = ({ info, problem }: EngineStatus): boolean => !info && !problem;

export function useStateText(): (problem: Problem) => string {
  const t = useWords();
  const states: Partial<Record<Problem["code"], string>> = t.engine.states;
  return ({ code }) => states[code] ?? t.engine.failing;
}

export function Light({ state }: { state: "up" | "down" | "waiting" }) {
  return <span className={`light ${state}`} aria-hidden />;
}
