// The score of a program with no model, which copies the answer of the most similar other case.
import { memo } from "../base/memo";
import { wordsOf } from "../base/text";
import { withoutCopies } from "../cases/copies";
import { expectedOf, hasLabels } from "../cases/expected-labels";
import { detailsOf } from "../cases/labels";
import type { Case } from "../cases/task";

/** BM25's usual constants: how soon a repeated word stops counting, and how much a long text is discounted. */
const [SATURATION, LENGTH_WEIGHT] = [1.2, 0.75];
/** Each case that is tried is compared with all the others, so a large lab is tried on an even sample. */
const [MOST_PAIRS, FEWEST_TRIED] = [1_000_000, 200];
const LONGEST_READ = 2000;

/** For each word, the texts that have it, and what it weighs in each. */
function indexOf(texts: readonly string[][]): Map<string, { places: number[]; weights: number[] }> {
  const index = new Map<string, { places: number[]; weights: number[] }>();
  for (const [place, words] of texts.entries())
    for (const word of words) {
      const { places, weights } = index.get(word) ?? index.set(word, { places: [], weights: [] }).get(word)!;
      if (places.at(-1) === place) weights[weights.length - 1]!++;
      else {
        places.push(place);
        weights.push(1);
      }
    }
  const meanLength = texts.reduce((sum, { length }) => sum + length, 0) / texts.length;
  for (const entry of index.values()) {
    const rarity = Math.log(1 + (texts.length - entry.places.length + 0.5) / (entry.places.length + 0.5));
    entry.weights = entry.weights.map((count, at) => {
      const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * texts[entry.places[at]!]!.length) / meanLength;
      return (rarity * count) / (count + SATURATION * length);
    });
  }
  return index;
}

/** Null for a task without labels. A case that shares no word with any other fails. */
export const lookupOf = memo((all: readonly Case[]): number | null => {
  if (!hasLabels(all)) return null;
  const cases = withoutCopies(all);
  const texts = cases.map((each) => wordsOf([each.input, ...detailsOf(each)].join(" ").slice(0, LONGEST_READ)));
  const index = indexOf(texts);
  const likeness = new Float64Array(cases.length);

  function nearestTo(own: number): Case | undefined {
    likeness.fill(0);
    for (const word of new Set(texts[own])) {
      const { places, weights } = index.get(word)!;
      for (let at = 0; at < places.length; at++) likeness[places[at]!]! += weights[at]!;
    }
    let [nearest, most] = [-1, 0];
    for (let place = 0; place < cases.length; place++)
      if (likeness[place]! > most && cases[place]!.askedHash !== cases[own]!.askedHash) {
        nearest = place;
        most = likeness[place]!;
      }
    return cases[nearest];
  }

  const tried = Math.min(cases.length, Math.max(FEWEST_TRIED, Math.floor(MOST_PAIRS / cases.length)));
  const passes = Array.from({ length: tried }, (_, nth) => Math.floor((nth * cases.length) / tried)).filter((own) => {
    const nearest = nearestTo(own);
    return nearest && expectedOf(nearest) === expectedOf(cases[own]!);
  });
  return passes.length / tried;
});
