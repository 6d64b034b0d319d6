// The sessions of one server. Each run has one to itself, and none inherits one that may have been changed.
import PQueue from "p-queue";
import type { JsonObject } from "../base/json";
import { attempt, fail, toProblem, type Problem } from "../base/problem";
import { shorten } from "../base/text";
import type { ToolResult } from "../base/tool-result";
import { besideServer, redactor, withVariableValues, type ResetStep } from "../lab/server-config";
import type { Listing } from "../lab/server-listing";
import { nextLife, STOPPED, type Life, type LifeEvent } from "./life";
import type { CallWatcher, Copy, Frame, Survey } from "./platform";
import { runCommand } from "./reset";
import type { McpSession, SessionOptions } from "./session";

export interface Lease {
  session: McpSession;
  /** With none, it is in the real folder. A `guest` is in another server's, and ends with its run. */
  copy: Copy | null;
  use: "hand" | "listing" | "run" | "guest";
  /** Whether a call may have changed the server's state. */
  isChanged: boolean;
  /** A conversation may come back to it. */
  isKept: boolean;
}

/** Where a run wants its server: in the real folder, in a copy of its own, or in the one that it has already. */
export type Place = "real" | "copy" | Copy;

type Server = Pick<SessionOptions, "name" | "config" | "values" | "platform">;

interface PoolOptions extends Omit<SessionOptions, "onEnd" | "onListChanged"> {
  /** Every run of this pool starts from what this saw. */
  survey: Survey;
  onLife?: (life: Life) => void;
  onListChanged?: (listing: Listing) => void;
  /** A session is no longer in use. */
  onRelease?: () => void;
}

export async function surveyOf({ name, config, values, platform }: Server): Promise<Survey> {
  const filled = withVariableValues(name, config, values);
  const { outside, ...survey }: Survey =
    "url" in filled
      ? {
          canCopy: false,
          outside: { reason: "address", what: attempt(() => new URL(filled.url).origin).value ?? "" },
          digest: "",
        }
      : await platform.survey(filled);
  return { ...survey, outside: outside && { ...outside, what: redactor(config, values)(outside.what) } };
}

export const isReadOnly = ({ tools }: Listing, tool: string): boolean =>
  tools.some(({ name, readOnly }) => name === tool && readOnly);

const mayWrite = ({ tools }: Listing): boolean => tools.some(({ readOnly }) => !readOnly);

