// Checks that cannot be scored on a program, because what they look at was not seen.
import type { Problem } from "../base/problem";
import { turnsOf, type Case } from "../cases/task";
import { CALL_CHECKS } from "../checks/call-checks";
import { partsOf, type Expect } from "../checks/expect";
import { isCrash } from "../run/findings/finding";
import { underMarks, type Result } from "./score";

type Unseen = Result["unseen"];

/** `noNewNumbers` allows those that a tool gave. */
const ABOUT_CALLS = [...Object.keys(CALL_CHECKS), "noNewNumbers"];

function looksAt(unseen: Unseen, kind: string, { script }: Expect): boolean {
  if (kind !== "script") return kind === "afterwards" || (unseen === "calls" && ABOUT_CALLS.includes(kind));
  return unseen !== undefined && (unseen === "calls" ? /\b(calls|state)\b/ : /\bstate\b/).test(script!.source);
}

/** The keys of those checks, as a result has them. */
export const unseenChecks = (each: Case, unseen: Unseen): string[] =>
  turnsOf(each).flatMap(({ expect }, turn) =>
    Object.keys(expect)
      .filter((kind) => looksAt(unseen, kind, expect))
      .map((kind) => (turn === 0 ? kind : `turn${turn + 1}.${kind}`)),
  );

/** With `isInDoubt`, those checks are left unsure, and not left out. */
export function resultWithout(unseen: Unseen, given: Result, each: Case, isInDoubt = false): Result {
  const keys = unseenChecks(each, unseen);
  const isUnseen = ({ key }: { key: string }) => keys.some((own) => `${key}.`.startsWith(`${own}.`));
  const { error, isUnscored: _, unsure: _was, ...result } = given;
  // A script may well throw at what is missing.
  const isMissed = error?.code === "script-failed" && keys.some((key) => partsOf(key).kind === "script");
  if (keys.length === 0 || (error && !isMissed)) return given;
  const checks = result.checks.flatMap((check) =>
    !isUnseen(check) ? check : isInDoubt ? { ...check, pass: false, unsure: true as const } : [],
  );
  // It has failed whatever those checks would say.
  if (result.outcome === "invalid") return { ...result, checks };
  return { ...result, ...underMarks({ ...result, checks }, each, false), unscoredChecks: keys };
}

/**
 * A program's results, without those checks. If the calls of even one run were seen, a run with none made none, and is
 * scored on that: otherwise a program would gain by skipping the model.
 */
export function withoutUnseen(
  results: readonly Result[],
  cases: readonly Case[],
  of: "command" | "function",
): Result[] {
  const isBlind = results.every(({ unseen }) => unseen === "calls");
  const crashes = results.filter(({ findings }) => findings.some(isCrash)).length;
  const byId = new Map(cases.map((each) => [each.id, each]));
  const scored = results.map((result) => {
    const unseen = isBlind || result.unseen === "state" ? result.unseen : undefined;
    // A run that crashed may have been about to show its calls, and that must not spare the others their checks.
    return resultWithout(unseen, result, byId.get(result.case)!, isBlind && crashes > 0);
  });
  const kinds = [
    ...new Set(scored.flatMap(({ unscoredChecks = [] }) => unscoredChecks.map((key) => partsOf(key).kind))),
  ];
  const ofCalls = isBlind ? kinds.filter((kind) => kind !== "afterwards") : [];
  const ofEffects = kinds.filter((kind) => !ofCalls.includes(kind));
  const hasReplied = results.filter(({ error }) => !error).length > crashes;
  const warnings: Problem[] = [];
  if (isBlind && hasReplied && (of === "command" || ofCalls.length > 0))
    warnings.push({ code: "calls-unseen", of, checks: ofCalls });
  if (ofEffects.length > 0) warnings.push({ code: "effects-unseen", checks: ofEffects });
  return scored.map((result) => ({ ...result, warnings: [...result.warnings, ...warnings] }));
}
