// Which hand-ins are one learner's, and which of them counts.
import { fold, oneLine } from "../base/text";
import type { HandIn } from "../exchange/hand-in";
import type { Received } from "../exchange/received";

/** Letter case and spaces tell no two learners apart. */
export const nameKey = ({ name }: Received): string => oneLine(fold(name));

/** A hand-in of an earlier release has no time of its own. */
const timeOf = ({ time, notebook }: HandIn): number => Date.parse(time || (notebook.at(-1)?.time ?? "")) || 0;

/**
 * The latest hand-in of each learner, with the files that it replaces. Those of one name are one learner's, unless they
 * come from different browsers, or `isOneLearner` says otherwise. Without times, the last in the list is the latest.
 */
export function latestOfEach(all: readonly Received[], isOneLearner: (key: string) => boolean | undefined): Received[] {
  function isSame(a: Received, b: Received): boolean {
    if (!a.value || !b.value || nameKey(a) !== nameKey(b)) return false;
    return isOneLearner(nameKey(a)) ?? (!a.value.browser || !b.value.browser || a.value.browser === b.value.browser);
  }
  const learners: Received[][] = [];
  for (const each of all) {
    const own = learners.find((files) => files.every((other) => isSame(each, other)));
    if (own) own.push(each);
    else learners.push([each]);
  }
  return learners.map((files) => {
    const earlier = files.toSorted((a, b) => timeOf(a.value!) - timeOf(b.value!));
    const latest = earlier.pop()!;
    return earlier.length === 0 ? latest : { ...latest, replaces: earlier.map(({ file }) => file) };
  });
}