// oxlint-disable-next-line no-control-regex -- Installers colour their output.
const TERMINAL_CODES = /\u001b\[[\d;?]*[a-z]/gi;
const LONGEST_LINE = 200;
const FILE_MISSING =
  /ENOENT|No such file|(FileNotFound|ModuleNotFound)Error|Cannot find (module|package)|unable to open/;

export class ServerPool {
  life = STOPPED;
  survey: Survey;
  /** Until it has listed its tools, even its start may write. */
  mayWrite = true;
  /** Runs that need a reset take turns. @internal */
  readonly turns: PQueue | null;
  /** The one whose run it last served, where runs take turns. */
  lastWorld: object | undefined;
  private hasListed = false;
  private readonly options: PoolOptions;
  private readonly leases = new Set<Lease>();
  private readonly idle = new Set<Lease>();
  private readonly openings = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(options: PoolOptions) {
    this.options = options;
    this.survey = options.survey;
    this.turns = options.config.reset ? new PQueue({ concurrency: 1 }) : null;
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

  listingOf({ listing }: McpSession): Listing {
    const { canCopy, outside, digest } = this.survey;
    const isCopied = canCopy && mayWrite(listing);
    return {
      ...listing,
      digest: `${listing.digest}${digest}${isCopied ? " in a copy" : ""}`,
      ...(outside && !this.options.config.reset && { outside }),
    };
  }

  private async connect(copy: Copy | null, signal: AbortSignal): Promise<McpSession> {
    const { platform, onListChanged } = this.options;
    const { McpSession } = await import("./session");
    signal.throwIfAborted();
    // What a run does to its own session is not news about the server.
    const isNews = (session: McpSession) =>
      [...this.leases].some((lease) => lease.session === session && ["hand", "listing"].includes(lease.use));
    const own: Partial<SessionOptions> = {
      platform: copy ? { ...platform, launch: copy.launch } : platform,
      onFrame: (frame) => this.hear(frame),
      onEnd: (problem) => this.lose(problem),
      onListChanged: (session) => isNews(session) && onListChanged?.(this.listingOf(session)),
    };
    return McpSession.open({ ...this.options, onListChanged: undefined, ...own }, signal);
  }

  private async start(use: Lease["use"], place: Place, first: readonly ResetStep[], signal: AbortSignal) {
    const { name: server, platform } = this.options;
    if (use !== "listing" && place !== "real" && (await surveyOf(this.options)).digest !== this.survey.digest)
      fail({ code: "server-changed", server });
    const copy = place === "real" ? null : place === "copy" ? await platform.copy() : place;
    try {
      await this.reset(first, { copy }, signal);
      const lease = { session: await this.connect(copy, signal), copy, use, isChanged: false, isKept: false };
      this.leases.add(lease);
      return lease;
    } catch (error) {
      if (place === "copy") await copy?.remove();
      throw error;
    }
  }

  /** `first` has commands that go before its start. */
  private async open(use: Lease["use"], place: Place, signal?: AbortSignal, first: ResetStep[] = []): Promise<Lease> {
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    const opening = this.start(use, place, first, stop);
    this.openings.add(opening);
    this.happen({ type: "start" });
    try {
      const lease = await opening.finally(() => this.openings.delete(opening));
      this.happen({ type: "ready" });
      return lease;
    } catch (error) {
      this.lose(stop.aborted ? undefined : toProblem(error));
      if (this.closing.signal.aborted) fail({ code: "server-stopped", server: this.options.name });
      throw error;
    }
  }

  async drop(lease: Lease): Promise<void> {
    this.idle.delete(lease);
    await lease.session.close();
    if (this.leases.has(lease) && lease.use !== "guest") await lease.copy?.remove();
    this.leases.delete(lease);
  }

  /** An idle session that `suits`, for a run or by hand. The others that were there for that use are of none. */
  private async reuse(isByHand: boolean, suits: (lease: Lease) => boolean): Promise<Lease | undefined> {
    const free = [...this.idle].filter(({ use, isKept }) => (use === "hand") === isByHand && !isKept);
    const spent = free.filter((lease) => lease.session.isClosed || !suits(lease));
    const found = free.findLast((lease) => !spent.includes(lease));
    if (found) this.idle.delete(found);
    // Its successor may need its port.
    await Promise.all(spent.map((lease) => this.drop(lease)));
    return found;
  }

  private async reset(steps: readonly ResetStep[], lease: Pick<Lease, "copy"> | Lease, signal: AbortSignal) {
    const { name: server, config, values, platform, timeoutSeconds } = this.options;
    const filled = withVariableValues(server, config, values);
    for (const written of steps) {
      const step = filled.reset![config.reset!.indexOf(written)]!;
      const said =
        "command" in step
          ? await runCommand((lease.copy ?? platform).launch, besideServer(filled, step), timeoutSeconds, signal)
          : "session" in lease
            ? await callTool(lease, step.tool, step.args, { signal }).then(({ ok, text }) => (ok ? null : text))
            : null;
      // Not its arguments, in which a password may be typed.
      const name = "tool" in written ? written.tool : written.command;
      if (said !== null) fail({ code: "reset-failed", server, step: name, detail: redactor(config, values)(said) });
    }
  }

  /** A session for a run, in which nothing has been changed. */
  async take(wanted: Place, resets: boolean, signal: AbortSignal): Promise<Lease> {
    const place = this.survey.canCopy ? wanted : "real";
    const steps = (resets && this.options.config.reset) || [];
    // A server may read its data only once, so it starts after the commands that open the list.
    const first = steps.slice(
      0,
      [...steps, { tool: "" }].findIndex((step) => "tool" in step),
    );
    const use = typeof place === "string" ? "run" : "guest";
    const suits = ({ isChanged, copy }: Lease) =>
      !isChanged && first.length === 0 && place === (copy ? "copy" : "real");
    const lease = (await this.reuse(false, suits)) ?? (await this.open(use, place, signal, first));
    lease.use = use;
    await this.reset(steps.slice(first.length), lease, signal).catch(async (error: unknown) => {
      await this.drop(lease);
      throw error;
    });
    return lease;
  }

  /** Takes back a session that was kept. */
  hold(lease: Lease): void {
    this.idle.delete(lease);
  }

  release(lease: Lease): void {
    if (this.leases.has(lease)) this.idle.add(lease);
    this.options.onRelease?.();
  }

  /** In the real folder, with whatever state earlier calls by hand have left. No run takes this session. */
  async byHand<T>(work: (lease: Lease) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const lease = (await this.reuse(true, () => true)) ?? (await this.open("hand", "real", signal));
    return work(lease).finally(() => this.release(lease));
  }

  /** A server that misses a file in a copy, and starts in the real folder, needs something outside the lab. */
  private async openToList(signal?: AbortSignal): Promise<Lease> {
    if (!this.survey.canCopy || !this.mayWrite) return this.open("listing", "real", signal);
    return this.open("listing", "copy", signal).catch(async (error: unknown) => {
      const problem = toProblem(error);
      if (this.hasListed || problem.code !== "server-exited" || !FILE_MISSING.test(problem.stderr)) throw error;
      const lease = await this.open("listing", "real", signal);
      this.survey = { ...this.survey, canCopy: false, outside: { reason: "no-start", what: "" } };
      return lease;
    });
  }

  /** What the next run would find. A copy may be out of date, and a session that went bad while idle gets a successor. */
  async list(signal?: AbortSignal): Promise<Listing> {
    const waiting = await this.reuse(false, ({ isChanged, copy }) => !isChanged && !copy);
    const lease = waiting ?? (await this.openToList(signal));
    const stop = () => void lease.session.close();
    lease.use = "listing";
    signal?.addEventListener("abort", stop);
    try {
      if (waiting) await lease.session.list();
      [this.mayWrite, this.hasListed] = [mayWrite(lease.session.listing), true];
      return this.listingOf(lease.session);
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
    await Promise.all([...this.idle].map((lease) => this.drop(lease)));
  }

  /** Resolves once no process and no copy is left. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([...this.openings, ...[...this.leases].map((lease) => this.drop(lease))]);
    await Promise.allSettled([...this.leases].map((lease) => this.drop(lease)));
  }
}

/** A server that is stopped in a call may be stuck in it, and would never answer the next: so its session ends too. */
export function callTool(lease: Lease, tool: string, args: JsonObject, watcher: CallWatcher): Promise<ToolResult> {
  const { session } = lease;
  lease.isChanged ||= !isReadOnly(session.listing, tool);
  return session.call(tool, args, watcher).finally(() => void (watcher.signal.aborted && session.close()));
}

/** Gives the pool of a server that the user has approved, or rejects. */
export type Servers = (name: string) => Promise<ServerPool>;
