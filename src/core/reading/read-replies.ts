// The replies that the user has read, on which a check can be tried.
import type { StoredResult } from "../bench/results";
import { groupsOf } from "../cases/copies";
import { isSameSaid, saidIn } from "../cases/marks";
import type { Case } from "../cases/task";
import type { Faults } from "../marks/marks-file";
import { namedFaults, type Opinions } from "../marks/opinions";
import type { Standing } from "../report/standings";
import { markKey, repliesTo } from "./queue";

export interface ReadReply extends Faults {
  case: Case;
  stored: StoredResult;
}

/** A reply that several variants or copies of a case have is there once. */
export function readReplies(standings: readonly Standing[], cases: readonly Case[], opinions: Opinions): ReadReply[] {
  const { preferences, faults } = opinions;
  const read = cases
    .filter(({ askedHash, marks }) => marks ?? (preferences.has(askedHash) || faults.has(askedHash)))
    .flatMap((each) => {
      const compared = (preferences.get(each.askedHash) ?? []).flatMap(({ replies }) => replies);
      return repliesTo(each, standings).flatMap(({ stored }) => {
        const named = namedFaults(opinions, each.askedHash, stored.result);
        const isRead = [...compared, ...(each.marks ?? [])].some((said) => isSameSaid(said, stored.result));
        return isRead || named.faults.length > 0
          ? { case: each, stored, faults: named.faults, passages: named.passages }
          : [];
      });
    });
  return groupsOf(read, (each) => each.case.askedHash + markKey(saidIn(each.stored.result))).map(([first]) => first!);
}
