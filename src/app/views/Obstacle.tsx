import type { Problem } from "../../core/base/problem";
import { ProblemNote } from "../../display/ProblemNote";
import { prefer } from "../state/preferences";
import { useWords } from "../ui/page-hooks";
import { OfferEmbedded } from "./OfferEmbedded";

export const ENGINE_MENU = "engine-menu";

const OF_THE_LAB = ["no-cases", "too-few-to-tune", "budget-too-small", "no-examples"];

/** A problem that keeps something from running. If it is not in the lab's files, it is the engine's, and the menu is one click away. */
export function Obstacle({ problem, tone }: { problem: Problem; tone?: "bad" | "warn" }) {
  const t = useWords();
  const isOfServer = /^(server|command)-|^(no-bridge|folder-missing|message-too-large)$/.test(problem.code);
  return (
    <ProblemNote problem={problem} tone={tone}>
      {["no-engine", "no-recording"].includes(problem.code) && (
        <>
          <OfferEmbedded className="link" /> ·{" "}
        </>
      )}
      {isOfServer && (
        <button className="link" onClick={() => prefer({ view: "servers" })}>
          {t.servers.open}
        </button>
      )}
      {!problem.at && !isOfServer && !OF_THE_LAB.includes(problem.code) && (
        <button className="link" popoverTarget={ENGINE_MENU}>
          {t.engine.open}
        </button>
      )}
    </ProblemNote>
  );
}
