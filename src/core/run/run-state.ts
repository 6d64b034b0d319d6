// What a run keeps from one step to the next: its events, the conversation that they make, and its clock.
import type { Message } from "../base/chat";
import { LIMITS } from "../base/limits";
import { toProblem, type Problem } from "../base/problem";
import { lastingChanges } from "../lab/server-listing";
import { callableTools, type Variant } from "../lab/variant";
import { World } from "../mcp/world";
import { dispatcher, type Dispatch } from "../tools/dispatch";
import { messagesOf } from "./conversation";
import type { Ending, Happening, Run, Streamed } from "./events";
import type { LoopOptions } from "./loop-options";
import { skillCosts } from "./tokens";

export class RunState {
  /** Its variant has the tools that are offered now. */
  options: LoopOptions;
  readonly record: Run = { events: [], exchanges: [] };
  readonly messages: Message[] = [];
  readonly earlierCalls = new Set<string>();
  readonly dispatch: Dispatch;
  readonly limitMinutes: number;
  modelCalls = 0;
  modelMs = 0;
  /** What has come of the reply that is being streamed. */
  unfinished?: Streamed;
  cut?: Ending;
  readonly world: World;
  /** As the run began. */
  readonly variant: Variant;
  private readonly warned = new Set<string>();
  private began = performance.now();

  constructor(options: LoopOptions) {
    const { variant, states, made = [] } = options;
    this.options = options;
    this.limitMinutes = options.limitMinutes ?? LIMITS.runMinutes;
    this.variant = variant;
    this.world = options.world ?? new World(options.servers, callableTools(variant));
    this.dispatch = dispatcher(variant.notes, options.sandbox, this.world, states?.at(-1));
    this.emit({
      type: "started",
      messages: [...options.messages],
      ...(states && { states }),
      ...(made.length > 0 && { made }),
    });
    const skills = skillCosts(variant.tools);
    if (skills) this.emit({ type: "skills-offered", ...skills });
  }

  now(): number {
    return Math.round(performance.now() - this.began);
  }

  advanceClock(ms: number): void {
    this.began -= ms;
  }

  /** Time spent waiting for the user, or for a turn on the engine, is not the run's. */
  async waitFor<T>(hook: T | Promise<T>): Promise<T> {
    const from = performance.now();
    return Promise.resolve(hook).finally(() => (this.began += performance.now() - from));
  }

  emit(happening: Happening): void {
    const event = { ...happening, at: this.now(), time: Date.now() };
    this.record.events.push(event);
    this.messages.push(...messagesOf(event));
    this.options.onEvent?.(event);
  }

  warn(...problems: Problem[]): void {
    for (const problem of problems) {
      if (!this.warned.has(JSON.stringify(problem))) this.emit({ type: "warned", problem });
      this.warned.add(JSON.stringify(problem));
    }
  }

  startTurn(text: string): void {
    // The user may well ask for the same thing again.
    this.earlierCalls.clear();
    this.emit({ type: "user-said", text });
  }

  endingOf(error: unknown): Ending {
    if (this.options.signal.aborted) return { reason: "stopped" };
    if (this.cut) return this.cut;
    const problem = toProblem(error);
    if (problem.code !== "context-overflow") return { reason: "error", problem };
    return { reason: "context-overflow", finding: { code: "context-overflow", detail: problem.detail } };
  }

  /** Offers the tools that the servers have now. */
  followServers(): void {
    const tools = this.world.offered(this.variant);
    const before = this.options.variant.tools;
    if (tools.length === before.length && tools.every(({ name }, index) => name === before[index]!.name)) return;
    this.options = { ...this.options, variant: { ...this.variant, tools } };
    this.emit({ type: "tools-changed", tools });
    this.warn(...lastingChanges(lastingChanges(before).length > 0 ? [] : tools));
  }

  async end(ending: Ending): Promise<Run> {
    if (this.options.world) this.world.leave();
    else await this.world.end();
    this.emit({ type: "ended", ...ending, ...(this.unfinished && { unfinished: this.unfinished }) });
    return this.record;
  }
}
