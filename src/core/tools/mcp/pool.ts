// The sessions of one server. Each run has one to itself, and none inherits one that may have been changed.
import type { JsonObject } from "../../base/json";
import { fail } from "../../base/problem";
import type { Listing } from "../../lab/server-listing";
import type { ToolResult } from "../dispatch";
import type { CallWatcher } from "./platform";
import type { Session, SessionOptions } from "./session";

export interface Lease {
  session: Session;
  /** Whether a call may have changed the server's state. */
  isChanged: boolean;
  isForRun: boolean;
}

export class ServerPool {
  private readonly options: SessionOptions;
  private readonly leases = new Set<Lease>();
  private readonly idle: Lease[] = [];
  private readonly closing = new AbortController();

  constructor(options: SessionOptions) {
    const { onListChanged } = options;
    // What a run does to its own session is not news about the server.
    const relay = (session: Session) =>
      [...this.leases].some((lease) => lease.session === session && !lease.isForRun) && onListChanged?.(session);
    this.options = { ...options, onListChanged: onListChanged && relay };
  }

  /** With `asItIs`, a session is taken with whatever state it has, as calls by hand want. */
  async take(asItIs: boolean, signal?: AbortSignal): Promise<Lease> {
    for (let lease = this.idle.pop(); lease; lease = this.idle.pop()) {
      if (!lease.session.isClosed && (asItIs || !lease.isChanged)) return lease;
      this.leases.delete(lease);
      await lease.session.close();
    }
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    try {
      const { Session } = await import("./session");
      stop.throwIfAborted();
      const lease = { session: await Session.open(this.options, stop), isChanged: false, isForRun: false };
      this.leases.add(lease);
      return lease;
    } catch (error) {
      if (this.closing.signal.aborted) fail({ code: "server-stopped", server: this.options.name });
      throw error;
    }
  }

  release(lease: Lease): void {
    this.idle.push(lease);
  }

  async byHand<T>(work: (lease: Lease) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const lease = await this.take(true, signal);
    lease.isForRun = false;
    return work(lease).finally(() => this.release(lease));
  }

  /** What the next run would find. A session that has gone bad while it was idle gets one successor. */
  async list(): Promise<Listing> {
    const waiting = [...this.idle];
    const lease = await this.take(false);
    lease.isForRun = false;
    try {
      return waiting.includes(lease) ? await lease.session.list() : lease.session.listing;
    } catch {
      await lease.session.close();
      return await this.list();
    } finally {
      this.release(lease);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.leases].map(({ session }) => session.close()));
  }
}

export function callTool(lease: Lease, tool: string, args: JsonObject, watcher: CallWatcher): Promise<ToolResult> {
  lease.isChanged ||= !lease.session.listing.tools.some(({ name, readOnly }) => name === tool && readOnly);
  return lease.session.call(tool, args, watcher);
}

/** Gives the pool of a server that the user has approved, or rejects. */
export type Servers = (name: string) => Promise<ServerPool>;

/** The servers as one run uses them. A session is taken at the first call, and held to the run's end. */
export function runServers(servers: Servers | undefined) {
  const held = new Map<string, { pool: ServerPool; lease: Lease }>();
  return {
    async call(server: string, tool: string, args: JsonObject, watcher: CallWatcher): Promise<ToolResult> {
      if (!held.has(server)) {
        const pool = (await servers?.(server)) ?? fail({ code: "server-stopped", server });
        held.set(server, { pool, lease: await pool.take(false, watcher.signal) });
      }
      held.get(server)!.lease.isForRun = true;
      return callTool(held.get(server)!.lease, tool, args, watcher);
    },
    release(): void {
      for (const { pool, lease } of held.values()) pool.release(lease);
      held.clear();
    },
  };
}
