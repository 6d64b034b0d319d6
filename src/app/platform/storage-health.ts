import { createStore } from "zustand/vanilla";
import { ProblemError, type Problem } from "../../core/base/problem";
import { errorText } from "../../core/base/text";

/** Why storage last failed, until every lab is saved again. */
export const storageFailure = createStore<Problem | null>(() => null);

function failureOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof DOMException && error.name === "QuotaExceededError") return { code: "storage-full" };
  return { code: "storage-unavailable", detail: errorText(error) || String(error) };
}

/** Work goes on in memory when storage fails, and the page says so. */
export async function stored<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    storageFailure.setState(failureOf(error), true);
    return undefined;
  }
}
