import { createTwoFilesPatch } from "diff";
import { runsToTune, splitCases, tune, type Tuning } from "../core/analysis/tuner";
import { changedSources, textOf } from "../core/analysis/units";
import { verdictOf } from "../core/score/summary";
import { experiments as words } from "../messages/en/experiments";
import { connectVariants } from "./engines";
import { english } from "./english";
import { percent, runExperiment, sourceOf, VERSION, writeExperiment, type ExperimentFlags } from "./experiment";
import { EXIT, printable, showProgress, tell } from "./terminal";
import { inTerminal } from "./watching";

export interface TuneFlags extends ExperimentFlags {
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

function tuningText(tuning: Tuning): string[] {
  const { steps, seen, heldOut } = tuning;
  const { versus } = heldOut;
  const lines = (...texts: (string | false | null | undefined)[]) =>
    texts.flatMap((text) => (text ? [printable(text)] : [])).join("\n");
  return [
    ...steps.map(({ outcome, edit, score, fixed, broke }, index) =>
      lines(
        `${index + 1}. ${words.outcomes[outcome]}${score === null ? "" : `: ${percent(score)}, fixes ${fixed.length}, breaks ${broke.length}`}`,
        edit && `   ${sourceOf(edit.tool)}:${edit.line} ${edit.blame}`,
        edit?.removed && `   - ${edit.removed}`,
        edit?.added && `   + ${edit.added}`,
      ),
    ),
    diffOf(tuning).trimEnd().split("\n").map(printable).join("\n") || words.nothingKept,
    lines(
      words.seenScore(seen.cases.length, percent(seen.before), percent(seen.after)),
      versus && words.heldOutScore(heldOut.cases.length, percent(heldOut.before), percent(heldOut.after)),
      versus &&
        tuning.tuned !== tuning.original &&
        `${words.heldOutVerdicts[verdictOf(versus)]} (fixes ${versus.fixed.length}, breaks ${versus.broke.length}, p = ${versus.p?.toPrecision(2)})`,
    ),
  ];
}

export const tuneCommand = (path: string, flags: TuneFlags): Promise<number> =>
  runExperiment(path, flags, async ({ variants, cases }, services) => {
    const variant = variants[0]!;
    const { rounds, seed, repeats, concurrency, proposerEngine, proposerModel } = flags;
    const most = runsToTune(splitCases(cases, seed), rounds, repeats);
    const { engine, model } = variant.settings;
    const wanted = {
      engine: proposerEngine ?? engine,
      model: proposerModel ?? (proposerEngine === undefined ? model : null),
    };
    const [entrant, proposer] = await connectVariants(
      [variant, { ...variant, settings: { ...variant.settings, ...wanted } }],
      flags,
    );
    tell(`${rounds} rounds: at most ${most} runs.`);
    const watching = inTerminal(services, `at most ${most}`);
    const approved = flags.trust ?? false;
    const tuning = await tune({
      ...watching,
      entrant: entrant!,
      proposer: proposer!.target,
      cases,
      rounds,
      seed,
      repeats,
      concurrency,
      approved,
    });
    showProgress("");

    const { versus, ...heldOut } = tuning.heldOut;
    const edits = tuning.steps.map(({ edit, ...step }) => {
      const { tool, ...rest } = edit ?? {};
      return { ...(tool !== undefined && { source: sourceOf(tool) }), ...rest, ...step };
    });
    const report = {
      version: VERSION,
      variant: variant.name,
      engine: entrant!.target.engine.label,
      model: entrant!.target.model,
      proposer: proposer!.target.model,
      seed,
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
    };
    writeExperiment(flags, report, tuningText(tuning));
    if (tuning.problem) tell(english.problem(tuning.problem));
    return watching.signal.aborted ? EXIT.interrupted : tuning.problem ? EXIT.engine : EXIT.ok;
  });
