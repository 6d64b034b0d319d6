import { useStore } from "zustand";
import type { Problem } from "../../core/base/problem";
import { lastingChanges, listingWarnings } from "../../core/lab/server-listing";
import { changedSinceAccepted } from "../../core/mcp/trust";
import { ProblemNote } from "../../display/ProblemNote";
import { serverRecords } from "../state/server-records";
import { useWords } from "../ui/page-hooks";
import { Lasting } from "./Lasting";
import { useLabView, useLife, useSession } from "./session";

const MOST_SHOWN = 3;

function Starting({ server }: { server: string }) {
  const t = useWords();
  const { servers } = useSession();
  const life = useLife(server);
  if (life.state !== "starting") return null;
  return (
    <div className="row server-starting">
      <span className="light waiting" aria-hidden />
      <output>{t.servers.waitingFor(server)}</output>
      <code className="muted clip grow">{life.said}</code>
      <button className="button small" onClick={() => void servers.stop(server)}>
        {t.servers.giveUp}
      </button>
    </div>
  );
}

/** Of one server, or of all that a variant uses. */
export function ServerWarnings({ only }: { only?: string }) {
  const session = useSession();
  const { variants } = useLabView();
  useStore(serverRecords);
  const names = only === undefined ? variants.flatMap(({ spec }) => spec.servers.map(({ name }) => name)) : [only];
  const warnings = [...new Set(names)].flatMap((server): Problem[] => {
    const record = session.trust.recordOf(server);
    const tools = changedSinceAccepted(record).map(({ name }) => name);
    const ofListing = record.listing
      ? listingWarnings(server, record.listing).slice(0, only ? Infinity : MOST_SHOWN)
      : [];
    return tools.length > 0 ? [{ code: "tools-changed", server, tools }, ...ofListing] : ofListing;
  });
  return (
    <>
      {[...new Set(names)].map((server) => (
        <Starting key={server} server={server} />
      ))}
      {lastingChanges(variants.flatMap(({ read }) => read?.variant.tools ?? []))
        .filter(({ server }) => server === only)
        .map((problem) => (
          <Lasting key={problem.server} problem={problem} />
        ))}
      {warnings.map((problem, index) => (
        <ProblemNote key={index} problem={problem} tone="warn" />
      ))}
    </>
  );
}
