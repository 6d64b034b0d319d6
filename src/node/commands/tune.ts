import { createTwoFilesPatch } from "diff";
import { wireMessage } from "../../core/base/chat";
import { DEFAULT_BUDGET, planExamples, tuneByExamples } from "../../core/improve/examples";
import { runsToTune, tune } from "../../core/improve/tuner";
import type { Tuning } from "../../core/improve/tuning";
import { changedSources, textOf } from "../../core/improve/units";
import { findTarget, prepareJob } from "../../core/job/prepare";
import { verdictOf } from "../../core/score/summary";
import { experiments as words } from "../../messages/en/experiments";
import { words as allWords } from "../../messages/english";
import { heldOutVerdict } from "../../messages/verdict";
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
import { giveResults } from "./outputs";

export interface TuneFlags extends ExperimentFlags {
  method: "edits" | "examples";
  budget?: number;
  rounds: number;
  seed: number;
  proposerModel?: string;
  proposerEngine?: string;
}

function diffOf({ original, tuned }: Tuning): string {
  const ended = (text: string) => text.replace(/(?<=[^\n])$/, "\n");
  return changedSources(original, tuned)
    .map((tool) =>
      createTwoFilesPatch(
        sourceName(tool),
        sourceName(tool),
        ended(textOf(original, tool)),
        ended(textOf(tuned, tool)),
      ).replace(/^Index: .*\n=+\n/, ""),
    )
    .join("");
}

const lines = (...texts: (string | false | null | undefined)[]) =>
  texts.flatMap((text) => (text ? [printable(text)] : [])).join("\n");

function examplesText({ search, tuned }: Tuning): string[] {
  const { examples, calls } = search!;
  const messages = tuned.examples.map((message) => JSON.stringify(wireMessage(message)));
  return [
    words.callsMade(calls),
    examples.length === 0
      ? words.noExampleKept
      : lines(`Save these lines as examples.jsonl, and give a variant \`examples: examples.jsonl\`:`, ...messages),
  ];
}

function editsText(tuning: Tuning): string[] {
  return [
    ...tuning.steps.map(({ outcome, edit, score, fixed, broke }, index) =>
      lines(
        `${index + 1}. ${words.outcomes[outcome]}${score === null ? "" : `: ${percent(score)}, fixes ${fixed.length}, breaks ${broke.length}`}`,
        edit && `   ${sourceName(edit.tool)}:${edit.line} ${edit.blame}`,
        edit?.removed && `   - ${edit.removed}`,
        edit?.added && `   + ${edit.added}`,
      ),
    ),
    diffOf(tuning).trimEnd().split("\n").map(printable).join("\n") || words.nothingKept,
  ];
}

function verdictText({ seen, heldOut, tuned, original, search }: Tuning): string {
  const { versus } = heldOut;
  return lines(
    !search && words.seenScore(seen.cases.length, percent(seen.before), percent(seen.after)),
    versus && words.heldOutScore(heldOut.cases.length, percent(heldOut.before), percent(heldOut.after)),
    versus &&
      tuned !== original &&
      `${heldOutVerdict(versus, allWords)} (fixes ${versus.fixed.length}, breaks ${versus.broke.length}, p = ${versus.p?.toPrecision(2)})`,
  );
}

function factsOf(tuning: Tuning) {
  const { versus, ...heldOut } = tuning.heldOut;
  const edits = tuning.steps.map(({ edit, ...step }) => {
    const { tool, ...rest } = edit ?? {};
    return { ...(tool !== undefined && { source: sourceName(tool) }), ...rest, ...step };
  });
  return {
    seen: tuning.seen,
    heldOut: {
      ...heldOut,
      fixed: versus?.fixed ?? [],
      broke: versus?.broke ?? [],
      p: versus?.p ?? null,
      verdict: versus && verdictOf(versus),
      toMark: versus?.toMark,
    },
    edits,
    diff: diffOf(tuning),
    ...(tuning.search && { ...tuning.search, messages: tuning.tuned.examples.map(wireMessage) }),
  };
}

async function tuneLab({ lab, options, host, progress }: Hosted, flags: TuneFlags): Promise<number> {
  const { cases } = lab.cases;
  const { method, rounds, seed, repeats, proposerEngine, proposerModel, budget = DEFAULT_BUDGET } = flags;
  const byExamples = method === "examples";
  if (!byExamples && flags.budget !== undefined)
    throw new ExitError(EXIT.usage, "--budget is for --method examples. Edits are limited by --rounds.");
  if (byExamples && (proposerEngine ?? proposerModel) !== undefined)
    throw new ExitError(EXIT.usage, "--method examples has no proposer.");
  const job = await prepareJob(lab, options, host);
  const { variant, target } = job.variants[0]!;
  const most = byExamples ? planExamples(variant, cases, { seed, budget, repeats }).runs : runsToTune(cases, flags);
  const user = { engine: proposerEngine, model: proposerModel };
  const proposer = await findTarget(host, { by: variant.name, lab: variant.settings, user });
  tell(byExamples ? `At most ${most} runs and ${budget} model calls.` : `${rounds} rounds: at most ${most} runs.`);
  progress.expect(`at most ${most}`);
  const tuning = await (byExamples ? tuneByExamples(job, { seed, budget }) : tune(job, { seed, proposer, rounds }));
  progress.end();

  const report = {
    version: VERSION,
    variant: variant.name,
    engine: target.engine.label,
    model: target.model,
    method,
    proposer: byExamples ? null : proposer.model,
    seed,
    ...factsOf(tuning),
  };
  function status(): number {
    if (tuning.problem) tell(english.problem(tuning.problem));
    if (host.signal.aborted) return EXIT.interrupted;
    if (!tuning.problem) return EXIT.ok;
    return ["no-examples", "no-room-for-examples"].includes(tuning.problem.code) ? EXIT.usage : EXIT.engine;
  }
  const text = () => paragraphs([...(byExamples ? examplesText : editsText)(tuning), verdictText(tuning)]);
  return giveResults([jsonOutput(flags, report)], text, status);
}

export const tuneCommand = (path: string, flags: TuneFlags): Promise<number> =>
  runExperiment(path, flags, (hosted) => tuneLab(hosted, flags));
