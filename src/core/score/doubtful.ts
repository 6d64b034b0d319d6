// Passes that a check gave by its rules, and that a reader might not.
import type { Problem } from "../base/problem";
import type { Result } from "./score";

export function doubtfulPasses(variant: string, results: readonly Result[]): Problem[] {
  const parts = results.flatMap(
    ({ outcome, checks }) => (outcome === "pass" && checks.find((each) => each.insideWord)?.insideWord) || [],
  );
  return parts.length > 0 ? [{ code: "inside-word", variant, passes: parts.length, parts: [...new Set(parts)] }] : [];
}
