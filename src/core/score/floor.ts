// The score of a variant that ignores its input and always gives the same answer.
import { canonical, plain, type JsonObject } from "../base/json";
import { memo } from "../base/memo";
import { turnsOf, type Case } from "../cases/task";
import type { ExpectedCall } from "../checks/call-matching";
import type { Observed } from "../checks/definition";
import { outlineOf, passesAtOnce, type Expect } from "../checks/expect";
import type { Summary } from "./summary";

export interface Floor {
  score: number;
  answer: Observed;
}

/** Each answer is tried on every kind of case, the most frequent first, since a rare one cannot be the best. */
const MOST_TRIES = 30_000;
/** Reading an answer takes longer than comparing two values. */
const MOST_READ = 300;

function answerTo(expect: Expect, others: JsonObject): Observed {
  const { fields, whole, parts = [], tool, args = {}, calls = [] } = outlineOf(expect);
  const json = fields && { ...others, ...fields };
  const wanted: ExpectedCall[] = tool ? [{ tool, args }, ...calls] : calls;
  const validCalls = wanted.map((call) => ({ args: {}, ...call, isValid: true, ok: !call.fails, result: null }));
  return {
    text: json ? plain(json) : (whole ?? parts.join(" ")),
    json,
    firstTool: validCalls[0]?.tool,
    firstArgs: validCalls[0]?.args,
    validCalls,
    attempted: [validCalls.map((call) => call.tool)],
  };
}

function byFrequency<Item>(items: readonly Item[]): [item: Item, count: number][] {
  const groups = new Map<string, [Item, number]>();
  for (const item of items) {
    const key = canonical(item);
    groups.set(key, [item, (groups.get(key)?.[1] ?? 0) + 1]);
  }
  return [...groups.values()].toSorted((a, b) => b[1] - a[1]);
}

/**
 * The answers tried are those that the cases expect. Null where nothing is expected, or where the best of them depends
 * on a script, a pattern, a schema or a judge.
 */
export const floorOf = memo((cases: readonly Case[]): Floor | null => {
  const groups = byFrequency(cases.map((each) => turnsOf(each).map(({ expect }) => expect)));
  const expects = groups.flatMap(([turns]) => turns).filter((expect) => Object.keys(expect).length > 0);
  // A case may leave out a field that others check, and the answer then has its commonest value.
  const commonest = byFrequency(cases.flatMap(({ expect }) => Object.entries(expect.fields ?? {})));
  const others = Object.fromEntries(commonest.toReversed().map(([entry]) => entry));
  const standard = { ...cases[0]!, input: "" };
  const tries = standard.answers ? MOST_READ : MOST_TRIES;
  const tried = expects.slice(0, Math.ceil(tries / groups.length)).map((answer) => {
    const run = answerTo(answer, others);
    let [sure, possible] = [0, 0];
    for (const [turns, count] of groups) {
      const verdicts = turns.map((expect) => passesAtOnce(expect, run, standard));
      if (!verdicts.includes(false)) possible += count;
      if (verdicts.every(Boolean)) sure += count;
    }
    return { answer: run, sure, possible };
  });
  const [best] = tried.toSorted((a, b) => b.sure - a.sure);
  return best && tried.every(({ possible }) => possible <= best.sure)
    ? { score: best.sure / cases.length, answer: best.answer }
    : null;
});

/** `unclear`: higher, but the floor is inside its interval. Only a score on every case can be set against it. */
export function againstFloor(
  {
    scoreAtMost: score,
    interval,
    counts,
    casesNotRun,
  }: Pick<Summary, "scoreAtMost" | "interval" | "counts"> & { casesNotRun: number },
  floor: number | null | undefined,
): "notAbove" | "unclear" | null {
  if (typeof floor !== "number" || score === null || !interval || casesNotRun + counts.error > 0) return null;
  return score <= floor + 1e-9 ? "notAbove" : interval[0] <= floor ? "unclear" : null;
}
