import { fail } from "../../core/base/problem";
import { shorten } from "../../core/base/text";
import { ablate } from "../../core/improve/ablate";
import { changesNeeded, outOfReach, sampleOf, type Verdict } from "../../core/improve/ablation";
import { unitsOf, type Unit } from "../../core/improve/units";
import { countText, estimate } from "../../core/run/tokens";
import type { Result } from "../../core/score/score";
import { summarise } from "../../core/score/summary";
import { experiments as words } from "../../messages/en/experiments";
import { connectJudge, connectVariants } from "../host/engines";
import { english } from "../host/english";
import { inTerminal } from "../host/progress";
import { EXIT, ExitError, printable, table, tell } from "../host/terminal";
import { percent, runExperiment, sourceOf, VERSION, writeExperiment, type ExperimentFlags } from "./experiment";

export interface AblateFlags extends ExperimentFlags {
  units?: number[];
  cases?: number;
  oneByOne?: boolean;
}

export const ablateCommand = (path: string, flags: AblateFlags): Promise<number> =>
  runExperiment(path, flags, async (lab, services) => {
    const variant = lab.variants[0]!;
    const all = unitsOf(variant);
    if (all.length === 0) fail({ code: "nothing-to-ablate", variant: variant.name });
    if (flags.units?.some((number) => number > all.length))
      throw new ExitError(EXIT.usage, `--units goes up to ${all.length} for this variant.`);
    const isChosen = (_: unknown, index: number) => flags.units?.includes(index + 1) ?? true;
    const units = all.filter(isChosen);
    const cases = sampleOf(lab.cases, flags.cases ?? Infinity);
    const entrant = (await connectVariants([variant], flags))[0]!;
    const judge = await connectJudge(lab, flags);
    const { repeats, concurrency, oneByOne } = flags;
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

    const watching = inTerminal(services, flags, `about ${runs}`);
    const { signal } = watching;
    const counts = await Promise.all(
      units.map(({ text }) => countText(entrant.target, text, signal).catch(() => estimate(text))),
    );
    const plan = { entrant, isChosen, cases, repeats, approved: flags.trust ?? false, concurrency, oneByOne };
    const { whole, effects, problem } = await ablate({ ...watching, ...plan, judge, onWhole });
    watching.end();

    const numberOf = ({ tool, start }: Unit) => all.findIndex((unit) => unit.tool === tool && unit.start === start) + 1;
    const reported = units.map((unit, index) => {
      const { scoreWithout, broke, fixed, p, pAdjusted, verdict, removed } = effects[index]!;
      const { tokens, isExact } = counts[index]!;
      const { line, text } = unit;
      return {
        unit: numberOf(unit),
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
        removed: removed.map(numberOf),
      };
    });
    const { score } = summarise(whole);
    const { engine, model } = entrant.target;
    const verdicts: Record<Verdict, string> = words.verdicts;
    const rows = reported.map((each) => [
      `${each.unit}. ${each.source}:${each.line} ${shorten(each.text, 44)}`,
      `${each.tokensExact ? "" : "~"}${each.tokens}`,
      percent(each.scoreWithout),
      String(each.broke.length),
      String(each.fixed.length),
      each.pAdjusted?.toPrecision(2) ?? "-",
      verdicts[each.verdict] + (each.removed.length > 1 ? `, ${words.inGroup(each.removed.length)}` : ""),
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
    if (problem) tell(english.problem(problem));
    return signal.aborted ? EXIT.interrupted : problem ? EXIT.engine : EXIT.ok;
  });
