import type { Services } from "../../../core/run/loop";

/** What every part of a session is given. */
export interface Scope {
  id: string;
  /** Aborts when the session closes. */
  signal: AbortSignal;
  services: Services;
}
