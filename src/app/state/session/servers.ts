// The lab's servers: approving, starting and stopping them. Nothing here happens until the user asks.
import { createStore } from "zustand/vanilla";
import { attempt, fail, toProblem, type Problem } from "../../../core/base/problem";
import { hash } from "../../../core/base/text";
import { sourceOf } from "../../../core/files/files";
import { manifestOf } from "../../../core/lab/lab-files";
import { readNotes } from "../../../core/lab/notes";
import { sourceLine, variablesOf, type ServerConfig } from "../../../core/lab/server-config";
import type { Listing } from "../../../core/lab/server-listing";
import { serverSetup } from "../../../core/lab/variant";
import { STOPPED, type Life } from "../../../core/mcp/life";
import type { Frame } from "../../../core/mcp/platform";
import { ServerPool, surveyOf, type Servers } from "../../../core/mcp/pool";
import { decisionOn } from "../../../core/mcp/trust";
import { isFromCommand, reconnect, served } from "../../platform/command";
import { platformFor } from "../../platform/server-bridge";
import { connecting } from "../connections";
import { batched } from "../pacing";
import { allSaved } from "../saving";
import type { Scope } from "../scope";
import type { SessionLab } from "./lab";
import type { Trust } from "./trust";

interface ServersState {
  /** A server that is not here is stopped. */
  lives: ReadonlyMap<string, Life>;
  /** The server whose approval the user is being asked for. */
  asking: { name: string; config: ServerConfig; done: () => void } | null;
  /** The server that the user is giving a `reset`, or stand-ins. */
  guarding: { name: string; by: "reset" | "stand-ins" } | null;
  /** The latest frames and stderr of each server, by `trafficKey`. */
  traffic: ReadonlyMap<string, readonly Frame[]>;
}

const FRAMES_KEPT = 400;
const REFRESH_MS = 150;

export const trafficKey = (server: string, isStderr: boolean) => `${isStderr} ${server}`;

