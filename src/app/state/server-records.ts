// What the user has decided about each lab's servers. It is kept in this browser, apart from the labs, which get shared.
import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import type { ServerRecord } from "../../core/mcp/trust";
import { settingsStorage } from "./preferences";

type Records = Record<string, ServerRecord>;

export const serverRecords = createStore<Records>()(
  persist((): Records => ({}), { name: "etabli.servers", version: 1, storage: settingsStorage() }),
);

export const recordKey = (lab: string, server: string): string => `${lab}\n${server}`;

export function copyRecords(from: string, to: string): void {
  const prefix = recordKey(from, "");
  for (const [key, record] of Object.entries(serverRecords.getState()))
    if (key.startsWith(prefix)) serverRecords.setState({ [recordKey(to, key.slice(prefix.length))]: record });
}

/** At the start, and not on deletion, so that undoing one brings a server's keys back. */
export function sweepRecords(isKept: (lab: string, server: string) => boolean): void {
  const records = Object.entries(serverRecords.getState());
  const kept = records.filter(([key]) => isKept(key.slice(0, key.indexOf("\n")), key.slice(key.indexOf("\n") + 1)));
  if (kept.length < records.length) serverRecords.setState(Object.fromEntries(kept), true);
}
