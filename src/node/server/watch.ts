// `etabli watch`: the relay's calls, kept for the page and written to the log.
import { appendFileSync } from "node:fs";
import { LIMITS } from "../../core/base/limits";
import type { Address } from "../../core/engines/address";
import { readRelayed, type RelayedCall, type WatchEvent } from "../../core/watch/call";
import { logLine } from "../../core/watch/log";
import { systemCode } from "../host/folder";
import { tellOnce } from "../host/progress";
import type { Relay } from "./relay";

type Listener = (event: WatchEvent) => void;

export interface Watch extends Relay {
  /** Gives the calls so far, and then all that happens, until the function that it returns is called. */
  follow(listener: Listener): () => void;
}

const sizeOf = ({ request, response }: RelayedCall): number => request.length + response.length;

function write(log: string, call: RelayedCall): void {
  try {
    appendFileSync(log, logLine(readRelayed(call), true));
  } catch (error) {
    tellOnce(`warning: some calls cannot be written to ${log} (${systemCode(error)}).`);
  }
}

export function openWatch(address: Address, log?: string): Watch {
  /** Beginnings and ends in their order, which decides what a call can go on from. */
  const history: { call: RelayedCall; hasEnded: boolean }[] = [];
  const listeners = new Set<Listener>();
  let size = 0;
  const tell = (event: WatchEvent) => listeners.forEach((listener) => listener(event));

  return {
    address,
    onBegin(call) {
      history.push({ call, hasEnded: false });
      tell({ type: "began", call });
    },
    onText: ({ id }, text) => tell({ type: "streamed", id, text }),
    onEnd(call) {
      history.push({ call, hasEnded: true });
      size += sizeOf(call);
      while (size > LIMITS.labBytes || history.length > 2 * LIMITS.watchedCalls) {
        const oldest = history.shift()!;
        if (oldest.hasEnded) size -= sizeOf(oldest.call);
      }
      // Once the program has the end of its response.
      setImmediate(() => log !== undefined && write(log, call));
      tell({ type: "ended", call });
    },
    follow(listener) {
      for (const { call, hasEnded } of history) {
        const begun = { ...call, ms: undefined, ...(call.ms !== undefined && { response: "" }) };
        listener(hasEnded ? { type: "ended", call } : { type: "began", call: begun });
      }
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
