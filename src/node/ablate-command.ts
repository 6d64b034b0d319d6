import { runBench, type Cell, type Result } from "../core/bench/bench";
import { summarise } from "../core/bench/summary";
import { countText, estimate } from "../core/context/tokens";
import { effectsOf, planAblation, sampleOf, type Verdict } from "../core/experiments/ablation";
import { unitsOf } from "../core/experiments/units";
import { fail } from "../core/problem";
import { shorten } from "../core/text";
import { experiments as words } from "../messages/en/experiments";
import { connectVariants } from "./engines";
import { english } from "./english";
import { percent, runExperiment, sourceOf, VERSION, writeExperiment, type ExperimentFlags } from "./experiment";
import { EXIT, ExitError, printable, showProgress, stopOnInterrupt, table, tell } from "./terminal";
import { warnOnce } from "./warnings";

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

    const finished = new Map<Cell, Result>();
    const signal = stopOnInterrupt();
    const counts = await Promise.all(
      units.map(({ text }) => countText(entrant.target, text, signal).catch(() => estimate(text))),
    );
    function onResult(cell: Cell, result: Result): void {
      finished.set(cell, result);
      showProgress(`${finished.size} of ${plan.cells.length} runs`);
    }
    await runBench(plan.cells, { ...services, concurrency: flags.concurrency, signal, onResult, onWarning: warnOnce });
    showProgress("");

    const resultsOf = (cells: readonly Cell[]) => cells.flatMap((cell) => finished.get(cell) ?? []);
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
    const error = [...finished.values()].find((result) => result.error)?.error;
    if (error) tell(english.problem(error));
    return signal.aborted ? EXIT.interrupted : error ? EXIT.engine : EXIT.ok;
  });
