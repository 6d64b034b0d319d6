import type { Services } from "../../core/run/loop";
import type { LabStorage } from "../platform/lab-storage";

/** What every part of a session is given. */
export interface Scope {
  id: string;
  /** Aborts when the session closes. */
  signal: AbortSignal;
  services: Services;
  storage: LabStorage;
}
