// The open lab's servers: approving, starting and stopping them. Nothing here happens until the user asks.
import { create } from "zustand";
import { manifestOf } from "../../core/lab/edit";
import { sourceOf } from "../../core/lab/files";
import { readNotes, serverSetup } from "../../core/lab/variant";
import { sourceLine, variablesOf, type ServerConfig } from "../../core/mcp/config";
import type { Listing } from "../../core/mcp/listing";
import { ServerPool, type Servers } from "../../core/mcp/pool";
import { attempt, fail, toProblem, type Problem } from "../../core/problem";
import { hash } from "../../core/text";
import { useConnections } from "../engine/connections";
import { allSaved } from "../lab/saving";
import { onLabOpened, openLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { served } from "../served";
import { platformFor } from "./platform";
import { addFrame } from "./traffic";
import { changeRecord, decisionOn, recordOf } from "./trust";

export type ServerStatus = "starting" | "started" | Problem;

interface ServersState {
  statuses: ReadonlyMap<string, ServerStatus>;
  /** The server whose approval the user is being asked for. */
  asking: { name: string; config: ServerConfig; done: () => void } | null;
}

export const useServers = create<ServersState>(() => ({ statuses: new Map(), asking: null }));

const pools = new Map<string, { key: string; pool: ServerPool }>();

function setStatus(name: string, status: ServerStatus | null): void {
  const statuses = new Map(useServers.getState().statuses);
  if (status) statuses.set(name, status);
  else statuses.delete(name);
  useServers.setState({ statuses });
}

export async function stopServer(name: string): Promise<void> {
  const pool = pools.get(name)?.pool;
  pools.delete(name);
  setStatus(name, null);
  await pool?.close();
}

onLabOpened(() => {
  for (const name of new Set([...pools.keys(), ...useServers.getState().statuses.keys()])) void stopServer(name);
  useServers.getState().asking?.done();
});

async function approve(name: string, config: ServerConfig): Promise<void> {
  const isApproved = () => decisionOn(recordOf(name), config)?.isApproved;
  const lacksValue = variablesOf(config).some((each) => !each.hasDefault && !recordOf(name).values?.[each.name]);
  if (!isApproved() || lacksValue) {
    useServers.getState().asking?.done();
    await new Promise<void>((resolve) => {
      function done(): void {
        useServers.setState({ asking: null });
        resolve();
      }
      useServers.setState({ asking: { name, config, done } });
    });
  }
  if (!isApproved()) fail({ code: "server-unapproved", server: name, source: sourceLine(config) });
}

/** The pool of the server as the lab has it now. One of an earlier version is stopped. */
export async function poolOf(name: string): Promise<ServerPool> {
  const lab = openLab();
  const servers = viewOf(lab).manifest?.servers ?? {};
  const config = Object.hasOwn(servers, name) ? servers[name]! : fail({ code: "server-stopped", server: name });
  if (!served && "command" in config) fail({ code: "no-bridge" });
  await approve(name, config);
  // In a folder, the server reads its script from the disk.
  await allSaved();
  if (openLab().id !== lab.id) fail({ code: "server-stopped", server: name });
  const { values = {} } = recordOf(name);
  const { timeoutSeconds } = useConnections.getState();
  const source = sourceOf(lab.files);
  // A server of a lab in the browser has a copy of its files, and may well serve the notes.
  const notes = attempt(() => hash(JSON.stringify(readNotes(source, manifestOf(lab))))).value;
  const key = JSON.stringify([serverSetup(source, config), values, timeoutSeconds, notes]);
  const old = pools.get(name);
  if (old?.key === key) return old.pool;
  const pool = new ServerPool({
    name,
    config,
    values,
    timeoutSeconds,
    platform: platformFor(lab),
    onFrame: (frame) => addFrame(name, frame),
    onListChanged: ({ listing }) => pools.get(name)?.pool === pool && keepListing(name, listing),
  });
  pools.set(name, { key, pool });
  await old?.pool.close();
  return pool;
}

function keepListing(name: string, listing: Listing): void {
  changeRecord(name, { listing, accepted: recordOf(name).accepted ?? listing.tools });
}

/** Starts it if need be, and asks afresh what it has. */
async function startServer(name: string): Promise<ServerPool> {
  const { id } = openLab();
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
    if (openLab().id === id && problem.code !== "server-stopped")
      setStatus(name, problem.code === "server-unapproved" ? null : problem);
    throw error;
  }
}

/** The status shows how it went. */
export const restartServer = (name: string): void =>
  void stopServer(name)
    .then(() => startServer(name))
    .catch(() => undefined);

/** A bench keeps the pools that it began with, so that an edit of a server cannot mix two versions in one score. */
export async function startServers(
  names: readonly string[],
): Promise<{ servers: Servers; problems: Map<string, Problem> }> {
  const started = new Map<string, ServerPool>();
  const problems = new Map<string, Problem>();
  for (const name of new Set(names)) {
    await startServer(name).then(
      (pool) => started.set(name, pool),
      (error: unknown) => problems.set(name, toProblem(error)),
    );
  }
  return { servers: async (name) => started.get(name) ?? fail({ code: "server-stopped", server: name }), problems };
}
