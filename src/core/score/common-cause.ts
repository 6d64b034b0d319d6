// When every run fails in the same way, that says more than any score.
import { sameJson } from "../base/json";
import type { Problem } from "../base/problem";
import type { Check } from "../checks/expect";
import type { Finding } from "../run/findings/finding";
import { withoutMemorised } from "./changes";
import { countFailedCalls, type FailedCall } from "./failed-calls";
import type { Result } from "./score";

/** Each is one run's, as an example. `isConstant`: the model gave the same value each time. */
export type CommonCause =
  | { error: Problem }
  | { finding: Finding }
  | { check: Check; isConstant: boolean }
  | { failed: FailedCall };

/** Two runs may agree by chance. */
const FEWEST_RUNS = 3;

/** No call works, or the same one fails in every run. Cases that need no tool may pass all the same. */
function failingTool(results: readonly Result[]): FailedCall | undefined {
  const harmed = results.filter(({ outcome, failedCalls }) => outcome !== "pass" && failedCalls);
  const [failed] = countFailedCalls(harmed);
  const isInEvery =
    harmed.length === results.length &&
    harmed.every(({ failedCalls = [] }) =>
      failedCalls.some(({ tool, reason }) => tool === failed?.tool && reason === failed.reason),
    );
  return harmed.length >= FEWEST_RUNS && (isInEvery || !results.some((each) => each.hasWorkingCall))
    ? failed
    : undefined;
}

export function commonCause(all: readonly Result[]): CommonCause | null {
  const results = withoutMemorised(all);
  const failedCall = failingTool(results);
  if (failedCall) return { failed: failedCall };
  const [first] = results;
  if (!first || results.length < FEWEST_RUNS || results.some(({ outcome, unsure }) => outcome === "pass" || unsure))
    return null;
  const { error } = first;
  if (error) return results.every((result) => result.error?.code === error.code) ? { error } : null;
  const decisive = ({ findings }: Result) => findings.filter((each) => each.decisive);
  const finding = decisive(first).find(({ code }) =>
    results.every((result) => decisive(result).some((each) => each.code === code)),
  );
  if (finding) return { finding };
  // An invalid reply fails every check, which is then no cause.
  if (results.some(({ outcome }) => outcome !== "wrong")) return null;
  const failed = ({ checks }: Result, key: string) => checks.find((each) => each.key === key && !each.pass);
  const check = first.checks.find(({ key }) => results.every((result) => failed(result, key)));
  return check
    ? { check, isConstant: results.every((result) => sameJson(failed(result, check.key)?.actual, check.actual)) }
    : null;
}
