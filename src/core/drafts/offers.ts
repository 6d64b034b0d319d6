// From a fault that the user named to the checks in code that could stand for it, the likeliest first.
import { asText, own } from "../base/json";
import { memo } from "../base/memo";
import { wordCount } from "../base/text-match";
import type { Expect } from "../checks/expect";
import { hasCheck, type NewCheck } from "../edits/edit-checks";
import type { ReadReply } from "../reading/read-replies";
import { isStopWord, PATTERNS, patternText, SIGNS } from "./fault-signs";
import { checkedText, type Trial } from "./trial";

export interface Offer {
  check: NewCheck;
  trial: Trial;
  /** The evidence for it is more than chance would give. */
  isLikely: boolean;
  /** The lab has it already. */
  isPresent: boolean;
}

/**
 * The log of the odds that a check is the one meant, before its trial. Among hundreds of words, one always fits a
 * few replies by accident, so a word that nothing points at has the most to prove.
 */
const ODDS = { named: 5, pointedAt: 4, quoted: 1, usual: -4, anyWord: -7 };
type Candidate = NewCheck & { odds: number };

/**
 * What a trial adds to those odds. A faulty reply that is caught says more, the fewer replies the check fails. One that
 * is missed counts against it. Failing others costs little, since the user does not name a fault every time.
 */
function evidence({ faulty, caught, others, alsoFails }: Omit<Trial, "differences">): number {
  const SLIP = 0.1;
  const rarity = (faulty + others) / Math.max(1, caught + alsoFails);
  return caught * Math.log((1 - SLIP) * rarity + SLIP) + (faulty - caught) * Math.log(SLIP);
}

