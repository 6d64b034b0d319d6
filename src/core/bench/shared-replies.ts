// The model is asked nothing twice. A stored run is reused, and variants that send the same request share its reply,
// as one with repairs does with one that has none.
import { plainTask } from "../cases/task";
import type { ChatRequest, Target } from "../engines/engine";
import { isRecording, neutralRequest } from "../recordings/recording";
import { messagesOf, openingMessages } from "../run/conversation";
import { eventsOf, type Run } from "../run/events";
import { chatRequest, requestAt } from "../run/request";
import { stepsOf } from "../run/steps";
import { lossTest } from "../score/lost";
import type { Workers } from "./concurrency";
import { identityOf } from "./identity";
import { makeRun } from "./one-run";
import { variantForRun, type PlannedRun } from "./plan";
import type { BenchServices } from "./services";

const requestKey = (request: ChatRequest): string =>
  JSON.stringify(neutralRequest(request, { engine: null, model: null }));

function openingOf({ variant, target }: PlannedRun): string {
  const request = chatRequest(variant, target.model, openingMessages(variant, plainTask("")), "step");
  return JSON.stringify([identityOf(target), variant.message, neutralRequest(request, variant.settings)]);
}

/**
 * For each run that has any, all those that open with the same request, itself included. They are of one case and one
 * repeat.
 */
function runsWithSameRequest(runs: readonly PlannedRun[]): Map<PlannedRun, PlannedRun[]> {
  const openings = new Map(
    [...new Map(runs.map((planned) => [planned.variant, planned]))].map(([variant, planned]) => [
      variant,
      openingOf(planned),
    ]),
  );
  const all = [...openings.values()];
  const kinds = new Map([...openings].map(([variant, opening]) => [variant, all.indexOf(opening)]));
  const common = new Set(all.flatMap((opening, at) => (all.indexOf(opening) < at ? all.indexOf(opening) : [])));
  const groups = new Map<string, PlannedRun[]>();
  for (const planned of runs.filter(({ variant }) => common.has(kinds.get(variant)!))) {
    const group = `${kinds.get(planned.variant)} ${planned.repeat} ${planned.case.id}`;
    groups.set(group, [...(groups.get(group) ?? []), planned]);
  }
  return new Map([...groups.values()].flatMap((group) => group.map((planned) => [planned, group] as const)));
}

/** The target, except that what `source` asked in this run is not asked again. */
function reusingReplies(target: Target, source: PlannedRun, { events, exchanges }: Run): Target {
  // A recording costs nothing, and may hold another reply for each variant.
  if (isRecording(target.engine.label)) return target;
  const variant = variantForRun(source);
  const conversation = events.flatMap(messagesOf);
  const answered = stepsOf(events).flatMap((step) => {
    if (step.kind !== "model" || !step.replied) return [];
    const request = requestAt(variant, target.model, conversation, step);
    return { key: requestKey(request), turn: step.turn, ...step.replied };
  });
  const chat: Target["engine"]["chat"] = async (request, watcher) => {
    const wanted = requestKey(request);
    const found = answered.find(({ key }) => key === wanted);
    if (!found) return target.engine.chat(request, watcher);
    for (const exchange of exchanges) if (exchange.turn === found.turn) watcher.onExchange(exchange);
    return { ...found.reply, recorded: { ms: found.ms, sharedBy: variant.name, ...found.reply.recorded } };
  };
  return { ...target, engine: { ...target.engine, chat } };
}

/** Gives the function that gets one of the plan's runs, from the store or from the model. */
export function runGetter(
  plan: { runs: readonly PlannedRun[]; cutsFailures?: boolean },
  hasResult: (planned: PlannedRun) => boolean,
  workers: Workers,
  services: BenchServices,
): (planned: PlannedRun, signal: AbortSignal) => Promise<{ run: Run; isReused: boolean }> {
  const { store } = services;
  const alike = runsWithSameRequest(plan.runs.filter(({ perform }) => !perform));
  /** The runs that a later one may want, by key. */
  const begun = new Map<string, Promise<Run>>();

  return async (planned, signal) => {
    // Nothing tells when a program has changed, so its runs are never reused.
    if (planned.perform) return { run: await planned.perform(planned.case, signal), isReused: false };
    const isLost = plan.cutsFailures ? lossTest(planned.variant, planned.case) : undefined;
    const kept = await store?.runOf?.(planned);
    const ended = kept && eventsOf(kept.events, "ended")[0];
    if (kept && (ended?.reason !== "cut" || isLost?.(ended.start))) return { run: kept, isReused: true };
    // Identical variants share their whole runs, so that a key never stands for two.
    if (begun.has(planned.key)) return { run: await begun.get(planned.key)!, isReused: true };

    const source = alike.get(planned)?.find((other) => begun.has(other.key) || hasResult(other));
    async function makeAfterSource(): Promise<Run> {
      const shared = source && (await (begun.get(source.key) ?? store?.runOf?.(source)));
      const limited = workers.limited(planned.target);
      const target = shared ? reusingReplies(limited, source, shared) : limited;
      const isConcurrent = workers.isConcurrent || shared?.isConcurrent;
      return makeRun({ ...planned, target }, { ...services, signal, isLost, isConcurrent });
    }
    const running = makeAfterSource();
    if (alike.has(planned)) begun.set(planned.key, running);
    return { run: await running, isReused: false };
  };
}