export function openServers({ signal, services }: Scope, lab: SessionLab, trust: Trust) {
  const store = createStore<ServersState>(() => ({
    lives: new Map(),
    asking: null,
    guarding: null,
    traffic: new Map(),
  }));
  const traffic = new Map<string, Frame[]>();
  const showTraffic = batched(
    () => store.setState({ traffic: new Map(traffic) }),
    () => REFRESH_MS,
  );
  const pools = new Map<string, { key: string; setup: string; surveyed: string; pool: ServerPool }>();
  const starts = new Map<string, { done: Promise<ServerPool>; stopping: AbortController }>();
  let untilStop = new AbortController();
  let isHeld = false;

  const setLife = (name: string, life: Life) =>
    store.setState(({ lives }) => ({ lives: new Map(lives).set(name, life) }));

  async function stop(name: string): Promise<void> {
    const pool = pools.get(name)?.pool;
    pools.delete(name);
    starts.get(name)?.stopping.abort();
    setLife(name, STOPPED);
    await pool?.close();
  }

  signal.addEventListener("abort", () => {
    for (const name of pools.keys()) void stop(name);
    store.getState().asking?.done();
  });

  /** The processes of a server that was edited or removed end once no call and no job is using them. */
  function endOutdated(): void {
    if (!isHeld) for (const { key, pool } of pools.values()) if (key === "") void pool.rest();
  }

  lab.subscribe(({ open, view: { manifest } }, before) => {
    if (!manifest || open.files === before.open.files) return;
    for (const [name, entry] of pools) {
      const config = Object.hasOwn(manifest.servers, name) && manifest.servers[name];
      if (entry.setup === "" || (config && serverSetup(sourceOf(open.files), config) === entry.setup)) continue;
      entry.key = entry.setup = "";
      starts.get(name)?.stopping.abort();
      if (entry.pool.life.state !== "started") setLife(name, STOPPED);
      endOutdated();
      for (const isStderr of [true, false]) traffic.delete(trafficKey(name, isStderr));
      showTraffic();
    }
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

  /** The pool of the server as the lab has it now. One of an earlier version is stopped, but calls by hand outlive their own writes. */
  async function poolOf(name: string, { isByHand = false } = {}): Promise<ServerPool> {
    const open = lab.now();
    const servers = lab.view().manifest?.servers ?? {};
    const config = Object.hasOwn(servers, name) ? servers[name]! : fail({ code: "server-stopped", server: name });
    if (!served && [config, ...(config.reset ?? [])].some((part) => "command" in part))
      fail({ code: "no-bridge", lacksToken: isFromCommand });
    await approve(name, config);
    // In a folder, the server reads its script from the disk.
    await allSaved();
    // A server at an address may do without the command. One that cannot says so when it starts.
    await reconnect().catch(() => undefined);
    if (signal.aborted) fail({ code: "server-stopped", server: name });
    const { values = {} } = trust.recordOf(name);
    const { timeoutSeconds } = connecting.getState();
    const source = sourceOf(open.files);
    // A server of a lab in the browser has a copy of its files, and may well serve the notes.
    const notes = attempt(() => hash(JSON.stringify(readNotes(source, manifestOf(open))))).value;
    const setup = serverSetup(source, config);
    const key = JSON.stringify([setup, values, timeoutSeconds, notes]);
    const server = { name, config, values, platform: platformFor(open) };
    const survey = await surveyOf(server);
    if (signal.aborted) fail({ code: "server-stopped", server: name });
    const [old, surveyed] = [pools.get(name), JSON.stringify(survey)];
    if (old?.key === key && (isByHand || old.surveyed === surveyed)) return old.pool;
    const pool: ServerPool = new ServerPool({
      ...server,
      survey,
      timeoutSeconds,
      validator: services.validator,
      onLife: (life) => pools.get(name)?.pool === pool && setLife(name, life),
      onRelease: endOutdated,
      onFrame: (frame) => isCurrent(name, pool) && addFrame(name, frame),
      onListChanged: (listing) => isCurrent(name, pool) && keepListing(name, listing),
    });
    pools.set(name, { key, setup, surveyed, pool });
    await old?.pool.close();
    return pool;
  }

  const isCurrent = (name: string, pool: ServerPool) => pools.get(name)?.pool === pool && pools.get(name)?.key !== "";

  function keepListing(name: string, listing: Listing): void {
    const { accepted = listing.tools, listing: before } = trust.recordOf(name);
    // Calls that were always allowed on a copy are not allowed on real data.
    trust.change(name, { listing, accepted, ...(listing.outside && !before?.outside && { always: [] }) });
  }

  async function listAfresh(name: string, stopping: AbortSignal): Promise<ServerPool> {
    try {
      const pool = await poolOf(name);
      const listing = await pool.list(stopping);
      stopping.throwIfAborted();
      if (!isCurrent(name, pool)) fail({ code: "server-stopped", server: name });
      keepListing(name, listing);
      return pool;
    } catch (error) {
      const problem = toProblem(error);
      // It came before there was a pool to tell of it.
      if (!pools.has(name) && problem.code !== "server-unapproved" && problem.code !== "server-stopped")
        setLife(name, { state: "failed", problem });
      return fail(stopping.aborted ? { code: "server-stopped", server: name } : problem);
    }
  }

  /** Starts it if need be, and asks afresh what it has. A start that is under way is joined, and not made again. */
  function start(name: string): Promise<ServerPool> {
    const earlier = starts.get(name);
    if (earlier && !earlier.stopping.signal.aborted) return earlier.done;
    const stopping = new AbortController();
    const done = Promise.allSettled([earlier?.done])
      .then(() => listAfresh(name, stopping.signal))
      .finally(() => starts.get(name)?.stopping === stopping && starts.delete(name));
    starts.set(name, { done, stopping });
    return done;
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
    /** For a job, until it calls the function that this gives. */
    hold(): () => void {
      isHeld = true;
      return () => {
        isHeld = false;
        endOutdated();
      };
    },
    /** Aborts at the next `stopStarting`. */
    untilStop: () => untilStop.signal,
    /** Gives up on every server that has not answered yet. Those that run go on. */
    stopStarting(): void {
      untilStop.abort();
      untilStop = new AbortController();
      for (const { stopping } of starts.values()) stopping.abort();
    },
    /** Its life shows how it went. */
    restart: (name: string): void =>
      void stop(name)
        .then(() => start(name))
        .catch(() => undefined),
    /** A bench keeps the pools that it began with, so that an edit of a server cannot mix two versions in one score. */
    async startAll(
      names: readonly string[],
      stopping: AbortSignal,
    ): Promise<{ servers: Servers; problems: Map<string, Problem> }> {
      const started = new Map<string, ServerPool>();
      const problems = new Map<string, Problem>();
      for (const name of new Set(names)) {
        if (stopping.aborted) problems.set(name, { code: "server-stopped", server: name });
        else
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
