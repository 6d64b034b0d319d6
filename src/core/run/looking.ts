// What Établi itself does in a run's world, unseen by the model: entering it, and looking at what has changed there.
import { canonical, plain } from "../base/json";
import { fail } from "../base/problem";
import { valuesIn, type Look, type Seen } from "../checks/afterwards";
import { lastingChanges } from "../lab/server-listing";
import { caseName, type Tool } from "../lab/tools-file";
import { callableTools, type Variant } from "../lab/variant";
import { World } from "../mcp/world";
import { dispatcher, type Dispatch } from "../tools/dispatch";
import { faultsText } from "./fault-text";
import { callFindings } from "./findings/calls";
import type { Services } from "./loop-options";
import type { RunState } from "./run-state";

export const lookedAt = (variant: Variant, name: string): Tool =>
  callableTools(variant).find((tool) => caseName(tool) === name) ??
  fail({ code: "cannot-look", tool: name, variant: variant.name });

export async function look(variant: Variant, looks: readonly Look[], dispatch: Dispatch, signal: AbortSignal) {
  const seen: Seen[] = [];
  for (const { tool, args } of new Map(looks.map((each) => [canonical(each), each])).values()) {
    const result = await dispatch(lookedAt(variant, tool), args, { signal, isWhole: true });
    if (result.limit) fail({ code: "script-limit", tool, limit: result.limit, at: result.thrownAt });
    seen.push({ tool, args, result: { ...result, text: result.text || plain(valuesIn(result)[0] ?? "") } });
  }
  return seen;
}

/** In a world of its own, since nothing proves that these tools only read. */
export async function lookAfresh(variant: Variant, looks: readonly Look[], services: Services, signal: AbortSignal) {
  const world = new World(services.servers, callableTools(variant));
  try {
    await world.enter([], signal);
    return await look(variant, looks, dispatcher(variant.notes, services.sandbox, world), signal);
  } finally {
    await world.end();
  }
}

/** Before the model is asked anything, since such a call would fail whatever it did. */
async function approveLooks(run: RunState, looks: readonly Look[]): Promise<void> {
  const approved = new Set<Tool>();
  for (const { tool: name, args } of looks) {
    const tool = lookedAt(run.variant, name);
    const call = { id: "", name: tool.name, arguments: plain(args) };
    const faults = await callFindings(call, 0, [tool], run.options.validator);
    if (faults.length > 0) fail({ code: "look-invalid", tool: name, detail: faultsText(faults) });
    if (!tool.confirm || approved.has(tool)) continue;
    if ((await run.waitFor(run.options.beforeTool?.(tool, call))) !== "run") fail({ code: "look-refused", tool: name });
    approved.add(tool);
  }
}

export async function enterWorld(run: RunState): Promise<void> {
  const { options, variant, world } = run;
  const looks = options.looks?.flat() ?? [];
  await approveLooks(run, looks);
  // Where changes last, an earlier run may have done this one's work.
  if (looks.length > 0 && (options.looksBefore || lastingChanges(callableTools(variant)).length > 0))
    run.emit({
      type: "looked",
      when: "before",
      seen: await run.waitFor(lookAfresh(variant, looks, options, options.signal)),
    });
  const lasting = await run.waitFor(world.enter(options.made ?? [], options.signal));
  run.warn(...lasting.map((server) => ({ code: "not-repeated" as const, server })));
  run.followServers();
}

export async function lookAfterwards(run: RunState, turn: number): Promise<void> {
  const { looks: { [turn]: looks = [] } = [], signal } = run.options;
  if (looks.length === 0) return;
  run.emit({ type: "looked", when: "after", seen: await run.waitFor(look(run.variant, looks, run.dispatch, signal)) });
}
