import { fail } from "../../core/base/problem";
import { shorten } from "../../core/base/text";
import { ablate } from "../../core/improve/ablate";
import { changesNeeded, outOfReach, sampleOf } from "../../core/improve/ablation";
import { unitsOf, type Unit } from "../../core/improve/units";
import { prepareJob } from "../../core/job/prepare";
import { casesThatCount } from "../../core/run/conversation";
import { countText, estimate } from "../../core/run/tokens";
import type { Result } from "../../core/score/score";
import { summarise } from "../../core/score/summary";
import { effectVerdict } from "../../messages/effects";
import { experiments as words } from "../../messages/en/experiments";
import { words as allWords } from "../../messages/english";
import { english } from "../host/english";
import { EXIT, ExitError, printable, table, tell } from "../host/terminal";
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

export interface AblateFlags extends ExperimentFlags {
  units?: number[];
  cases?: number;
  oneByOne?: boolean;
}

export const ablateCommand = (path: string, flags: AblateFlags): Promise<number> =>
  runExperiment(path, flags, async ({ lab, options, host, progress }) => {
    const job = await prepareJob(lab, options, host);
    const { variant, target } = job.variants[0]!;
    const all = unitsOf(variant);
    if (all.length === 0) fail({ code: "nothing-to-ablate", variant: variant.name });
    if (flags.units?.some((number) => number > all.length))
      throw new ExitError(EXIT.usage, `--units goes up to ${all.length} for this variant.`);
    const isChosen = (_: unknown, index: number) => flags.units?.includes(index + 1) ?? true;
    const units = all.filter(isChosen);
    const cases = sampleOf(casesThatCount(variant, job.cases), flags.cases ?? Infinity);
    const { repeats, oneByOne } = flags;
    const runs = (units.length + 1) * cases.length * repeats;
    const needed = changesNeeded(units.length);
    const reach = outOfReach(units.length, cases.length);
    tell(
      `${units.length} units and ${cases.length} cases: about ${runs} runs. ${words.changesNeeded(needed, cases.length)}`,
    );
    if (reach) tell(`warning: ${words.outOfReach[reach]}`);
    function onWhole(results: readonly Result[]): void {
      if (!reach && outOfReach(units.length, cases.length, summarise(results)))
        tell(`warning: ${words.outOfReach.needed}`);
    }

    progress.expect(`about ${runs}`);
    const { signal } = host;
    const counts = await Promise.all(
      units.map(({ text }) => countText(target, text, signal).catch(() => estimate(text))),
    );
    const { whole, effects, problem } = await ablate(job, { isChosen, cases, oneByOne, onWhole });
    progress.end();

    const numberOf = ({ tool, start }: Unit) => all.findIndex((unit) => unit.tool === tool && unit.start === start) + 1;
    const reported = units.map((unit, index) => {
      const { scoreWithout, broke, fixed, p, pAdjusted, verdict, toMark, removed } = effects[index]!;
      const { tokens, isExact } = counts[index]!;
      const { line, text } = unit;
      return {
        unit: numberOf(unit),
        source: sourceName(unit.tool),
        line,
        text,
        tokens,
        tokensExact: isExact,
        scoreWithout,
        broke,
        fixed,
        p,
        pAdjusted,
        verdict,
        toMark,
        removed: removed.map(numberOf),
      };
    });
    const { score } = summarise(whole);
    const { engine, model } = target;
    const rows = reported.map((each) => [
      `${each.unit}. ${each.source}:${each.line} ${shorten(each.text, 44)}`,
      `${each.tokensExact ? "" : "~"}${each.tokens}`,
      percent(each.scoreWithout),
      String(each.broke.length),
      String(each.fixed.length),
      each.pAdjusted?.toPrecision(2) ?? "-",
      effectVerdict(each, allWords) + (each.removed.length > 1 ? `, ${words.inGroup(each.removed.length)}` : ""),
    ]);
    const report = {
      version: VERSION,
      variant: variant.name,
      engine: engine.label,
      model,
      cases: cases.length,
      score,
      units: reported,
    };
    const text = paragraphs([
      printable(`${variant.name}: ${percent(score)} on ${cases.length} cases, with ${model} on ${engine.label}`),
      table([["unit", "tokens", "without", "broke", "fixed", "p (Holm)", "verdict"], ...rows]),
      words.caveat,
    ]);
    function status(): number {
      if (problem) tell(english.problem(problem));
      return signal.aborted ? EXIT.interrupted : problem ? EXIT.engine : EXIT.ok;
    }
    return giveResults([jsonOutput(flags, report)], () => text, status);
  });
