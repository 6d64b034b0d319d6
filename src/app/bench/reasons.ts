import type { Result } from "../../core/bench/bench";
import { plain } from "../../core/json";
import type { Expect } from "../../core/lab/expect";
import type { AllWords } from "../../messages/languages";
import { checkName, checkValue } from "../run/Verdict";

export function expectedText(
  { fields = {}, tool, keyword, equals, contains = [], calls = [], never = [], ...rest }: Expect,
  t: AllWords,
): string {
  return [
    ...Object.values(fields).map(plain),
    tool === null ? t.checks.noCall : tool,
    ...calls.map((call) => call.tool),
    keyword,
    equals,
    ...contains,
    ...never.map(t.checks.never),
    ...Object.keys(rest),
  ]
    .filter((part) => part !== undefined)
    .join(" · ");
}

/** Why a run has its outcome, in a few words. */
export function reasonOf({ outcome, error, findings, checks, repaired }: Result, t: AllWords): string {
  if (error) return t.problem(error).replaceAll("`", "");
  const decisive = findings.filter((finding) => finding.decisive);
  if (decisive.length > 0) return decisive.map((finding) => t.finding(finding).short).join("; ");
  // What the model recovered from, which a pass would otherwise hide.
  const survived = [...new Set(findings.map((finding) => t.finding(finding).short))].join("; ");
  if (outcome === "pass")
    return repaired ? `${t.bench.afterRepair}: ${survived}` : survived && t.bench.despite(survived);
  return checks
    .filter(({ pass }) => !pass)
    .map(({ key, actual }) => t.checks.got(checkName(key), checkValue(key, actual, t)))
    .join("; ");
}
