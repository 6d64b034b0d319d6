import { checkName, checkValue } from "../core/lab/checks";
import type { Result } from "../core/score/score";
import type { Words } from "./languages";

/** Why a run has its outcome, in a few words. */
export function reasonOf({ outcome, error, findings, checks, repaired }: Result, t: Words): string {
  if (error) return t.problem(error).replaceAll("`", "");
  const decisive = findings.filter((finding) => finding.decisive);
  if (decisive.length > 0) return decisive.map((finding) => t.finding(finding).short).join("; ");
  // What the model recovered from, which a pass would otherwise hide.
  const survived = [...new Set(findings.map((finding) => t.finding(finding).short))].join("; ");
  if (outcome === "pass")
    return repaired ? `${t.bench.afterRepair}: ${survived}` : survived && t.bench.despite(survived);
  return checks
    .filter(({ pass }) => !pass)
    .map(({ key, actual }) => t.checks.got(checkName(key), checkValue(key, actual, t.checks)))
    .join("; ");
}
