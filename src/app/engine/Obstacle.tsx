import type { Problem } from "../../core/problem";
import { ProblemNote } from "../ui/ProblemNote";
import { useWords } from "../words";
import { ENGINE_MENU } from "./EngineMenu";

/** A problem that keeps something from running. If it is not in the lab's files, it is the engine's, and the menu is one click away. */
export function Obstacle({ problem, tone }: { problem: Problem; tone?: "bad" | "warn" }) {
  const t = useWords();
  return (
    <ProblemNote problem={problem} tone={tone}>
      {!problem.at && problem.code !== "no-cases" && (
        <button className="link" popoverTarget={ENGINE_MENU}>
          {t.engine.open}
        </button>
      )}
    </ProblemNote>
  );
}
