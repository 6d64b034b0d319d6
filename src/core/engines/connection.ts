import { fail, type Problem } from "../problem";
import type { Address } from "./address";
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
  /** The fault to inject into model calls at this moment. */
  fault?: () => Fault | null;
  /** A browser gives the same error for every failure to connect; the page can find out more. */
  explainFailure?: (root: string) => Promise<Problem>;
}

export function authorization({ key }: Connection): Record<string, string> {
  // Otherwise fetch throws an error that quotes the key.
  if (/[^\x20-\x7e]/.test(key)) fail({ code: "bad-key" });
  return key ? { authorization: `Bearer ${key}` } : {};
}

export async function connectionFailure({ address, explainFailure }: Connection): Promise<Problem> {
  return (await explainFailure?.(address.root)) ?? { code: "unreachable", address: address.root };
}

/** Some servers quote the key that they refuse. A very short one would blot out ordinary words. */
export const withoutKey = (text: string, { key }: Connection): string =>
  key.length >= 6 ? text.replaceAll(key, "***") : text;
