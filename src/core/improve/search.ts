// Tuning with no proposer: which of the user's own cases to show as examples, and in what order. Each round drops the
// worse half of the candidates, and runs the rest on more cases.
import { wireMessage } from "../base/chat";
import type { Json } from "../base/json";
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import type { BenchEvent } from "../bench/bench";
import { planCells } from "../bench/cells";
import type { Case } from "../cases/task";
import { sourceOf } from "../files/files";
import { readMessageFile } from "../files/message-list";
import type { Variant } from "../lab/variant";
import type { Run } from "../run/events";
import type { Result } from "../score/score";
import { openBudget } from "./budget";
import { examplesShown, inTurnByAnswer, planSearch, type Candidate, type Search } from "./plan";
import { benchOf, scoreOf, withHeldOut, type Progress, type Tuning, type TuningOptions } from "./tuning";
import { exampleFrom, pinnedTo, statedExample } from "./write";

export interface SearchOptions extends TuningOptions {
  budget: number;
}

/** Read as a lab's file is, so that the variant that is kept is the very one that was scored. */
function withExamples(variant: Variant, added: readonly Json[]): Variant {
  const text = JSON.stringify([...variant.examples.map(wireMessage), ...added]);
  return { ...variant, examples: readMessageFile(sourceOf(new Map([["examples.json", text]])), "examples.json") };
}

/** A small pool has few different orders, so more are drawn than are wanted. */
function drawCandidates(pool: readonly Case[], count: number, seed: number): Candidate[] {
  const drawn = Array.from({ length: 4 * count }, (_, draw) => {
    const chosen = inTurnByAnswer(shuffled(pool, `${seed} ${draw}`, ({ id }) => id)).slice(
      0,
      examplesShown(pool.length),
    );
    return shuffled(chosen, `${seed} ${draw} order`, ({ id }) => id).map(({ id }) => id);
  });
  const different = new Map(drawn.map((examples) => [JSON.stringify(examples), examples]));
  return [...different.values()].slice(0, count).map((examples) => ({ examples, passes: [], isDropped: false }));
}

const isPass = ({ outcome }: Result): boolean => outcome === "pass";

/** Throws only if no search can be planned. */
export async function searchExamples(given: SearchOptions): Promise<Tuning> {
  const { entrant, seed, repeats, approved, validator, store } = given;
  const original = entrant.variant;
  const plan = planSearch(original, given.cases, given);
  const budget = openBudget(given.budget);
  let onFinished: ((result: Result, run: Run) => void) | undefined;
  function onEvent(event: BenchEvent) {
    budget.onEvent(event);
    if (event.type === "finished") onFinished?.(event.result, event.run);
    return given.onEvent?.(event);
  }
  const options = { ...given, onEvent };
  const search: Search = { written: [], candidates: [], examples: [], calls: 0 };
  const snapshot = (): Search => ({ ...search, candidates: structuredClone(search.candidates), calls: budget.spent() });

  async function write(each: Case, reserve: number): Promise<Json[] | null> {
    const stated = await statedExample(original, each, validator);
    if (stated) return stated;
    const pinned = pinnedTo(original, each);
    let run: Run | undefined;
    onFinished = (_result, made) => (run = made);
    const [result] = await benchOf({ ...options, repeats: 1 }, budget.leaving(reserve))(pinned, [each]);
    run ??= await store?.runOf(planCells([{ ...entrant, variant: pinned }], [each], 1, approved)[0]!);
    return result && isPass(result) && run ? exampleFrom(original, each, run) : null;
  }

  const variantOf = ({ examples }: Candidate): Variant =>
    withExamples(
      original,
      examples.flatMap((id) => search.written.find((each) => each.case === id)!.messages),
    );

  async function improve({ now, note }: Progress, before: readonly Result[]): Promise<void> {
    const reserve = before.reduce(
      (sum, { steps, repairs, judge }) => sum + steps + repairs + Number(Boolean(judge)),
      0,
    );
    const benchSeen = benchOf(options, budget.leaving(reserve));
    const show = () => note({});

    const own = await benchSeen(original, plan.seen);
    note({ seen: { ...now().seen, before: scoreOf(own), after: scoreOf(own) } });
    if (!budget.hasRefused() && own.every(isPass)) return;

    for (const each of plan.pool) {
      const messages = await write(each, reserve);
      if (messages) search.written = [...search.written, { case: each.id, messages }];
      show();
    }
    const pool = plan.pool.filter(({ id }) => search.written.some((each) => each.case === id));
    const spent = { code: "budget-spent", budget: given.budget } as const;
    if (pool.length < 2) fail(budget.hasRefused() ? spent : { code: "no-examples" });
    search.candidates = drawCandidates(pool, plan.rounds[0]!.candidates, seed);

    let ranked = search.candidates;
    const passed = ({ passes }: Candidate, runs: number) => passes.slice(0, runs).filter(Boolean).length;
    let done = 0;
    for (const round of plan.rounds) {
      for (const candidate of ranked.slice(round.candidates)) candidate.isDropped = true;
      ranked = ranked.slice(0, round.candidates);
      for (const candidate of ranked) {
        const earlier = candidate.passes;
        onFinished = (result) => {
          candidate.passes = [...candidate.passes, isPass(result)];
          show();
        };
        const results = await benchSeen(variantOf(candidate), plan.seen.slice(done, round.cases));
        candidate.passes = [...earlier, ...results.map(isPass)];
      }
      // If the budget ran out, the last whole round decides.
      if (ranked.some(({ passes }) => passes.length < round.cases * repeats)) break;
      done = round.cases;
      ranked = ranked.toSorted((a, b) => passed(b, Infinity) - passed(a, Infinity));
    }
    onFinished = undefined;
    if (done === 0) fail(spent);

    const [best, ...others] = ranked;
    const cases = plan.seen.slice(0, done).map(({ id }) => id);
    const toBeat = own.filter((result) => cases.includes(result.case));
    const helps = passed(best!, done * repeats) > toBeat.filter(isPass).length;
    for (const candidate of helps ? others : ranked) candidate.isDropped = true;
    if (helps) {
      search.examples = best!.examples;
      const after = passed(best!, done * repeats) / (done * repeats);
      note({ tuned: variantOf(best!), seen: { cases, before: scoreOf(toBeat), after } });
    }
    show();
  }

  const onChange = (tuning: Tuning) => given.onChange?.({ ...tuning, search: snapshot() });
  const tuning = await withHeldOut({ ...options, onChange }, plan, benchOf(options, budget.leaving(0)), improve);
  return { ...tuning, search: snapshot() };
}
