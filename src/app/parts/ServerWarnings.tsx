import { useStore } from "zustand";
import type { Problem } from "../../core/base/problem";
import { hiddenCharacters } from "../../core/lab/server-listing";
import { changedSinceAccepted } from "../../core/tools/mcp/trust";
import { serverRecords } from "../state/server-records";
import { ProblemNote } from "../ui/ProblemNote";
import { useLabView, useSession } from "./session";

const MOST_SHOWN = 3;

/** Of one server, or of all that a variant uses. */
export function ServerWarnings({ only }: { only?: string }) {
  const session = useSession();
  const { variants } = useLabView();
  useStore(serverRecords);
  const names = only === undefined ? variants.flatMap(({ spec }) => spec.servers.map(({ name }) => name)) : [only];
  const warnings = [...new Set(names)].flatMap((server): Problem[] => {
    const record = session.trust.recordOf(server);
    const tools = changedSinceAccepted(record).map(({ name }) => name);
    const hidden = (record.listing?.tools ?? []).flatMap(hiddenCharacters).slice(0, MOST_SHOWN);
    return tools.length > 0 ? [{ code: "tools-changed", server, tools }, ...hidden] : hidden;
  });
  return warnings.map((problem, index) => <ProblemNote key={index} problem={problem} tone="warn" />);
}
