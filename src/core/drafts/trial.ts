// A check, tried on the replies that the user has read.
import { asList, plain } from "../base/json";
import type { Case } from "../cases/task";
import { evaluateChecks } from "../checks/expect";
import { expectOf, type NewCheck } from "../edits/edit-checks";
import type { ReadReply } from "../reading/read-replies";
import { byTurn, type RunEvent } from "../run/events";
import { checkServicesFor, type Scorers } from "../score/check-services";
import { observe } from "../score/observe";

export interface Tried {
  fails: boolean;
  /** The texts, patterns or numbers that failed it, its count of words, or the judge's reason. */
  found: string[];
}

export interface Trial {
  /** How many replies have the fault, and how many of those the check fails. */
  faulty: number;
  caught: number;
  others: number;
  alsoFails: number;
  /** Where it differs from the user, with the faults that it misses first. */
  differences: (Tried & { reply: ReadReply })[];
}

/** The lab's checks apply to the first turn of a conversation. */
export const checkedText = ({ stored: { result } }: ReadReply): string => result.earlier?.[0] ?? result.reply;

/** A case's own check replaces the lab's check of that name, so a new one would never see its replies. */
export const hasOwnCheck = ({ case: { expect, shared, disabled = [] } }: ReadReply, { key }: NewCheck): boolean =>
  (key in expect && !shared?.includes(key)) || disabled.includes(key);

export async function tryOnRun(
  check: NewCheck,
  each: Case,
  run: readonly RunEvent[],
  scorers: Scorers,
): Promise<Tried> {
  const [events = []] = byTurn(run);
  const observed = observe(events);
  const services = checkServicesFor(each, [observed.text], observed, {}, scorers, [{ events }]);
  const { pass, actual, reason } = (await evaluateChecks(expectOf(check), observed, each, services))[0]!;
  const found = reason ?? (typeof actual === "number" ? actual : asList(actual));
  return { fails: !pass, found: [found].flat().map(plain) };
}

export function trialOf(fault: string, tried: Trial["differences"]): Trial {
  const faulty = tried.filter(({ reply }) => reply.faults.includes(fault));
  const missed = faulty.filter(({ fails }) => !fails);
  const alsoFailed = tried.filter(({ reply, fails }) => fails && !reply.faults.includes(fault));
  return {
    faulty: faulty.length,
    caught: faulty.length - missed.length,
    others: tried.length - faulty.length,
    alsoFails: alsoFailed.length,
    differences: [...missed, ...alsoFailed],
  };
}
