import { fail, type Problem } from "../base/problem";
import type { Address } from "./address";
import type { Refused } from "./concessions";
import type { Fault } from "./faults";
import type { Fetch } from "./fetch";

export const DEFAULT_TIMEOUT_SECONDS = 120;

/** How to talk to a server. */
export interface Connection {
  address: Address;
  key: string;
  /** The silence allowed in one attempt. */
  timeoutSeconds: number;
  fetch: Fetch;
  /** What each model has refused, so that it is not sent again. Whoever connects decides how long that is kept. */
  refused: Map<string, Refused>;
  /** The fault to inject into model calls at this moment. */
  fault?: () => Fault | null;
  /** Why `fetch` threw. Node's error says, while a page has to find out. */
  explainFailure: (root: string, error: unknown) => Promise<Problem>;
}

export function authorization({ key }: Connection): Record<string, string> {
  // Otherwise fetch throws an error that quotes the key.
  if (/[^\x20-\x7e]/.test(key)) fail({ code: "bad-key" });
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** Some servers quote the key that they refuse. A very short one would blot out ordinary words. */
export const withoutKey = (text: string, { key }: Pick<Connection, "key">): string =>
  key.length >= 6 ? text.replaceAll(key, "***") : text;
