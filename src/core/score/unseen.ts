// Checks that cannot be scored on a program, because what they look at was not seen.
import type { Problem } from "../base/problem";
import type { Case } from "../cases/task";
import { CALL_CHECKS } from "../checks/call-checks";
import { partsOf } from "../checks/expect";
import { isCrash } from "../run/findings/finding";
import { underMarks, type Result } from "./score";

/** `noNewNumbers` allows those that a tool gave. */
const ABOUT_CALLS = [...Object.keys(CALL_CHECKS), "noNewNumbers"];

/**
 * A program's results, without those checks. If the calls of even one run were seen, a run with none made none, and is
 * scored on that: otherwise a program would gain by skipping the model.
 */
export function withoutUnseen(
  results: readonly Result[],
  cases: readonly Case[],
  kind: "command" | "function",
): Result[] {
  const isBlind = results.every(({ hasUnseenCalls }) => hasUnseenCalls);
  const hasEnded = results.some(({ error, findings }) => !error && !findings.some(isCrash));
  const kindOf = (key: string) => partsOf(key).kind;
  const isUnseen = (key: string) => kindOf(key) === "afterwards" || (isBlind && ABOUT_CALLS.includes(kindOf(key)));
  const kinds = [...new Set(results.flatMap(({ checks }) => checks.map(({ key }) => kindOf(key))))].filter(isUnseen);
  const ofCalls = kinds.filter((each) => each !== "afterwards");
  const warnings: Problem[] = [
    // A program that always crashes may never have come to its first call.
    ...(isBlind && hasEnded && (kind === "command" || ofCalls.length > 0)
      ? [{ code: "calls-unseen" as const, of: kind, checks: ofCalls }]
      : []),
    ...(kinds.includes("afterwards") ? [{ code: "afterwards-unseen" as const }] : []),
  ];
  const byId = new Map(cases.map((each) => [each.id, each]));
  return results.map((result) => {
    const unscoredChecks = result.checks.map(({ key }) => key).filter(isUnseen);
    const told = { ...result, warnings: [...result.warnings, ...warnings] };
    if (unscoredChecks.length === 0) return told;
    const rest = { ...told, checks: result.checks.filter(({ key }) => !isUnseen(key)) };
    // It has failed whatever those checks would say.
    if (result.outcome === "invalid") return rest;
    const { unsure: _was, ...known } = rest;
    return { ...known, ...underMarks(known, byId.get(result.case)!, false), unscoredChecks };
  });
}
