// Turning a fault into a check: the offers, their trials on the replies already read, and accepting one.
import { jsonText } from "../../../core/base/json";
import { judgeAsker } from "../../../core/bench/judging";
import type { BenchEvent } from "../../../core/bench/services";
import { offersFor } from "../../../core/drafts/offers";
import { hasOwnCheck, trialOf, tryOnRun, type Trial, type Tried } from "../../../core/drafts/trial";
import { mergedValue, sharedChecks, withSharedCheck, type NewCheck } from "../../../core/edits/edit-checks";
import type { Host } from "../../../core/job/host";
import { findTarget } from "../../../core/job/prepare";
import { judgeWish } from "../../../core/job/targets";
import type { ReadReply } from "../../../core/reading/read-replies";
import type { RunEvent } from "../../../core/run/events";
import type { Scorers } from "../../../core/score/check-services";
import { nextTask, unlessAborted } from "../pacing";
import { comparedModels } from "../preferences";
import { currentWords } from "../words";
import type { SessionHost } from "./host";
import type { SessionJob } from "./job";
import type { SessionLab } from "./lab";
import type { Log } from "./log";
import type { SessionResults } from "./results";

interface Parts {
  lab: SessionLab;
  host: SessionHost;
  results: SessionResults;
  job: SessionJob;
  log: Log;
  startBench: () => Promise<void>;
}

/** It stays the same when the reply is marked or scored again. */
export const replyKey = ({ stored }: ReadReply): string => `${stored.runKey} ${stored.finished}`;

export function openOffers({ lab, host: { hostFor }, results, job, log, startBench }: Parts) {
  /** The offers are made again at each choice of the user, and only the new replies then cost anything. */
  const known = new Map<string, { events: RunEvent[]; byCheck: Map<string, Tried> }>();

  async function tryOn(reply: ReadReply, check: NewCheck, scorers: Scorers): Promise<Tried | undefined> {
    const [key, checkKey] = [replyKey(reply), jsonText(check)];
    const run = known.get(key) ?? (await results.loadRun(reply.stored.runKey));
    if (!run) return undefined;
    const { events, byCheck } = known.get(key) ?? { events: run.events, byCheck: new Map<string, Tried>() };
    known.set(key, { events, byCheck });
    const tried = byCheck.get(checkKey) ?? (await tryOnRun(check, reply.case, events, scorers));
    // A verdict is its judge's, and is stored under that judge.
    if (check.key !== "rubric") byCheck.set(checkKey, tried);
    return tried;
  }

  async function trial(
    check: NewCheck,
    fault: string,
    replies: readonly ReadReply[],
    scorers: Scorers,
    onProgress?: (soFar: Trial) => void,
  ): Promise<Trial> {
    const all: Trial["differences"] = [];
    await nextTask();
    // The faulty ones first, since they tell soonest whether a judge is worth waiting for.
    for (const reply of replies.toSorted(
      (a, b) => Number(b.faults.includes(fault)) - Number(a.faults.includes(fault)),
    )) {
      scorers.signal.throwIfAborted();
      const tried = hasOwnCheck(reply, check) ? { fails: false, found: [] } : await tryOn(reply, check, scorers);
      if (tried) all.push({ ...tried, reply });
      onProgress?.(trialOf(fault, all));
    }
    return trialOf(fault, all);
  }

  /** It waits for a job that is running, whose timings and replies it would disturb. */
  async function judgeOn(host: Host): Promise<Scorers["askJudge"]> {
    await unlessAborted(job.ended(), host.signal);
    const { judge, language } = lab.view().manifest ?? {};
    const target = { ...(await findTarget(host, judgeWish(judge, comparedModels()))), language };
    const onEvent = (event: BenchEvent) => (event.type === "judged" && !event.isReused ? log.add(event) : undefined);
    return judgeAsker(target, { ...host, store: { ...results.stored, keep: results.keep }, onEvent });
  }

  return {
    /** Those in code, the best first. */
    find(fault: string, replies: readonly ReadReply[], signal?: AbortSignal) {
      const scorers = { ...hostFor(), ...(signal && { signal }) };
      return offersFor(fault, replies, sharedChecks(lab.now()), (check) => trial(check, fault, replies, scorers));
    },
    /** Rejects once `stopping` aborts. A criterion is asked as the lab will have it, so that a bench finds its verdicts. */
    async try(
      check: NewCheck,
      fault: string,
      replies: readonly ReadReply[],
      stopping = new AbortController(),
      onProgress?: (soFar: Trial) => void,
    ): Promise<Trial> {
      const host = hostFor(stopping);
      if (check.key !== "rubric") return trial(check, fault, replies, host);
      const whole = { ...check, value: mergedValue(sharedChecks(lab.now()), check) };
      const scorers = { ...host, askJudge: await judgeOn(host) };
      return trial(whole, fault, replies, scorers, onProgress).finally(results.flush);
    },
    /** Gives false if the edit is refused. */
    accept(check: NewCheck, fault: string): boolean {
      const label = currentWords().offers.added(fault);
      if (!lab.edit((files) => withSharedCheck(files, check), { label })) return false;
      // The replies that were not read have yet to be judged.
      const isBenchDue = check.key === "rubric" && !job.getState().progress;
      void results.rescore().then(() => (isBenchDue ? startBench() : undefined));
      return true;
    },
  };
}
