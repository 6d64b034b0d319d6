// When the rest of a bench would only fail, slowly.
import type { Problem } from "../base/problem";

const MOST_UNANSWERED_IN_A_ROW = 3;

export const isUnanswered = (problem: Problem): boolean =>
  [
    "unreachable",
    "connection-broken",
    "origin-refused",
    "permission-denied",
    "timeout",
    "model-changed",
    "loading",
  ].includes(problem.code) ||
  (problem.code === "http-error" && problem.status >= 502) ||
  (problem.code === "judge-failed" && isUnanswered(problem.cause));

export class FailureWatch {
  /** Why the rest is given up. */
  problem: Problem | null = null;
  private unanswered = 0;
  private left: number;
  private readonly stopsAt?: (error: Problem) => boolean;

  constructor(runs: number, stopsAt?: (error: Problem) => boolean) {
    this.left = runs;
    this.stopsAt = stopsAt;
  }

  skipped(): void {
    this.left--;
  }

  finished(error: Problem | undefined): void {
    this.left--;
    this.unanswered = error && isUnanswered(error) ? this.unanswered + 1 : 0;
    if (error && this.stopsAt?.(error)) this.problem ??= error;
    if (this.unanswered >= MOST_UNANSWERED_IN_A_ROW && this.left > 0)
      this.problem ??= { code: "engine-gone", left: this.left };
  }
}
