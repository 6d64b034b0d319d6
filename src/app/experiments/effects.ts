// The stored ablation, read as each unit's effect, and as marks for an editor's gutter.
import { useMemo } from "react";
import type { Result } from "../../core/bench/bench";
import { summarise } from "../../core/bench/summary";
import { effectsOf, type Effect } from "../../core/experiments/ablation";
import { textOf } from "../../core/experiments/units";
import type { AllWords } from "../../messages/languages";
import type { CodeEditorProps } from "../editors/CodeEditor";
import { useLabView } from "../lab/view";
import type { StoredAblation } from "../storage/database";
import { useAllWords } from "../words";
import { useExperiments } from "./store";

export type UnitEffect = StoredAblation["units"][number] & Effect & { results: Result[] };

const computed = new WeakMap<StoredAblation, { whole: Result[]; score: number | null; effects: UnitEffect[] }>();

export function readAblation(ablation: StoredAblation) {
  if (!computed.has(ablation)) {
    const resultsOf = (keys: readonly string[]) => keys.flatMap((key) => ablation.results.get(key) ?? []);
    const [whole, each] = [resultsOf(ablation.keys), ablation.units.map(({ keys }) => resultsOf(keys))];
    const effects = effectsOf(whole, each, ablation.keys.length).map((effect, index) => ({
      ...ablation.units[index]!,
      ...effect,
      results: each[index]!,
    }));
    computed.set(ablation, { whole, score: summarise(whole).score, effects });
  }
  return computed.get(ablation)!;
}

/** Null if it is of another variant, or of an earlier version of this one. */
export function useAblationOf(name: string | undefined): StoredAblation | null {
  const hash = useLabView().variants.find(({ spec }) => spec.name === name)?.read?.hash;
  return useExperiments(({ ablation }) =>
    ablation && ablation.variant.name === name && ablation.variantHash === hash ? ablation : null,
  );
}

/** In points of the score. */
export function changeText({ difference }: Effect, t: AllWords): string {
  if (difference === null) return "…";
  const points = Math.round(difference * 100);
  return `${points > 0 ? "+" : points < 0 ? "−" : "±"}${t.number(Math.abs(points))}`;
}

export const tokensText = (effects: readonly UnitEffect[], t: AllWords): string =>
  `${effects.every(({ tokens }) => tokens.isExact) ? "" : "≈"}${t.number(effects.reduce((sum, { tokens }) => sum + tokens.tokens, 0))}`;

/** Labels that take the place of line numbers. */
export interface Gutter {
  marks: { line: number; label: string; className: string; hint: string }[];
  onClick: (line: number) => void;
}

/** A line of several sentences shows the largest effect among them, and all their tokens. */
export function useGutter({ wordingOf, value: text }: CodeEditorProps): Gutter | undefined {
  const { variant, tool = null } = wordingOf ?? {};
  const t = useAllWords();
  const ablation = useAblationOf(variant);
  return useMemo(() => {
    if (!ablation || textOf(ablation.variant, tool) !== text) return undefined;
    const own = readAblation(ablation).effects.filter((effect) => effect.tool === tool);
    const marks = [...new Set(own.map(({ line }) => line))].map((line) => {
      const here = own.filter((effect) => effect.line === line);
      const largest = here.reduce((a, b) => (Math.abs(b.difference ?? 0) > Math.abs(a.difference ?? 0) ? b : a));
      const label = `${changeText(largest, t)} · ${tokensText(here, t)}`;
      return {
        line,
        label,
        className: `effect-${largest.verdict}`,
        hint: `${t.experiments.verdicts[largest.verdict]}. ${t.experiments.gutterHint}`,
      };
    });
    return marks.length > 0
      ? { marks, onClick: (line) => useExperiments.setState({ opened: { tool, line } }) }
      : undefined;
  }, [ablation, tool, text, t]);
}
