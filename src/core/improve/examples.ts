// One balanced set of the user's own cases as examples, as large as fits.
import { wireMessage } from "../base/chat";
import { canonical, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import { groupsOf } from "../cases/copies";
import { expectedOf } from "../cases/expected-labels";
import { askedIn, hasNoCheck, onlyFirstCall, type Case } from "../cases/task";
import { wireTool } from "../engines/openai-wire";
import type { Job } from "../job/prepare";
import type { Variant } from "../lab/variant";
import { filledIn, openingMessages } from "../run/conversation";
import { chatRequest } from "../run/request";
import { countText, estimate } from "../run/tokens";
import type { Budget } from "./budget";
import { exampleFrom, pinnedTo, statedExample, withExamples } from "./example-messages";
import { inputFor } from "./held-out";
import { mayTakeWorking, SHORTEST_WORKING } from "./reply-steps";

/** For an engine that does not report its own. */
const ASSUMED_CONTEXT = 4096;
/** An estimate may be low, and a set that overflows fails every run. */
const ESTIMATE_MARGIN = 1.25;
const CHARACTERS_PER_TOKEN = 4;

export interface Example {
  case: Case;
  messages: Json[];
}

/** An example shows only the user's message, so the answer must not hang on anything else that differs between cases. */
export function canBeExamples(variant: Variant, cases: readonly Case[]): Case[] {
  const isHistoryShared =
    new Set(cases.map(({ history }) => (history.length > 0 ? canonical(history) : ""))).size === 1;
  const standsAlone = ({ history, vars }: Case) =>
    (isHistoryShared || history.length === 0) && filledIn(variant, vars).prompt === variant.prompt;
  const usable = cases.filter((each) => standsAlone(each) && (variant.schema !== null || !hasNoCheck(each)));
  return groupsOf(usable, inputFor(variant)).map(([first]) => first!);
}

/** One of each answer, then a second of each, and so on. A case that cannot be written gives its turn to its like. */
async function* inTurnByAnswer(cases: readonly Case[], write: (each: Case) => Promise<Json[] | null>) {
  for (let left = groupsOf(cases, expectedOf); left.length > 0; left = left.filter(({ length }) => length > 0))
    for (const queue of left)
      for (let each = queue.pop(); each; each = queue.pop()) {
        const messages = await write(each);
        if (!messages) continue;
        yield { case: each, messages };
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
async function roomForExamples(job: Job, variant: Variant): Promise<number> {
  const { cases, variants, services } = job;
  const { target } = variants[0]!;
  const request = chatRequest(variant, target.model, [], "step");
  const reported = await target.engine.contextSize(request, services.signal).catch(() => null);
  const context = Math.min(reported ?? request.contextSize ?? ASSUMED_CONTEXT, request.contextSize ?? Infinity);
  const [longest] = cases.map((each) => [each, askedIn(each).length] as const).reduce((a, b) => (b[1] > a[1] ? b : a));
  const sent = [openingMessages(variant, longest).map(wireMessage), longest.turns, variant.tools.map(wireTool)];
  const runsTools = variant.tools.length > 0 && !cases.every(onlyFirstCall);
  const toolResult = runsTools ? LIMITS.toolResultCharacters / CHARACTERS_PER_TOKEN : 0;
  return context - (await tokensIn(sent, job)) - toolResult - request.maxTokens;
}

export const showing = (variant: Variant, examples: readonly Example[]): Variant =>
  withExamples(
    variant,
    examples.flatMap(({ messages }) => messages),
  );

const REPLIES_SAMPLED = 3;

/** A model that works its answers out in free text would learn from bare ones to stop. */
async function showsWorking(budget: Budget, variant: Variant, cases: readonly Case[], keeps: number): Promise<boolean> {
  const sums = variant.schema || variant.tools.length > 0 ? [] : cases.filter(mayTakeWorking);
  const results = await budget.bench(variant, sums.slice(0, REPLIES_SAMPLED), { keeps });
  return results.some(({ reply }) => reply.length >= SHORTEST_WORKING);
}

/** The last of `cases` are taken first. What a case leaves open costs calls, of which `keeps` are left. Throws if there is none. */
export async function writeExamples(
  budget: Budget,
  variant: Variant,
  cases: readonly Case[],
  { seed, keeps }: { seed: number; keeps: number },
): Promise<Example[]> {
  const { job } = budget;
  const checked = new Set(cases.flatMap(({ expect }) => Object.keys(expect.fields ?? {})));
  const needsOwnWords = await showsWorking(budget, variant, cases, keeps);
  async function write(each: Case): Promise<Json[] | null> {
    const stated = !needsOwnWords && (await statedExample(variant, each, job.services.validator, checked));
    if (stated) return stated;
    const writer = budget.hasPassed(variant, each) ? variant : pinnedTo(variant, each);
    const [result] = await budget.bench(writer, [each], { keeps, ...(writer !== variant && { repeats: 1 }) });
    const run = result?.outcome === "pass" && (await budget.runOf(writer, each));
    return run ? exampleFrom(variant, each, run) : null;
  }

  let room = await roomForExamples(job, variant);
  const taken: Example[] = [];
  for await (const example of inTurnByAnswer(canBeExamples(variant, cases), write)) {
    room -= await tokensIn(example.messages, job);
    if (room < 0) break;
    taken.push(example);
  }
  if (taken.length === 0) fail({ code: room < 0 ? "no-room-for-examples" : "no-examples" });
  // In turn, the commonest answer would fill the end, which a model copies most.
  return shuffled(taken, `${seed} shown`, (example) => example.case.id);
}