const LIMITS = [5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 750, 1000, 1500, 2000];
const MOST_OFFERS = 4;
const LONGEST_PASSAGE = 6;
const WORD = /[\p{L}\p{N}]+(?:['’-]\p{L}+)*/gu;
const CLAUSE = /[\p{L}\p{N}'’ -]+/gu;

/** Of one to three words, in small letters, with no stop word at either end. */
const phrasesIn = (text: string): string[] =>
  (text.toLowerCase().match(CLAUSE) ?? [])
    .map((clause) => clause.match(WORD) ?? [])
    .flatMap((words) => words.flatMap((_, at) => [1, 2, 3].map((length) => words.slice(at, at + length))))
    .filter((words) => [words[0]!, words.at(-1)!].every((word) => !isStopWord(word) && /\p{L}/u.test(word)))
    .map((words) => words.join(" "));

const outline = (text: string) => ({
  length: wordCount(text),
  phrases: new Set(phrasesIn(text)),
  opening: /^\p{L}{2,}/u.exec(text.trim())?.[0] ?? "",
});
type Outline = ReturnType<typeof outline>;
const outlineOf = memo((_: ReadReply["stored"], text: string) => outline(text));

function candidatesFor(fault: string, replies: readonly ReadReply[], shared: Expect): Candidate[] {
  const outlines = (hasFault: boolean) =>
    replies
      .filter(({ faults }) => faults.includes(fault) === hasFault)
      .map((reply) => outlineOf(reply.stored, checkedText(reply)));
  const [faulty, others] = [outlines(true), outlines(false)];
  const quoted = fault.match(/(?<=["“«])[^"“”«»]+(?=["”»])|\[[^\]]+\]/g) ?? [];
  const passages = [...replies.map((reply) => asText(own(reply.passages, fault))), ...quoted]
    .map((text) => text.trim())
    .filter(Boolean);
  const isLack = SIGNS.lack.test(fault);
  // The "price" of "invents a price" names a kind of check, and not a word to forbid.
  const named = new Set(phrasesIn(fault).filter((phrase) => isLack || !SIGNS.number.test(phrase)));
  const pointedAt = new Set(passages.flatMap(phrasesIn));

  /** A quick guess, which only chooses what is worth a real trial. Of equals, the last wins. */
  function best<Value>(values: Value[], fails: (value: Value, of: Outline) => boolean, odds: (of: Value) => number) {
    const weighed = values.map((value) => {
      const [caught = 0, alsoFails = 0] = [faulty, others].map(
        (all) => all.filter((each) => fails(value, each)).length,
      );
      const weight = evidence({ faulty: faulty.length, caught, others: others.length, alsoFails });
      return { value, odds: odds(value), weight: caught > 0 ? weight + odds(value) : -Infinity };
    });
    return weighed.toSorted((a, b) => a.weight - b.weight).slice(-1);
  }
  const oddsOf = (isNamed: boolean, isPointedAt = false) =>
    isNamed || isPointedAt ? Number(isNamed) * ODDS.named + Number(isPointedAt) * ODDS.pointedAt : ODDS.usual;
  const wordOdds = (phrase: string) =>
    named.has(phrase) ? ODDS.quoted : pointedAt.has(phrase) ? ODDS.usual : ODDS.anyWord;
  /** The shorter is likelier to come back. */
  const phrasesOf = (all: Outline[]) =>
    [...new Set(all.flatMap(({ phrases }) => [...phrases]))].toSorted((a, b) => b.length - a.length);

  const limits = best(
    LIMITS.map((limit) => Math.min(limit, shared.maxWords ?? limit)),
    (limit, { length }) => length > limit,
    () => oddsOf(SIGNS.length.test(fault)),
  );
  const numbers = oddsOf(!isLack && SIGNS.number.test(fault), /\d/.test(passages.join("")));
  const patterns = Object.values(PATTERNS).map(({ finds, sign }) => ({
    value: patternText(finds),
    odds: oddsOf(!isLack && sign.test(fault), finds.test(passages.join("\n"))),
  }));
  const short = [...new Set(passages)]
    .filter((text) => wordCount(text) <= LONGEST_PASSAGE)
    .filter((text) => !text.toLowerCase().split(/\s+/).every(isStopWord));
  const forbidden = best(
    phrasesOf(faulty),
    (phrase, { phrases }) => phrases.has(phrase),
    (phrase) => (isLack ? ODDS.anyWord : wordOdds(phrase)),
  ).filter(({ value }) => short.join().toLowerCase() !== value);
  const required = best(
    phrasesOf(others),
    (phrase, { phrases }) => !phrases.has(phrase),
    (phrase) => (isLack ? Math.max(wordOdds(phrase), ODDS.usual) : ODDS.anyWord),
  );
  const openings = [...new Set(others.map(({ opening }) => opening))].filter((word) => {
    const opens = ({ opening }: Outline) => opening === word;
    return word !== "" && others.filter(opens).length > 1 && !faulty.some(opens);
  });
  const opening = { value: `^(${openings.join("|")})(?!\\p{L})`, odds: oddsOf(SIGNS.opening.test(fault)) };
  // A list of passages fits the replies that it was taken from, whatever it is worth on others.
  const passed = { value: short, odds: ODDS.quoted - 2 * (short.length - 1) };

  const byKey: [NewCheck["key"], Omit<Candidate, "key">[]][] = [
    ["maxWords", limits],
    ["noNewNumbers", [{ value: true, odds: numbers }]],
    ["matchesNone", patterns],
    ["matches", openings.length > 0 && (shared.matches ?? opening.value) === opening.value ? [opening] : []],
    ["excludes", [...(short.length > 0 ? [passed] : []), ...forbidden]],
    ["contains", required],
  ];
  return byKey.flatMap(([key, all]) => all.map(({ value, odds }) => ({ key, value, odds })));
}

/** The words of an opening, if the pattern is one that was offered. */
export const openingsIn = (pattern: string): string[] | undefined =>
  /^\^\(([\p{L}|]+)\)\(\?!\\p\{L\}\)$/u.exec(pattern)?.[1]!.split("|");

/** `shared` has the lab's checks. An offer would never replace its pattern, or loosen its limit. */
export async function offersFor(
  fault: string,
  replies: readonly ReadReply[],
  shared: Expect,
  tryCheck: (check: NewCheck) => Promise<Trial>,
): Promise<Offer[]> {
  const weighed: { check: NewCheck; trial: Trial; weight: number }[] = [];
  for (const { odds, ...check } of candidatesFor(fault, replies, shared)) {
    const trial = await tryCheck(check);
    const weight = odds + evidence(trial);
    // Whatever fails many replies catches some faulty ones, so it needs a better reason.
    const isIdle = trial.caught === 0 || (weight <= 0 && trial.alsoFails > trial.others / 3);
    if (!isIdle) weighed.push({ check, trial, weight });
  }
  return weighed
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, MOST_OFFERS)
    .map(({ check, trial, weight }) => ({ check, trial, isLikely: weight > 0, isPresent: hasCheck(shared, check) }));
}
