// A model proposes one edit at a time, and a bench decides. Held-out cases then say whether anything was gained.
import { fail } from "../base/problem";
import type { BenchServices } from "../bench/services";
import { plainTask, type Case } from "../cases/task";
import type { Target } from "../engines/engine";
import type { Job } from "../job/prepare";
import { helperVariant, type Variant } from "../lab/variant";
import { openingMessages } from "../run/conversation";
import { eventsOf } from "../run/events";
import { runLoop } from "../run/loop";
import type { Result } from "../score/score";
import { compare } from "../score/summary";
import {
  confusionsAmong,
  readyEdits,
  underShownNames,
  type Confusion,
  type Failure,
  type ReadyEdit,
} from "./confusions";
import { editableUnits, readProposal } from "./proposal";
import { proposalSchema, PROPOSER_PROMPT, proposerInput } from "./tuner-text";
import {
  benchOf,
  scoreOf,
  splitCases,
  withHeldOut,
  type Progress,
  type Tuning,
  type TuningOptions,
  type TuningStep,
} from "./tuning";

export interface EditsOptions extends TuningOptions {
  proposer: Target;
  rounds: number;
}

/** The most runs that a tuning makes, apart from the proposer's. */
export function runsToTune(
  cases: readonly Case[],
  { seed, rounds, repeats }: Pick<EditsOptions & Job, "seed" | "rounds" | "repeats">,
): number {
  const { seen, heldOut } = splitCases(cases, seed);
  return (seen.length * (rounds + 1) + heldOut.length * 2) * repeats;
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
  confusions: readonly Confusion[],
  ready: readonly ReadyEdit[],
  steps: readonly TuningStep[],
  options: EditsOptions & BenchServices,
): Promise<string> {
  const units = editableUnits(variant);
  const tried = steps.flatMap(({ outcome, edit }) =>
    edit && outcome !== "kept" ? [`- "${edit.removed}" -> "${edit.added}"`] : [],
  );
  const proposer = helperVariant("proposer", PROPOSER_PROMPT, proposalSchema(units.length, ready.length), {
    seed: options.seed,
    maxTokens: 400,
  });
  const { validator, sandbox, signal } = options;
  const messages = openingMessages(proposer, plainTask(proposerInput(units, confusions, ready, tried)));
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

const wordingOf = ({ prompt, tools }: Variant) => JSON.stringify([prompt, tools.map(({ description }) => description)]);

/** Throws only if there are too few cases. */
export async function tune(job: Job, options: EditsOptions): Promise<Tuning> {
  const { variant: original } = job.variants[0]!;
  const split = splitCases(job.cases, options.seed);
  const benchWhole = benchOf(job);
  const benched = new Set([wordingOf(original)]);

  async function improve(best: Result[], { now, note }: Progress): Promise<Result[]> {
    const { tuned, steps, seen } = now();
    const confusions = confusionsAmong(underShownNames(tuned, failuresAmong(split.seen, best)), steps.length);
    const ready = readyEdits(tuned, confusions).filter(({ text }) => !steps.some(({ edit }) => edit?.added === text));
    const reply = await propose(tuned, confusions, ready, steps, { ...job.services, ...options });
    const proposal = readProposal(reply, tuned, split.seen, ready);
    const step = { edit: proposal.edit, reply, score: null, fixed: [], broke: [] };
    if (proposal.refusal || benched.has(wordingOf(proposal.variant))) {
      note({ steps: [...steps, { ...step, outcome: proposal.refusal ?? "repeated" }] });
      return best;
    }
    benched.add(wordingOf(proposal.variant));
    const results = await benchWhole(proposal.variant, split.seen);
    const { fixed, broke, difference } = compare(best, [results])[0]!;
    const [helps, score] = [(difference ?? 0) > 1e-9, scoreOf(results)];
    note({
      steps: [...steps, { ...step, outcome: helps ? "kept" : "no-gain", score, fixed, broke }],
      ...(helps && { tuned: proposal.variant, seen: { ...seen, after: score } }),
    });
    return helps ? results : best;
  }

  return withHeldOut(job, options, split, benchWhole, async (progress) => {
    let best = await benchWhole(original, split.seen);
    progress.note({ seen: { ...progress.now().seen, before: scoreOf(best), after: scoreOf(best) } });
    while (progress.now().steps.length < options.rounds && failuresAmong(split.seen, best).length > 0)
      best = await improve(best, progress);
  });
}
