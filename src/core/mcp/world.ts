// The servers as one run or one conversation has them. They share one copy of the lab, and start in the same state as
// for any other run.
import { canonical, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import type { ToolResult } from "../base/tool-result";
import { describeTools } from "../lab/describe";
import { servedTools, type Listing } from "../lab/server-listing";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import type { CallWatcher } from "./platform";
import { callTool, isReadOnly, type Lease, type ServerPool, type Servers } from "./pool";

/** A call that reached a server, under the server's own name for the tool. */
export interface ServerCall {
  server: string;
  tool: string;
  args: JsonObject;
}

interface Held {
  pool: ServerPool;
  lease: Lease;
  /** As it was before the first call. */
  listing: Listing;
}

const lacks = ({ tools }: Listing, tool: string): boolean => tools.every(({ name }) => name !== tool);

export class World {
  private readonly servers: Servers | undefined;
  private readonly names: string[];
  private readonly held = new Map<string, Held>();
  private readonly pools = new Map<string, ServerPool>();
  private calls: ServerCall[] = [];
  private needsCopy = false;
  private endTurns: (() => void)[] = [];

  /** `tools` are all that may be called in it. */
  constructor(servers: Servers | undefined, tools: readonly Tool[]) {
    const names = tools.flatMap(({ runner }) => (runner.kind === "mcp" ? runner.server : []));
    this.servers = servers;
    // Sorted, so that two runs never each wait for the other's turn.
    this.names = [...new Set(names)].toSorted();
  }

  /** Whether its changes outlive it. */
  get isLasting(): boolean {
    return [...this.pools.values()].some(({ survey, mayWrite }) => survey.outside && mayWrite);
  }

  private async take(server: string, resets: boolean, signal: AbortSignal): Promise<Lease> {
    if (this.held.has(server)) return this.held.get(server)!.lease;
    const pool = this.pools.get(server) ?? fail({ code: "server-stopped", server });
    const copy = [...this.held.values()].find(({ lease }) => lease.copy)?.lease.copy;
    const lease = await pool.take(copy ?? (this.needsCopy ? "copy" : "real"), resets, signal);
    this.held.set(server, { pool, lease, listing: lease.session.listing });
    return lease;
  }

  /**
   * Starts a run. `earlier` are the calls that its conversation has made: a world that has not kept them repeats them, but
   * only in a copy. Gives the servers whose data is not as the conversation left it.
   */
  async enter(earlier: readonly ServerCall[], signal: AbortSignal): Promise<string[]> {
    for (const server of this.names) if (this.servers) this.pools.set(server, await this.servers(server));
    if ([...this.held.values()].some(({ lease }) => lease.session.isClosed)) await this.end();
    for (const { pool, lease } of this.held.values()) pool.hold(lease);
    this.needsCopy ||= [...this.pools.values()].some(({ mayWrite, turns }) => mayWrite || turns);
    const missing = earlier.filter(({ server }) => !this.held.has(server));
    const lasting: string[] = [];
    for (const [server, pool] of this.pools) {
      if (pool.survey.outside && missing.some((call) => call.server === server)) lasting.push(server);
      if (!pool.turns) continue;
      await new Promise<void>((begin, reject) => {
        const hold = () => new Promise<void>((end) => (this.endTurns.push(end), begin()));
        pool.turns!.add(hold, { signal }).catch(reject);
      });
      if (pool.survey.outside && this.held.has(server) && pool.lastWorld !== this) lasting.push(server);
      pool.lastWorld = this;
      await this.take(server, !lasting.includes(server), signal);
    }
    for (const call of missing.filter(({ server }) => !lasting.includes(server))) await this.call(call, { signal });
    return lasting.filter((server) => this.pools.get(server)!.mayWrite);
  }

  /** A server that seemed only to read has announced a tool that writes. */
  private async moveToCopy(signal: AbortSignal): Promise<void> {
    const { calls } = this;
    const moving = [...this.held].filter(([, { pool }]) => pool.survey.canCopy);
    this.needsCopy = true;
    this.calls = [];
    for (const [server, { pool, lease }] of moving) {
      this.held.delete(server);
      await pool.drop(lease);
    }
    for (const call of calls) if (moving.some(([server]) => server === call.server)) await this.call(call, { signal });
  }

  async call(call: ServerCall, watcher: CallWatcher): Promise<ToolResult> {
    const { server, tool, args } = call;
    const { session } = await this.take(server, true, watcher.signal);
    if (!this.needsCopy && !isReadOnly(session.listing, tool)) await this.moveToCopy(watcher.signal);
    const lease = await this.take(server, true, watcher.signal);
    this.calls.push(call);
    return callTool(lease, tool, args, watcher).finally(() => {
      const { listing } = this.held.get(server)!;
      lease.isChanged ||= canonical(listing.tools) !== canonical(lease.session.listing.tools);
    });
  }

  /** The variant's tools, less those that their server has withdrawn since the first call, and with those that it has announced. */
  offered({ tools, laterWording: [file, text] = ["", ""] }: Variant): Tool[] {
    const now = [...this.held].map(([name, { pool, lease, listing: before }]) => {
      const listing = pool.listingOf(lease.session);
      return {
        name,
        setup: "",
        listing: { ...listing, tools: listing.tools.filter((tool) => lacks(before, tool.name)) },
      };
    });
    const left = tools.filter(({ runner }) => {
      const held = runner.kind === "mcp" && this.held.get(runner.server);
      return !held || lacks(held.listing, runner.tool) || !lacks(held.lease.session.listing, runner.tool);
    });
    const names = tools.map(({ name }) => name);
    const announced = servedTools(now, names);
    return announced.length > 0 ? [...left, ...describeTools(announced, file, text).tools] : left;
  }

  /** Ends a run, and keeps the servers for the next of its conversation. */
  leave(): void {
    for (const end of this.endTurns.splice(0)) end();
    for (const { pool, lease } of this.held.values()) pool.release(Object.assign(lease, { isKept: true }));
  }

  async end(): Promise<void> {
    if (this.pools.size === 0) return;
    const held = [...this.held.values()];
    const isChanged = held.some(({ lease }) => lease.copy && lease.isChanged);
    this.held.clear();
    this.calls = [];
    await Promise.all(held.flatMap(({ pool, lease }) => (lease.use === "guest" ? pool.drop(lease) : [])));
    for (const { pool, lease } of held) {
      lease.isChanged ||= isChanged && lease.copy !== null;
      pool.release(Object.assign(lease, { isKept: false }));
    }
    for (const end of this.endTurns.splice(0)) end();
  }
}
