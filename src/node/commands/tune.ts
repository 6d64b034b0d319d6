import { createTwoFilesPatch } from "diff";
import { wireMessage } from "../../core/base/chat";
import { DEFAULT_BUDGET, planExamples, tuneByExamples } from "../../core/improve/examples";
import { runsToTune, tune } from "../../core/improve/tuner";
import type { Tuning } from "../../core/improve/tuning";
import { changedSources, textOf } from "../../core/improve/units";
import type { Lab } from "../../core/lab/check-lab";
import type { Services } from "../../core/run/loop";
import { verdictOf } from "../../core/score/summary";
import { experiments as words } from "../../messages/en/experiments";
import { connectJudge, connectVariants } from "../host/engines";
import { english } from "../host/english";
import { inTerminal } from "../host/progress";
import { EXIT, ExitError, printable, tell } from "../host/terminal";
import { percent, runExperiment, sourceOf, VERSION, writeExperiment, type ExperimentFlags } from "./experiment";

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
        sourceOf(tool),
        sourceOf(tool),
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
        edit && `   ${sourceOf(edit.tool)}:${edit.line} ${edit.blame}`,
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
      `${words.heldOutVerdicts[verdictOf(versus)]} (fixes ${versus.fixed.length}, breaks ${versus.broke.length}, p = ${versus.p?.toPrecision(2)})`,
  );
}

function reportOf(tuning: Tuning) {
  const { versus, ...heldOut } = tuning.heldOut;
  const edits = tuning.steps.map(({ edit, ...step }) => {
    const { tool, ...rest } = edit ?? {};
    return { ...(tool !== undefined && { source: sourceOf(tool) }), ...rest, ...step };
  });
  return {
    seen: tuning.seen,
    heldOut: {
      ...heldOut,
      fixed: versus?.fixed ?? [],
      broke: versus?.broke ?? [],
      p: versus?.p ?? null,
      verdict: versus && verdictOf(versus),
    },
    edits,
    diff: diffOf(tuning),
    ...(tuning.search && { ...tuning.search, messages: tuning.tuned.examples.map(wireMessage) }),
  };
}

async function tuneLab(lab: Lab, services: Services, flags: TuneFlags): Promise<number> {
  const { variants, cases } = lab;
  const variant = variants[0]!;
  const { method, rounds, seed, repeats, concurrency, proposerEngine, proposerModel, budget = DEFAULT_BUDGET } = flags;
  const byExamples = method === "examples";
  if (!byExamples && flags.budget !== undefined)
    throw new ExitError(EXIT.usage, "--budget is for --method examples. Edits are limited by --rounds.");
  if (byExamples && (proposerEngine ?? proposerModel) !== undefined)
    throw new ExitError(EXIT.usage, "--method examples has no proposer.");
  const most = byExamples ? planExamples(variant, cases, { seed, budget, repeats }).runs : runsToTune(cases, flags);
  const { engine, model } = variant.settings;
  const wanted = {
    engine: proposerEngine ?? engine,
    model: proposerModel ?? (proposerEngine === undefined ? model : null),
  };
  const [entrant, proposer] = await connectVariants(
    [variant, { ...variant, settings: { ...variant.settings, ...wanted } }],
    flags,
  );
  const judge = await connectJudge(lab, flags);
  tell(byExamples ? `At most ${most} runs and ${budget} model calls.` : `${rounds} rounds: at most ${most} runs.`);
  const watching = inTerminal(services, flags, `at most ${most}`);
  const approved = flags.trust ?? false;
  const options = { ...watching, judge, entrant: entrant!, cases, seed, repeats, concurrency, approved };
  const tuning = await (byExamples
    ? tuneByExamples({ ...options, budget })
    : tune({ ...options, proposer: proposer!.target, rounds }));
  watching.end();

  const report = {
    version: VERSION,
    variant: variant.name,
    engine: entrant!.target.engine.label,
    model: entrant!.target.model,
    method,
    proposer: byExamples ? null : proposer!.target.model,
    seed,
    ...reportOf(tuning),
  };
  writeExperiment(flags, report, [...(byExamples ? examplesText : editsText)(tuning), verdictText(tuning)]);
  if (tuning.problem) tell(english.problem(tuning.problem));
  if (watching.signal.aborted) return EXIT.interrupted;
  if (!tuning.problem) return EXIT.ok;
  return ["no-examples", "no-room-for-examples"].includes(tuning.problem.code) ? EXIT.usage : EXIT.engine;
}

export const tuneCommand = (path: string, flags: TuneFlags): Promise<number> =>
  runExperiment(path, flags, (lab, services) => tuneLab(lab, services, flags));
