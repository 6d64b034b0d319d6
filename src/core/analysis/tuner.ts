// A model proposes one edit at a time, and a bench decides. Held-out cases then say whether anything was gained.
import { fail, toProblem, type Problem } from "../base/problem";
import { fold, hash } from "../base/text";
import { bench, type BenchServices } from "../bench/bench";
import { planCells, type Approval, type Entrant } from "../bench/cells";
import type { Target } from "../engines/engine";
import type { Case } from "../lab/cases";
import { DEFAULT_SETTINGS } from "../lab/manifest";
import type { Variant } from "../lab/variant";
import { openingMessages } from "../run/conversation";
import { eventsOf } from "../run/events";
import { runLoop } from "../run/loop";
import type { Result } from "../score/score";
import { compare, summarise, type Comparison } from "../score/summary";
import { editableUnits, readProposal, type Edit, type Refusal } from "./proposal";
import { proposalSchema, PROPOSER_PROMPT, proposerInput, type Failure } from "./tuner-text";

const FEWEST_INPUTS = 3;
const FAILURES_SHOWN = 5;

/** A third is held out. Cases with the same input stay together, or one would give the other away. */
export function splitCases(cases: readonly Case[], seed: number): { seen: Case[]; heldOut: Case[] } {
  const keyOf = ({ input }: Case) => hash(`${seed} ${fold(input).trim()}`);
  const keys = [...new Set(cases.map(keyOf))].toSorted();
  if (keys.length < FEWEST_INPUTS) fail({ code: "too-few-to-tune", least: FEWEST_INPUTS });
  const held = new Set(keys.slice(0, Math.round(keys.length / 3)));
  return {
    seen: cases.filter((each) => !held.has(keyOf(each))),
    heldOut: cases.filter((each) => held.has(keyOf(each))),
  };
}

export interface TuningStep {
  outcome: "kept" | "no-gain" | Refusal;
  edit: Edit | null;
  /** What the proposer wrote. */
  reply: string;
  /** On the seen cases, against the best so far. Null for an edit that was not benched. */
  score: number | null;
  fixed: string[];
  broke: string[];
}

export interface Tuning {
  original: Variant;
  tuned: Variant;
  seen: { cases: string[]; before: number | null; after: number | null };
  /** `versus` is null until the end. */
  heldOut: { cases: string[]; before: number | null; after: number | null; versus: Comparison | null };
  steps: TuningStep[];
  /** Why it ended before its end. */
  problem: Problem | null;
}

export interface TuningOptions extends BenchServices {
  concurrency: number;
  entrant: Entrant;
  proposer: Target;
  cases: readonly Case[];
  rounds: number;
  seed: number;
  repeats: number;
  approved: Approval;
  onChange?: (tuning: Tuning) => void;
}

/** The most runs that a tuning makes, apart from the proposer's. */
export const runsToTune = ({ seen, heldOut }: ReturnType<typeof splitCases>, rounds: number, repeats: number): number =>
  (seen.length * (rounds + 1) + heldOut.length * 2) * repeats;

/** Scores with a gap could not be compared, so the first error ends it all. */
async function benchWhole(variant: Variant, cases: readonly Case[], options: TuningOptions): Promise<Result[]> {
  const cells = planCells([{ ...options.entrant, variant }], cases, options.repeats, options.approved);
  const { resultsOf, problem } = await bench({ cells, concurrency: options.concurrency, stopsAt: () => true }, options);
  options.signal.throwIfAborted();
  return problem ? fail(problem) : resultsOf(cells);
}

export function failuresAmong(cases: readonly Case[], results: readonly Result[]): Failure[] {
  const failing = new Map(
    results
      .filter(({ outcome }) => outcome === "wrong" || outcome === "invalid")
      .map((result) => [result.case, result]),
  );
  return cases.flatMap((each) => (failing.has(each.id) ? [{ case: each, result: failing.get(each.id)! }] : []));
}

