import { effectsOf, planAblation, sampleOf, type Verdict } from "../core/analysis/ablation";
import { unitsOf } from "../core/analysis/units";
import { fail } from "../core/base/problem";
import { shorten } from "../core/base/text";
import { bench } from "../core/bench/bench";
import { countText, estimate } from "../core/run/tokens";
import { summarise } from "../core/score/summary";
import { experiments as words } from "../messages/en/experiments";
import { connectVariants } from "./engines";
import { english } from "./english";
import { percent, runExperiment, sourceOf, VERSION, writeExperiment, type ExperimentFlags } from "./experiment";
import { EXIT, ExitError, printable, showProgress, table, tell } from "./terminal";
import { inTerminal } from "./watching";

export interface AblateFlags extends ExperimentFlags {
  units?: number[];
  cases?: number;
}

export const ablateCommand = (path: string, flags: AblateFlags): Promise<number> =>
  runExperiment(path, flags, async (lab, services) => {
    const variant = lab.variants[0]!;
    const all = unitsOf(variant);
    if (all.length === 0) fail({ code: "nothing-to-ablate", variant: variant.name });
    if (flags.units?.some((number) => number > all.length))
      throw new ExitError(EXIT.usage, `--units goes up to ${all.length} for this variant.`);
    const units = all.filter((_, index) => flags.units?.includes(index + 1) ?? true);
    const cases = sampleOf(lab.cases, flags.cases ?? Infinity);
    const entrant = (await connectVariants([variant], flags))[0]!;
    const plan = planAblation(entrant, units, cases, flags.repeats, flags.trust ?? false);
    tell(`${units.length} units and ${cases.length} cases: ${plan.cells.length} runs.`);

    const watching = inTerminal(services);
    const { signal } = watching;
    const counts = await Promise.all(
      units.map(({ text }) => countText(entrant.target, text, signal).catch(() => estimate(text))),
    );
    const { resultsOf } = await bench({ cells: plan.cells, concurrency: flags.concurrency }, watching);
    showProgress("");

    const effects = effectsOf(resultsOf(plan.whole), plan.withoutEach.map(resultsOf), plan.whole.length);
    const reported = units.map((unit, index) => {
      const { scoreWithout, broke, fixed, p, pAdjusted, verdict } = effects[index]!;
      const { tokens, isExact } = counts[index]!;
      const { line, text } = unit;
      return {
        unit: all.indexOf(unit) + 1,
        source: sourceOf(unit.tool),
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
      };
    });
    const { score } = summarise(resultsOf(plan.whole));
    const { engine, model } = entrant.target;
    const verdicts: Record<Verdict, string> = words.verdicts;
    const rows = reported.map((each) => [
      `${each.unit}. ${each.source}:${each.line} ${shorten(each.text, 44)}`,
      `${each.tokensExact ? "" : "~"}${each.tokens}`,
      percent(each.scoreWithout),
      String(each.broke.length),
      String(each.fixed.length),
      each.pAdjusted?.toPrecision(2) ?? "-",
      verdicts[each.verdict],
    ]);
    writeExperiment(
      flags,
      {
        version: VERSION,
        variant: variant.name,
        engine: engine.label,
        model,
        cases: cases.length,
        score,
        units: reported,
      },
      [
        printable(`${variant.name}: ${percent(score)} on ${cases.length} cases, with ${model} on ${engine.label}`),
        table([["unit", "tokens", "without", "broke", "fixed", "p (Holm)", "verdict"], ...rows]),
        words.caveat,
      ],
    );
    const error = resultsOf(plan.cells).find((result) => result.error)?.error;
    if (error) tell(english.problem(error));
    return signal.aborted ? EXIT.interrupted : error ? EXIT.engine : EXIT.ok;
  });
