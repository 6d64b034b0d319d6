import type { Problem } from "../../core/base/problem";
import { Note, ProblemNote } from "../../display/ProblemNote";
import { prefer } from "../state/preferences";
import { useWords } from "../ui/page-hooks";
import { needsInstall, OfferEmbedded, OfferInstall } from "./EngineOffers";

export const ENGINE_MENU = "engine-menu";

const OF_THE_LAB = ["no-cases", "too-few-to-tune", "budget-too-small", "no-examples"];

/** A problem that keeps something from running. If it is not in the lab's files, it is the engine's, and the menu is one click away. */
export function Obstacle({ problem, tone = "bad" }: { problem: Problem; tone?: "bad" | "warn" }) {
  const t = useWords();
  const isOfServer = /^(server|command)-|^(no-bridge|folder-missing|message-too-large)$/.test(problem.code);
  const ways = (
    <>
      {["no-engine", "no-recording"].includes(problem.code) && (
        <>
          <OfferInstall className="link" /> · <OfferEmbedded className="link" /> ·{" "}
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
    </>
  );
  return needsInstall(problem) ? (
    <Note tone={tone}>
      {t.install.none} {ways}
    </Note>
  ) : (
    <ProblemNote problem={problem} tone={tone}>
      {ways}
    </ProblemNote>
  );
}
