// Runs an ablation. Units are removed in groups, and only a group that changes some case is split.
import type { Problem } from "../base/problem";
import type { Case } from "../cases/task";
import type { Job } from "../job/prepare";
import { runVariant } from "../job/run-variant";
import type { Result } from "../score/score";
import { drawOrder } from "../score/stopping";
import { changedCases, effectsOf, groupKey, halvesOf, hasTooManyErrors, isIdle, type UnitEffect } from "./ablation";
import { unitsOf, without, type Unit } from "./units";

export interface AblationOptions {
  isChosen: (unit: Unit, index: number) => boolean;
  cases: readonly Case[];
  /** Removes no group, and cuts no reply. */
  oneByOne?: boolean;
  /** Comes before anything is removed. */
  onWhole?: (results: readonly Result[]) => void;
}

/** A group that matters mostly shows it at once, so its first cases go one at a time. */
const FIRST_LOOKS = 6;

/** A recording has no answer for any of the other variants either. */
const stopsAt = ({ code }: Problem): boolean => code === "no-recording";

export async function ablate(
  job: Job,
  options: AblationOptions,
): Promise<{ whole: Result[]; effects: UnitEffect[]; problem: Problem | null }> {
  const { cases, oneByOne } = options;
  const { variant, target } = job.variants[0]!;
  const all = unitsOf(variant);
  const chosen = all.filter(options.isChosen);
  const runs = cases.length * job.repeats;
  const found = new Map<string, Result[]>();
  let problem: Problem | null = null;
  let error: Problem | undefined;
  const isOver = () => problem !== null || job.services.signal.aborted;

  async function benchWithout(removed: readonly Unit[], some: readonly Case[]): Promise<Result[]> {
    const cutsFailures = removed.length > 0 && !oneByOne;
    const end = await runVariant(job, { variant: without(variant, removed), target }, some, { stopsAt, cutsFailures });
    const results = [...(found.get(groupKey(removed)) ?? []), ...end.results];
    found.set(groupKey(removed), results);
    problem ??= end.problem;
    error ??= results.find((result) => result.error)?.error;
    return results;
  }

  const whole = await benchWithout([], cases);
  if (!isOver()) options.onWhole?.(whole);

  /** Goes on until some case changes. The cases that a larger group changed are the likeliest to. */
  async function tryGroup(group: readonly Unit[], suspects: readonly string[]): Promise<Result[]> {
    const isSuspect = ({ id }: Case) => Number(suspects.includes(id));
    const order = drawOrder(cases).toSorted((a, b) => isSuspect(b) - isSuspect(a));
    let results: Result[] = [];
    for (let from = 0, to = 1; from < order.length; [from, to] = [to, to < FIRST_LOOKS ? to + 1 : to * 2]) {
      results = await benchWithout(group, order.slice(from, to));
      if (isOver() || hasTooManyErrors(results, runs) || changedCases(whole, results).length > 0) break;
    }
    return results;
  }

  async function search(units: readonly Unit[], suspects: readonly string[]): Promise<void> {
    for (const half of halvesOf(units)) {
      const wanted = half.filter((unit) => chosen.includes(unit));
      if (isOver() || wanted.length === 0) continue;
      if (half.length === 1) await benchWithout(half, cases);
      else {
        const results = oneByOne || wanted.length < half.length ? [] : await tryGroup(half, suspects);
        if (!isIdle(whole, results, runs)) await search(half, [...suspects, ...changedCases(whole, results)]);
      }
    }
  }

  await search(all, []);
  const effects = effectsOf(all, chosen, whole, (removed) => found.get(groupKey(removed)) ?? [], runs);
  return { whole, effects, problem: problem ?? error ?? null };
}
