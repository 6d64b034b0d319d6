import { vi } from "vitest";

/** Vitest's own second is too short for another process on a busy machine. */
export const until = (check) => vi.waitFor(check, 20_000);
