import { createTwoFilesPatch } from "diff";
import { wireMessage } from "../../core/base/chat";
import { changesBetween } from "../../core/improve/changes";
import { DEFAULT_BUDGET, DEFAULT_ROUNDS, improve, planImprove, type ImproveOptions } from "../../core/improve/improve";
import type { Tuning } from "../../core/improve/tuning";
import { findTarget, prepareJob } from "../../core/job/prepare";
import { words } from "../../messages/english";
import { signed, stepName, triedLines, tuningVerdict } from "../../messages/improving";
import { english } from "../host/english";
import type { Hosted } from "../host/host";
import { EXIT, ExitError, printable, tell } from "../host/terminal";
import {
  jsonOutput,
  paragraphs,
  percent,
  runExperiment,
  sourceName,
  VERSION,
  type ExperimentFlags,
} from "./experiment";
import { openCopy } from "./improved-copy";
import { giveResults } from "./outputs";

export interface TuneFlags extends ExperimentFlags {
  method?: ImproveOptions["method"];
  budget?: number;
  rounds?: number;
  seed: number;
  proposerModel?: string;
  proposerEngine?: string;
  out?: string;
}

const { experiments } = words;

function diffOf({ original, tuned }: Tuning): string {
  const ended = (text: string) => text.replace(/(?<=[^\n])$/, "\n");
  const patches = changesBetween(original, tuned).flatMap((change) => {
    if (change.part !== "wording") return [];
    const name = [sourceName(change.tool), change.parameter].filter(Boolean).join(".");
    return createTwoFilesPatch(name, name, ended(change.before), ended(change.after)).replace(/^Index: .*\n=+\n/, "");
  });
  return patches.join("");
}

const lines = (...texts: (string | false | null | undefined)[]) =>
  texts.flatMap((text) => (text ? [printable(text)] : [])).join("\n");

function climbText({ original, seen, steps }: Tuning): string[] {
  const start = `${experiments.asItIs(original.name)}: ${percent(seen.before)}`;
  return [
    seen.before === null
      ? ""
      : lines(experiments.climbHint, seen.zeroAfter ? `${start}, ${experiments.zeroAfter(seen.zeroAfter)}` : start),
    ...steps.map((step, index) => {
      const { outcome, edit, score, fixed, broke } = step;
      const figures = score === null ? "" : `: ${percent(score)}, fixes ${fixed.length}, breaks ${broke.length}`;
      return lines(
        `${index + 1}. ${stepName(step, words)}, ${experiments.outcomes[outcome]}${figures}`,
        edit && `   ${sourceName(edit.tool)}:${edit.line} ${edit.blame}`,
        ...triedLines(step, words).flatMap((line) => (line.sign === " " ? [] : `   ${signed(line)}`)),
      );
    }),
  ];
}

/** What the user needs to keep the result without `--out`. */
function resultText(tuning: Tuning, method: ImproveOptions["method"]): string {
  if (method === "edits") return diffOf(tuning).trimEnd().split("\n").map(printable).join("\n");
  if (tuning.tuned === tuning.original) return "";
  if (method === "steps")
    return "To keep this as a variant, add `--out DIR`. With `--cache DIR`, a second run costs no call.";
  const messages = tuning.tuned.examples.map((message) => JSON.stringify(wireMessage(message)));
  return lines("Save these lines as examples.jsonl, and give a variant `examples: examples.jsonl`:", ...messages);
}

function factsOf(tuning: Tuning) {
  const { seen, examples, calls, steps, tuned } = tuning;
  const { versus, ...heldOut } = tuning.heldOut;
  const edits = steps
    .filter(({ kind }) => kind === "edit")
    .map(({ edit, kind: _kind, changes: _changes, ...step }) => {
      const { tool, ...rest } = edit ?? {};
      return { ...(tool !== undefined && { source: sourceName(tool) }), ...rest, ...step };
    });
  const { fixed = [], broke = [], p = null, verdict = null, toMark } = versus ?? {};
  return {
    seen,
    heldOut: { ...heldOut, fixed, broke, p, verdict, toMark },
    steps: steps.map((step) => ({
      step: step.kind,
      outcome: step.outcome,
      score: step.score,
      fixed: step.fixed,
      broke: step.broke,
      changes: triedLines(step, words).flatMap((line) => (line.sign === " " ? [] : signed(line))),
    })),
    edits,
    diff: diffOf(tuning),
    examples,
    calls,
    messages: tuned.examples.map(wireMessage),
  };
}

/** Finite, so that shares of it are numbers. */
const NO_BUDGET = Number.MAX_SAFE_INTEGER;

/** Edits alone are limited by their rounds, unless a budget is given too. */
function planOf(flags: TuneFlags) {
  const method = flags.method ?? (flags.rounds === undefined ? "steps" : "edits");
  const isNamed = (flags.proposerEngine ?? flags.proposerModel) !== undefined;
  if (method === "examples" && isNamed) throw new ExitError(EXIT.usage, "--method examples has no proposer.");
  const proposes = method === "edits" || (method === "steps" && (isNamed || flags.rounds !== undefined));
  const budget = flags.budget ?? (method === "edits" ? NO_BUDGET : DEFAULT_BUDGET);
  return {
    method,
    budget,
    seed: flags.seed,
    repeats: flags.repeats,
    rounds: proposes ? (flags.rounds ?? DEFAULT_ROUNDS) : 0,
  };
}

async function tuneLab({ disk, lab, options, host, progress }: Hosted, flags: TuneFlags): Promise<number> {
  const plan = planOf(flags);
  const { method, rounds, seed, budget } = plan;
  const copy = flags.out === undefined ? undefined : openCopy(disk, flags.out, options.variants[0]!);
  const job = await prepareJob(lab, options, host);
  const { variant, target } = job.variants[0]!;
  const { calls } = planImprove(variant, job.cases, plan);
  const user = { engine: flags.proposerEngine, model: flags.proposerModel };
  const proposer = rounds > 0 ? await findTarget(host, { by: variant.name, lab: variant.settings, user }) : undefined;
  tell(budget === NO_BUDGET ? `${rounds} rounds: about ${calls} model calls.` : `At most ${budget} model calls.`);
  progress.expect(`about ${calls}`);
  const tuning = await improve(job, { ...plan, proposer });
  progress.end();

  const report = {
    version: VERSION,
    variant: variant.name,
    engine: target.engine.label,
    model: target.model,
    method,
    proposer: proposer?.model ?? null,
    seed,
    ...factsOf(tuning),
  };
  function status(): number {
    const isCopied = copy?.write(job.lab, tuning) ?? true;
    if (tuning.problem) tell(english.problem(tuning.problem));
    if (host.signal.aborted) return EXIT.interrupted;
    if (!tuning.problem) return isCopied ? EXIT.ok : EXIT.usage;
    return ["no-examples", "no-room-for-examples"].includes(tuning.problem.code) ? EXIT.usage : EXIT.engine;
  }
  const text = () =>
    paragraphs([
      ...climbText(tuning),
      copy ? "" : resultText(tuning, method),
      lines(...tuningVerdict(tuning, words), `${experiments.callsMade(tuning.calls!)}.`),
    ]);
  return giveResults([jsonOutput(flags, report)], text, status);
}

export const tuneCommand = (path: string, flags: TuneFlags): Promise<number> =>
  runExperiment(path, flags, (hosted) => tuneLab(hosted, flags));
