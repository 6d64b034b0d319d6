// An ablation, read as each unit's effect, and as marks for an editor's gutter.
import { useMemo } from "react";
import { readAblation, sampleOf, type UnitEffect } from "../../core/improve/ablation";
import type { Tally } from "../../core/report/standings";
import { casesThatCount } from "../../core/run/conversation";
import type { Count } from "../../core/run/tokens";
import { changeText, tokensText } from "../../messages/effects";
import { tokensKey } from "../platform/database-schema";
import { usePreferences, useWords } from "../ui/page-hooks";
import { useExperiments, useLabView, useResults, useSession } from "./session";
import { useOrigin } from "./targets";

export type CountedEffect = UnitEffect & { tokens: Count };

const NO_ABLATION = { whole: undefined, effects: [], isStale: false };

/** What the stored runs say of this variant as it is now, on the model that it would run on. */
export function useAblationOf(name: string | undefined): {
  whole: Tally | undefined;
  effects: CountedEffect[];
  isStale: boolean;
} {
  const { variants, cases } = useLabView();
  const view = variants.find(({ spec }) => spec.name === name);
  const variant = view?.read?.variant;
  const results = useResults((state) => variant && state.results);
  const caseCount = useExperiments((state) => state.caseCount);
  const tokens = useExperiments((state) => state.tokens);
  const repeats = usePreferences((state) => state.repeats);
  const origin = JSON.stringify(useOrigin(view));
  const sample = sampleOf(variant ? casesThatCount(variant, cases.cases) : cases.cases, caseCount ?? Infinity);
  return useMemo(() => {
    if (!variant || !results) return NO_ABLATION;
    const { whole, effects, isStale } = readAblation(results, variant, JSON.parse(origin), { cases: sample, repeats });
    // Another variant may happen to be this one without a line, but only an ablation counts a unit's tokens.
    const counted = effects.flatMap((effect) => {
      const count = tokens.get(tokensKey(whole.scored[0]!.model, effect.text));
      return count ? { ...effect, tokens: count } : [];
    });
    return { whole, effects: counted, isStale };
  }, [variant, results, origin, sample, repeats, tokens]);
}

/** Labels that take the place of line numbers. */
export interface Gutter {
  marks: { line: number; label: string; className: string; hint: string }[];
  onClick: (line: number) => void;
}

/** A line of several sentences shows the largest effect among them, and all their tokens. */
export function useGutter(wordingOf?: { variant: string; tool: string | null }): Gutter | undefined {
  const { variant, tool = null } = wordingOf ?? {};
  const t = useWords();
  const { screen } = useSession();
  const { effects, isStale } = useAblationOf(variant);
  return useMemo(() => {
    const own = effects.filter((effect) => effect.tool === tool);
    const marks = [...new Set(own.map(({ line }) => line))].map((line) => {
      const here = own.filter((effect) => effect.line === line);
      const largest = here.reduce((a, b) => (Math.abs(b.difference ?? 0) > Math.abs(a.difference ?? 0) ? b : a));
      const label = `${changeText(largest, t)} · ${isStale ? t.bench.stale : tokensText(here, t)}`;
      return {
        line,
        label,
        className: isStale ? "effect-unseen" : `effect-${largest.verdict}`,
        hint: `${t.experiments.verdicts[largest.verdict]}. ${isStale ? t.run.staleHints.otherModel : t.experiments.gutterHint}`,
      };
    });
    return variant !== undefined && marks.length > 0
      ? { marks, onClick: (line) => screen.setState({ effect: { variant, tool, line } }) }
      : undefined;
  }, [effects, isStale, variant, tool, screen, t]);
}
