// A variant's failures, grouped by why they failed.
import { memo } from "../base/memo";
import { isOfFirstCall, partsOf } from "../checks/expect";
import { IN_LOOP, type Finding, type FindingCode } from "../run/findings/finding";
import { withoutMemorised } from "../score/changes";
import type { Result } from "../score/score";

export type Cause =
  | { kind: "finding"; code: FindingCode }
  | { kind: "check"; key: string }
  | { kind: "error" | "marked" | "failedCall" };

/** No result of a tool could have mended it. */
const isBeyondTools = (key: string): boolean => partsOf(key).kind === "never" || isOfFirstCall(key);

/** An invalid reply fails every check, which would say nothing of why. */
function causesOf({ outcome, unsure, error, mark, findings, checks, failedCalls, hasWorkingCall }: Result): Cause[] {
  if (outcome === "pass" || outcome === "unchecked" || unsure) return [];
  if (error) return [{ kind: "error" }];
  if (mark) return [{ kind: "marked" }];
  if (failedCalls && !hasWorkingCall && checks.every(({ key, pass }) => pass || !isBeyondTools(key)))
    return [{ kind: "failedCall" }];
  const decisive = findings.filter((finding) => finding.decisive);
  if (decisive.length > 0) return decisive.map(({ code }) => ({ kind: "finding", code }));
  return checks.filter(({ pass }) => !pass).map(({ key }) => ({ kind: "check", key }));
}

/** The commonest first. A case is in every group that one of its runs belongs to. */
export const failureGroups = memo((results: readonly Result[]): { cause: Cause; cases: string[] }[] => {
  const groups = new Map<string, { cause: Cause; cases: Set<string> }>();
  for (const result of withoutMemorised(results))
    for (const cause of causesOf(result)) {
      const key = JSON.stringify(cause);
      if (!groups.has(key)) groups.set(key, { cause, cases: new Set() });
      groups.get(key)!.cases.add(result.case);
    }
  return [...groups.values()]
    .map(({ cause, cases }) => ({ cause, cases: [...cases] }))
    .toSorted((a, b) => b.cases.length - a.cases.length);
});

/** One of each fault of a program's loop. They decide no score, and often explain one. */
export function programFaults({ results }: { results: readonly Result[] }): Finding[] {
  const faults = results.flatMap(({ findings }) => findings.filter(({ code }) => IN_LOOP.includes(code)));
  return [...new Map(faults.map((fault) => [fault.code, fault])).values()];
}
