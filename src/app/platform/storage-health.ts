import { createStore } from "zustand/vanilla";
import { ProblemError, type Problem } from "../../core/base/problem";
import { errorText } from "../../core/base/text";

/** Why storage last failed, until everything is saved again. */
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

const RETRY_MS = 4000;

/** The latest write of each thing, until it succeeds. */
const unwritten = new Map<unknown, { retry: () => unknown; hasFailed: boolean }>();
let timer: ReturnType<typeof setTimeout> | undefined;

export const failedKeys = (): unknown[] => [...unwritten].flatMap(([key, { hasFailed }]) => (hasFailed ? [key] : []));

export function retryWrites(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const key of failedKeys()) unwritten.get(key)?.retry();
}

/** A write that fails is tried again until it succeeds, or a later one has the same `key`. No event says that there is room. */
export async function written(
  key: unknown,
  write: () => Promise<unknown>,
  retry: () => unknown = () => written(key, write),
): Promise<void> {
  const own = { retry, hasFailed: unwritten.get(key)?.hasFailed ?? false };
  unwritten.set(key, own);
  if (await stored(() => write().then(() => true))) {
    if (unwritten.get(key) === own) unwritten.delete(key);
    if (storageFailure.getState() && failedKeys().length === 0) storageFailure.setState(null, true);
  } else {
    own.hasFailed = true;
    timer ??= setTimeout(retryWrites, RETRY_MS);
  }
}
