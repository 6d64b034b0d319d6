// How many runs a bench makes at a time.
import PQueue from "p-queue";
import { toProblem } from "../base/problem";
import { askedIn } from "../cases/task";
import type { Target } from "../engines/engine";
import { isCrowded } from "../engines/server-error";
import { openingMessages, systemMessage } from "../run/conversation";
import { chatRequest } from "../run/request";
import { estimate, estimateTools } from "../run/tokens";
import type { PlannedRun } from "./plan";

export type Concurrency = number | "auto";

/** Few replies use all that they may, and a guess that is too low only costs a retry. */
const LIKELY_REPLY_TOKENS = 256;

/** What a run saves by going beside others, in tokens of prompt. Each slot first reads the variant's prompt for itself. */
const SAVED_BY_A_RUN = 15;

/** As many as the engine has slots for, as fit its context side by side, and as there are runs to repay. */
export async function autoConcurrency(runs: readonly PlannedRun[], signal: AbortSignal): Promise<number> {
  const variants = [...new Map(runs.map((planned) => [planned.variant, planned])).values()];
  if (variants.length === 0 || variants.some(({ target }) => (target.engine.slots ?? 1) <= 1)) return 1;
  const [longest] = [...new Set(runs.map((planned) => planned.case))]
    .map((each) => [each, askedIn(each).length] as const)
    .reduce((a, b) => (b[1] > a[1] ? b : a));
  const widths = variants.map(async ({ variant, target: { engine, model } }) => {
    const request = chatRequest(variant, model, openingMessages(variant, longest), "step");
    const tools = estimateTools(request.tools).tokens;
    const prompt = estimate(JSON.stringify(request.messages)).tokens + tools;
    const context = (await engine.contextSize(request, signal).catch(() => null)) ?? Infinity;
    const fitting = context / (prompt + Math.min(request.maxTokens, LIKELY_REPLY_TOKENS));
    const opening = estimate(systemMessage(variant) + variant.examples.map(({ content }) => content).join("")).tokens;
    const repaid = 1 + (SAVED_BY_A_RUN * runs.length) / variants.length / (opening + tools);
    return Math.floor(Math.min(engine.slots!, fitting, repaid));
  });
  return Math.max(1, Math.min(...(await Promise.all(widths))));
}

export function openWorkers(width: number, onNarrowed: (width: number) => void) {
  const queue = new PQueue({ concurrency: width });

  /** Only the request is sent again, so no tool runs twice. One that was alone and still overflowed has really failed. */
  function limited(target: Target): Target {
    const chat: Target["engine"]["chat"] = async (request, watcher) => {
      for (let among = width; ;) {
        try {
          return await queue.add(() => {
            among = queue.concurrency;
            return target.engine.chat(request, watcher);
          });
        } catch (error) {
          if (among === 1 || !isCrowded(toProblem(error))) throw error;
          if (among === queue.concurrency) onNarrowed((queue.concurrency = Math.ceil(among / 2)));
          watcher.onRetry({ waitMs: 0, problem: toProblem(error) });
        }
      }
    };
    return width === 1 ? target : { ...target, engine: { ...target.engine, chat } };
  }

  /** Gives the items that it did not come to. */
  async function workThrough<Item>(
    items: readonly Item[],
    work: (item: Item, signal: AbortSignal) => Promise<unknown>,
    until: { signal: AbortSignal; isOver: () => boolean },
  ): Promise<Item[]> {
    let next = 0;
    async function worker(_: unknown, index: number): Promise<void> {
      // One of its own, or many workers' listeners on one signal would look like a leak.
      const signal = AbortSignal.any([until.signal]);
      while (next < items.length && index < queue.concurrency && !signal.aborted && !until.isOver())
        await work(items[next++]!, signal);
    }
    await Promise.all(Array.from({ length: Math.min(width, items.length) }, worker));
    return items.slice(next);
  }

  let [running, each, last] = [0, 0, 0];
  function tick(change: number): number {
    const now = performance.now();
    if (running > 0) each += (now - last) / running;
    [running, last] = [running + change, now];
    return each;
  }

  /** Work that goes on side by side shares the time, so that the shares add up to what the user waited. */
  async function timed<Value>(work: () => Promise<Value>): Promise<[Value, waitedMs: number]> {
    const from = tick(1);
    return [await work(), tick(-1) - from];
  }

  return { isConcurrent: width > 1, limited, workThrough, timed };
}

export type Workers = ReturnType<typeof openWorkers>;
