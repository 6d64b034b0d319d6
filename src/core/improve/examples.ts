// Tuning with no proposer: the variant is shown one balanced set of the user's own cases, as large as fits.
import { wireMessage } from "../base/chat";
import { canonical, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import type { BenchEvent } from "../bench/services";
import { askedIn, onlyFirstCall, turnsOf, type Case } from "../cases/task";
import { wireTool } from "../engines/openai-wire";
import { runsOf, type Job } from "../job/prepare";
import type { Variant } from "../lab/variant";
import { seenCases } from "../run/conversation";
import { filledIn, openingMessages } from "../run/conversation";
import { eventsOf, type Run } from "../run/events";
import { chatRequest } from "../run/request";
import { countText, estimate } from "../run/tokens";
import type { Result } from "../score/score";
import { exampleFrom, pinnedTo, statedExample, withExamples } from "./example-messages";
import { benchOf, inputOf, splitCases, withHeldOut, type Progress, type Tuning, type TuningOptions } from "./tuning";

export const DEFAULT_BUDGET = 200;
/** For an engine that does not report its own. */
const ASSUMED_CONTEXT = 4096;
/** An estimate may be low, and a set that overflows fails every run. */
const ESTIMATE_MARGIN = 1.25;
const CHARACTERS_PER_TOKEN = 4;

export interface ExamplesOptions extends TuningOptions {
  budget: number;
}

function mostCalls({ tools, settings }: Variant, each: Case): number {
  if (onlyFirstCall(each)) return 1;
  // After its tools, a constrained variant is asked once more.
  const perTurn = (tools.length > 0 ? settings.maxSteps + 1 : 1) + settings.repairs;
  return turnsOf(each).reduce((sum, { expect }) => sum + perTurn + Number(expect.rubric !== undefined), 0);
}

/** Settled before any call. Scoring before, writing examples and scoring after each get a `share` of the budget. */
export function planExamples(
  variant: Variant,
  cases: readonly Case[],
  { seed, budget, repeats }: Pick<ExamplesOptions & Job, "seed" | "budget" | "repeats">,
) {
  const already = seenCases(variant, cases);
  const fresh = cases.filter(({ id }) => !already.has(id));
  const split = splitCases(fresh, seed);
  const least = 3 * repeats * fresh.reduce((most, each) => Math.max(most, mostCalls(variant, each)), 1);
  if (budget < least) fail({ code: "budget-too-small", least });
  const share = Math.floor(budget / 3);
  const inOrder = (some: readonly Case[]) => shuffled(some, `${seed} order`, ({ id }) => id);

  // An example shows only the user's message, so the answer must not hang on anything else that differs between cases.
  const isHistoryShared = new Set(fresh.map(({ history }) => canonical(history))).size === 1;
  const standsAlone = ({ history, vars }: Case) =>
    (isHistoryShared || history.length === 0) && filledIn(variant, vars).prompt === variant.prompt;
  const seen = inOrder([...new Map(split.seen.filter(standsAlone).map((each) => [inputOf(each), each])).values()]);
  if (seen.length === 0) fail({ code: "no-examples" });
  const heldOut = inOrder(split.heldOut).slice(0, Math.floor(share / repeats));
  return { seen, heldOut, share, runs: 2 * heldOut.length * repeats + Math.min(seen.length, share) };
}

/** One of each answer, then a second of each, and so on. A case that cannot be written gives its turn to its like. */
async function* inTurnByAnswer(cases: readonly Case[], write: (each: Case) => Promise<Json[] | null>) {
  const queues = new Map<string, Case[]>();
  for (const each of cases) {
    const { tool, calls, fields, equals, oneOf, number } = each.expect;
    const answer = canonical({ tool, calls: calls?.map((call) => call.tool), fields, equals, oneOf, number });
    (queues.get(answer) ?? queues.set(answer, []).get(answer)!).push(each);
  }
  for (let left = [...queues.values()]; left.length > 0; left = left.filter(({ length }) => length > 0))
    for (const queue of left)
      for (let each = queue.pop(); each; each = queue.pop()) {
        const messages = await write(each);
        if (!messages) continue;
        yield { id: each.id, messages };
        break;
      }
}

/** Counted as JSON, whose keys and quotes stand in for the markers of a chat template. */
async function tokensIn(value: unknown, { variants, services: { signal } }: Job): Promise<number> {
  const text = JSON.stringify(value);
  const { tokens, isExact } = await countText(variants[0]!.target, text, signal).catch(() => estimate(text));
  signal.throwIfAborted();
  return isExact ? tokens : tokens * ESTIMATE_MARGIN;
}

/** The tokens that the context has left beside the longest case, a tool's result and the reply. */
async function roomForExamples(job: Job): Promise<number> {
  const { cases, variants, services } = job;
  const { variant, target } = variants[0]!;
  const request = chatRequest(variant, target.model, [], "step");
  const reported = await target.engine.contextSize(request, services.signal).catch(() => null);
  const context = Math.min(reported ?? request.contextSize ?? ASSUMED_CONTEXT, request.contextSize ?? Infinity);
  const [longest] = cases.map((each) => [each, askedIn(each).length] as const).reduce((a, b) => (b[1] > a[1] ? b : a));
  const sent = [openingMessages(variant, longest).map(wireMessage), longest.turns, variant.tools.map(wireTool)];
  const runsTools = variant.tools.length > 0 && !cases.every(onlyFirstCall);
  const toolResult = runsTools ? LIMITS.toolResultCharacters / CHARACTERS_PER_TOKEN : 0;
  return context - (await tokensIn(sent, job)) - toolResult - request.maxTokens;
}

/** Throws only if it cannot be planned. */
export async function tuneByExamples(given: Job, { seed, budget, onChange }: ExamplesOptions): Promise<Tuning> {
  const { validator, store } = given.services;
  const { variant: original, target } = given.variants[0]!;
  const plan = planExamples(original, given.cases, { seed, budget, repeats: given.repeats });
  const made = { examples: [] as string[], calls: 0 };
  const runs = new Map<string, Run>();
  function onEvent(event: BenchEvent) {
    if ("run" in event && event.type !== "awaiting-judge" && !event.isReused)
      made.calls += eventsOf(event.run.events, "asked").length;
    if (event.type === "finished") runs.set(event.planned.key, event.run);
    return given.services.onEvent?.(event);
  }
  const job = { ...given, services: { ...given.services, onEvent } };
  const options = { seed, onChange: (now: Tuning) => onChange?.({ ...now, search: { ...made } }) };

  /** A bench that begins a case only if the calls that it could make at worst are still there. */
  const benchWithin = (allowed: number, repeats: number) => async (variant: Variant, cases: readonly Case[]) => {
    const results: Result[] = [];
    for (let left = cases; ;) {
      let worst = 0;
      const batch = left.filter((each) => (worst += repeats * mostCalls(variant, each)) <= allowed);
      if (batch.length === 0) return results;
      const callsBefore = made.calls;
      const scored = await benchOf({ ...job, repeats })(variant, batch);
      // Stored runs are charged too, so that the same options choose the same examples a second time.
      const taken = scored.reduce((sum, { steps, repairs, judge }) => sum + steps + repairs + (judge ? 1 : 0), 0);
      allowed -= Math.max(taken, made.calls - callsBefore);
      results.push(...scored);
      left = left.slice(batch.length);
    }
  };

  const benchPinned = benchWithin(plan.share, 1);
  async function write(each: Case): Promise<Json[] | null> {
    const stated = await statedExample(original, each, validator);
    if (stated) return stated;
    const variant = pinnedTo(original, each);
    const [result] = await benchPinned(variant, [each]);
    if (result?.outcome !== "pass") return null;
    const planned = runsOf(job, { variant, target }, [each])[0]!;
    const run = runs.get(planned.key) ?? (await store?.runOf?.(planned));
    return run ? exampleFrom(original, each, run) : null;
  }

  async function improve({ note }: Progress): Promise<void> {
    let room = await roomForExamples(job);
    const taken: { id: string; messages: Json[] }[] = [];
    for await (const example of inTurnByAnswer(plan.seen, write)) {
      room -= await tokensIn(example.messages, job);
      if (room < 0) break;
      taken.push(example);
    }
    if (taken.length === 0) fail({ code: room < 0 ? "no-room-for-examples" : "no-examples" });
    // In turn, the commonest answer would fill the end, which a model copies most.
    const shown = shuffled(taken, `${seed} shown`, ({ id }) => id);
    made.examples = shown.map(({ id }) => id);
    const messages = shown.flatMap((example) => example.messages);
    note({ tuned: withExamples(original, messages) });
  }

  const benchHeldOut = (variant: Variant, cases: readonly Case[]) =>
    benchWithin(variant === original ? plan.share : budget - made.calls, job.repeats)(variant, cases);
  return { ...(await withHeldOut(job, options, plan, benchHeldOut, improve)), search: made };
}
