// The lab's servers: approving, starting and stopping them. Nothing here happens until the user asks.
import { createStore } from "zustand/vanilla";
import { attempt, fail, toProblem, type Problem } from "../../../core/base/problem";
import { hash } from "../../../core/base/text";
import { manifestOf } from "../../../core/lab/edit";
import { sourceOf } from "../../../core/lab/files";
import { readNotes } from "../../../core/lab/notes";
import { sourceLine, variablesOf, type ServerConfig } from "../../../core/lab/server-config";
import type { Listing } from "../../../core/lab/server-listing";
import { serverSetup } from "../../../core/lab/variant";
import type { Frame } from "../../../core/tools/mcp/platform";
import { ServerPool, type Servers } from "../../../core/tools/mcp/pool";
import { decisionOn } from "../../../core/tools/mcp/trust";
import { served } from "../../platform/command";
import { platformFor } from "../../platform/server-bridge";
import { connecting } from "../connections";
import { batched } from "../pacing";
import { allSaved } from "../saving";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";
import type { Trust } from "./trust";

export type ServerStatus = "starting" | "started" | Problem;

interface ServersState {
  statuses: ReadonlyMap<string, ServerStatus>;
  /** The server whose approval the user is being asked for. */
  asking: { name: string; config: ServerConfig; done: () => void } | null;
  /** The latest frames and stderr of each server, by `trafficKey`. */
  traffic: ReadonlyMap<string, readonly Frame[]>;
}

const FRAMES_KEPT = 400;
const REFRESH_MS = 150;

export const trafficKey = (server: string, isStderr: boolean) => `${isStderr} ${server}`;

export function openServers({ signal }: Scope, lab: SessionLab, trust: Trust) {
  const store = createStore<ServersState>(() => ({ statuses: new Map(), asking: null, traffic: new Map() }));
  const traffic = new Map<string, Frame[]>();
  const showTraffic = batched(
    () => store.setState({ traffic: new Map(traffic) }),
    () => REFRESH_MS,
  );
  const pools = new Map<string, { key: string; pool: ServerPool }>();

  function setStatus(name: string, status: ServerStatus | null): void {
    const statuses = new Map(store.getState().statuses);
    if (status) statuses.set(name, status);
    else statuses.delete(name);
    store.setState({ statuses });
  }

  async function stop(name: string): Promise<void> {
    const pool = pools.get(name)?.pool;
    pools.delete(name);
    setStatus(name, null);
    await pool?.close();
  }

  signal.addEventListener("abort", () => {
    for (const name of pools.keys()) void stop(name);
    store.getState().asking?.done();
  });

  async function approve(name: string, config: ServerConfig): Promise<void> {
    const isApproved = () => decisionOn(trust.recordOf(name), config)?.isApproved;
    const lacksValue = variablesOf(config).some(
      (each) => !each.hasDefault && !trust.recordOf(name).values?.[each.name],
    );
    if (!isApproved() || lacksValue) {
      store.getState().asking?.done();
      await new Promise<void>((resolve) => {
        function done(): void {
          store.setState({ asking: null });
          resolve();
        }
        store.setState({ asking: { name, config, done } });
      });
    }
    if (!isApproved()) fail({ code: "server-unapproved", server: name, source: sourceLine(config) });
  }

  /** The pool of the server as the lab has it now. One of an earlier version is stopped. */
  async function poolOf(name: string): Promise<ServerPool> {
    const open = lab.now();
    const servers = lab.view().manifest?.servers ?? {};
    const config = Object.hasOwn(servers, name) ? servers[name]! : fail({ code: "server-stopped", server: name });
    if (!served && "command" in config) fail({ code: "no-bridge" });
    await approve(name, config);
    // In a folder, the server reads its script from the disk.
    await allSaved();
    if (signal.aborted) fail({ code: "server-stopped", server: name });
    const { values = {} } = trust.recordOf(name);
    const { timeoutSeconds } = connecting.getState();
    const source = sourceOf(open.files);
    // A server of a lab in the browser has a copy of its files, and may well serve the notes.
    const notes = attempt(() => hash(JSON.stringify(readNotes(source, manifestOf(open))))).value;
    const key = JSON.stringify([serverSetup(source, config), values, timeoutSeconds, notes]);
    const old = pools.get(name);
    if (old?.key === key) return old.pool;
    const pool = new ServerPool({
      name,
      config,
      values,
      timeoutSeconds,
      platform: platformFor(open),
      onFrame: (frame) => addFrame(name, frame),
      onListChanged: ({ listing }) => pools.get(name)?.pool === pool && keepListing(name, listing),
    });
    pools.set(name, { key, pool });
    await old?.pool.close();
    return pool;
  }

  function keepListing(name: string, listing: Listing): void {
    trust.change(name, { listing, accepted: trust.recordOf(name).accepted ?? listing.tools });
  }

  /** Starts it if need be, and asks afresh what it has. */
  async function start(name: string): Promise<ServerPool> {
    try {
      setStatus(name, "starting");
      const pool = await poolOf(name);
      const listing = await pool.list();
      if (pools.get(name)?.pool !== pool) fail({ code: "server-stopped", server: name });
      keepListing(name, listing);
      setStatus(name, "started");
      return pool;
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code !== "server-stopped") setStatus(name, problem.code === "server-unapproved" ? null : problem);
      throw error;
    }
  }

  function addFrame(server: string, frame: Frame): void {
    const key = trafficKey(server, frame.kind === "stderr");
    traffic.set(key, [...(traffic.get(key) ?? []).slice(1 - FRAMES_KEPT), frame]);
    showTraffic();
  }

  return {
    ...store,
    stop,
    poolOf,
    /** The status shows how it went. */
    restart: (name: string): void =>
      void stop(name)
        .then(() => start(name))
        .catch(() => undefined),
    /** A bench keeps the pools that it began with, so that an edit of a server cannot mix two versions in one score. */
    async startAll(names: readonly string[]): Promise<{ servers: Servers; problems: Map<string, Problem> }> {
      const started = new Map<string, ServerPool>();
      const problems = new Map<string, Problem>();
      for (const name of new Set(names)) {
        await start(name).then(
          (pool) => started.set(name, pool),
          (error: unknown) => problems.set(name, toProblem(error)),
        );
      }
      return { servers: async (name) => started.get(name) ?? fail({ code: "server-stopped", server: name }), problems };
    },
  };
}

export type SessionServers = ReturnType<typeof openServers>;
