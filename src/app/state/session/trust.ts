import { memo } from "../../../core/base/memo";
import type { ServerConfig } from "../../../core/lab/server-config";
import type { Tool } from "../../../core/lab/tools-file";
import { decisionOn, isAlways, type ServerRecord } from "../../../core/mcp/trust";
import type { Scope } from "../scope";
import { recordKey, serverRecords } from "../server-records";
import type { SessionLab } from "./lab";

const NO_RECORD: ServerRecord = {};
const onlyValues = memo(({ values }: ServerRecord): ServerRecord => ({ values }));

/** This lab's part of the server records. */
export function openTrust({ id, signal }: Scope, lab: SessionLab) {
  const stored = (server: string): ServerRecord => serverRecords.getState()[recordKey(id, server)] ?? NO_RECORD;
  const change = (server: string, part: ServerRecord) =>
    void serverRecords.setState({ [recordKey(id, server)]: { ...stored(server), ...part } });

  /** What a server listed was listed under one configuration. Under another, the name is another server's. */
  function recordOf(server: string): ServerRecord {
    const [record, { manifest }] = [stored(server), lab.view()];
    const config = manifest && Object.hasOwn(manifest.servers, server) && manifest.servers[server];
    return !manifest || (config && decisionOn(record, config)) ? record : onlyValues(record);
  }

  function showListings(): void {
    const { manifest } = lab.view();
    if (!manifest) return;
    const known = Object.keys(manifest.servers).flatMap((name) => {
      const { listing } = recordOf(name);
      return listing ? [[name, listing] as const] : [];
    });
    if (JSON.stringify(known) !== JSON.stringify([...lab.getState().listings])) lab.setListings(new Map(known));
  }
  showListings();
  lab.subscribe(({ view }, before) => view.manifest !== before.view.manifest && showListings());
  signal.addEventListener("abort", serverRecords.subscribe(showListings));

  return {
    recordOf,
    change,
    decide(server: string, config: ServerConfig, isApproved: boolean): void {
      const decision = { config: JSON.stringify(config), isApproved, time: Date.now() };
      change(server, { decision, accepted: undefined, always: [], listing: undefined });
    },
    setAlways(server: string, name: string, isAllowed: boolean): void {
      const { always = [], listing } = recordOf(server);
      const current = isAllowed ? (listing?.tools.filter((tool) => tool.name === name) ?? []) : [];
      change(server, { always: [...always.filter((tool) => tool.name !== name), ...current] });
    },
    needsApproval({ confirm, runner }: Tool): boolean {
      if (!confirm || runner.kind !== "mcp") return confirm;
      const record = recordOf(runner.server);
      return !record.listing?.tools.some((tool) => tool.name === runner.tool && isAlways(record, tool));
    },
  };
}

export type Trust = ReturnType<typeof openTrust>;
