// The sessions of one server. Each run has one to itself, and none inherits one that may have been changed.
import type { JsonObject } from "../base/json";
import { fail, toProblem, type Problem } from "../base/problem";
import { shorten } from "../base/text";
import type { ToolResult } from "../base/tool-result";
import type { Listing } from "../lab/server-listing";
import { nextLife, STOPPED, type Life, type LifeEvent } from "./life";
import type { CallWatcher, Frame } from "./platform";
import type { McpSession, SessionOptions } from "./session";

export interface Lease {
  session: McpSession;
  /** Whether a call may have changed the server's state. */
  isChanged: boolean;
  isForRun: boolean;
}

interface PoolOptions extends Omit<SessionOptions, "onEnd"> {
  onLife?: (life: Life) => void;
  /** A session is no longer in use. */
  onRelease?: () => void;
}

// oxlint-disable-next-line no-control-regex -- Installers colour their output.
const TERMINAL_CODES = /\u001b\[[\d;?]*[a-z]/gi;
const LONGEST_LINE = 200;

export class ServerPool {
  life = STOPPED;
  private readonly options: PoolOptions;
  private readonly leases = new Set<Lease>();
  private readonly idle: Lease[] = [];
  private readonly openings = new Set<Promise<McpSession>>();
  private readonly closing = new AbortController();

  constructor(options: PoolOptions) {
    this.options = options;
  }

  private happen(event: LifeEvent): void {
    const before = this.life;
    this.life = nextLife(before, event);
    if (this.life !== before) this.options.onLife?.(this.life);
  }

  /** One session has gone, by a failure or at our request. */
  private lose(problem?: Problem): void {
    if (problem) this.happen({ type: "fail", problem });
    else if (this.openings.size === 0 && [...this.leases].every(({ session }) => session.isClosed))
      this.happen({ type: "end" });
  }

  private hear(frame: Frame): void {
    this.options.onFrame?.(frame);
    if (frame.kind !== "stderr") return;
    const lines = frame.text.replace(TERMINAL_CODES, "").trim();
    if (lines)
      this.happen({
        type: "say",
        line: shorten(
          lines
            .split(/[\r\n]/)
            .at(-1)!
            .trim(),
          LONGEST_LINE,
        ),
      });
  }

  private async open(signal: AbortSignal): Promise<McpSession> {
    const { onListChanged } = this.options;
    const { McpSession } = await import("./session");
    signal.throwIfAborted();
    // What a run does to its own session is not news about the server.
    const relay = (session: McpSession) =>
      [...this.leases].some((lease) => lease.session === session && !lease.isForRun) && onListChanged?.(session);
    const watcher: Partial<SessionOptions> = {
      onFrame: (frame) => this.hear(frame),
      onEnd: (problem) => this.lose(problem),
      onListChanged: onListChanged && relay,
    };
    return McpSession.open({ ...this.options, ...watcher }, signal);
  }

  private async drop(lease: Lease): Promise<void> {
    await lease.session.close();
    this.leases.delete(lease);
  }

  /** With `asItIs`, a session is taken with whatever state it has, as calls by hand want. */
  async take(asItIs: boolean, signal?: AbortSignal): Promise<Lease> {
    for (let lease = this.idle.pop(); lease; lease = this.idle.pop()) {
      if (!lease.session.isClosed && (asItIs || !lease.isChanged)) return lease;
      await this.drop(lease);
    }
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    const opening = this.open(stop);
    this.openings.add(opening);
    this.happen({ type: "start" });
    try {
      const lease = { session: await opening, isChanged: false, isForRun: false };
      this.openings.delete(opening);
      this.leases.add(lease);
      this.happen({ type: "ready" });
      return lease;
    } catch (error) {
      this.openings.delete(opening);
      this.lose(stop.aborted ? undefined : toProblem(error));
      if (this.closing.signal.aborted) fail({ code: "server-stopped", server: this.options.name });
      throw error;
    }
  }

  release(lease: Lease): void {
    this.idle.push(lease);
    this.options.onRelease?.();
  }

  async byHand<T>(work: (lease: Lease) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const lease = await this.take(true, signal);
    lease.isForRun = false;
    return work(lease).finally(() => this.release(lease));
  }

  /** What the next run would find. A session that has gone bad while it was idle gets one successor. */
  async list(signal?: AbortSignal): Promise<Listing> {
    const waiting = [...this.idle];
    const lease = await this.take(false, signal);
    const stop = () => void lease.session.close();
    lease.isForRun = false;
    signal?.addEventListener("abort", stop);
    try {
      return waiting.includes(lease) ? await lease.session.list() : lease.session.listing;
    } catch {
      await lease.session.close();
      return await this.list(signal);
    } finally {
      signal?.removeEventListener("abort", stop);
      this.release(lease);
    }
  }

  /** Ends the sessions that no run is using. */
  async rest(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((lease) => this.drop(lease)));
  }

  /** Resolves once no process is left. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([...this.openings, ...[...this.leases].map((lease) => this.drop(lease))]);
  }
}

/** A server that is stopped in a call may be stuck in it, and would never answer the next: so its session ends too. */
export function callTool(lease: Lease, tool: string, args: JsonObject, watcher: CallWatcher): Promise<ToolResult> {
  const { session } = lease;
  lease.isChanged ||= !session.listing.tools.some(({ name, readOnly }) => name === tool && readOnly);
  return session.call(tool, args, watcher).finally(() => void (watcher.signal.aborted && session.close()));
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