async function propose(
  variant: Variant,
  failures: readonly Failure[],
  steps: readonly TuningStep[],
  options: TuningOptions,
): Promise<string> {
  const units = editableUnits(variant);
  // Each round shows other failures, or a proposer at temperature 0 would keep to one idea.
  const from = (steps.length * FAILURES_SHOWN) % failures.length;
  const shown = [...failures.slice(from), ...failures.slice(0, from)].slice(0, FAILURES_SHOWN);
  const tried = steps.flatMap(({ outcome, edit }) =>
    edit && outcome !== "kept" ? [`- "${edit.removed}" -> "${edit.added}"`] : [],
  );
  const proposer: Variant = {
    ...variant,
    name: "proposer",
    prompt: PROPOSER_PROMPT,
    instructions: "",
    examples: [],
    schema: proposalSchema(units.length),
    grammar: null,
    tools: [],
    settings: { ...DEFAULT_SETTINGS, constrain: true, seed: options.seed, maxTokens: 400 },
  };
  const { validator, sandbox, signal } = options;
  const messages = openingMessages(proposer, proposerInput(units, shown, tried));
  const { events } = await runLoop({
    validator,
    sandbox,
    signal,
    variant: proposer,
    target: options.proposer,
    messages,
  });
  signal.throwIfAborted();
  const [ended] = eventsOf(events, "ended");
  if (ended?.reason === "error") fail(ended.problem);
  if (ended && "finding" in ended && ended.finding.code === "context-overflow") fail(ended.finding);
  return eventsOf(events, "replied")[0]?.reply.content ?? "";
}

/** Throws only if there are too few cases. Stopped, or on a failure, it gives what it has. */
export async function tune(options: TuningOptions): Promise<Tuning> {
  const { variant: original } = options.entrant;
  const { seen, heldOut } = splitCases(options.cases, options.seed);
  const unscored = (cases: readonly Case[]) => ({ cases: cases.map(({ id }) => id), before: null, after: null });
  let tuning: Tuning = {
    original,
    tuned: original,
    seen: unscored(seen),
    heldOut: { ...unscored(heldOut), versus: null },
    steps: [],
    problem: null,
  };
  function note(change: Partial<Tuning>): void {
    tuning = { ...tuning, ...change };
    options.onChange?.(tuning);
  }
  const scoreOf = (results: readonly Result[]) => summarise(results).score;
  const wordingOf = ({ prompt, tools }: Variant) =>
    JSON.stringify([prompt, tools.map(({ description }) => description)]);
  const benched = new Set([wordingOf(original)]);

  async function improve(best: Result[]): Promise<Result[]> {
    const reply = await propose(tuning.tuned, failuresAmong(seen, best), tuning.steps, options);
    const proposal = readProposal(reply, tuning.tuned, seen);
    const step = { edit: proposal.edit, reply, score: null, fixed: [], broke: [] };
    if (proposal.refusal || benched.has(wordingOf(proposal.variant))) {
      note({ steps: [...tuning.steps, { ...step, outcome: proposal.refusal ?? "repeated" }] });
      return best;
    }
    benched.add(wordingOf(proposal.variant));
    const results = await benchWhole(proposal.variant, seen, options);
    const { fixed, broke, difference } = compare(best, [results])[0]!;
    const [helps, score] = [(difference ?? 0) > 1e-9, scoreOf(results)];
    note({
      steps: [...tuning.steps, { ...step, outcome: helps ? "kept" : "no-gain", score, fixed, broke }],
      ...(helps && { tuned: proposal.variant, seen: { ...tuning.seen, after: score } }),
    });
    return helps ? results : best;
  }

  try {
    note({});
    const before = await benchWhole(original, heldOut, options);
    let best = await benchWhole(original, seen, options);
    note({
      seen: { ...tuning.seen, before: scoreOf(best), after: scoreOf(best) },
      heldOut: { ...tuning.heldOut, before: scoreOf(before) },
    });
    while (tuning.steps.length < options.rounds && failuresAmong(seen, best).length > 0) best = await improve(best);
    const after = tuning.tuned === original ? before : await benchWhole(tuning.tuned, heldOut, options);
    note({ heldOut: { ...tuning.heldOut, after: scoreOf(after), versus: compare(before, [after])[0]! } });
  } catch (error) {
    if (!options.signal.aborted) note({ problem: toProblem(error) });
  }
  return tuning;
}
