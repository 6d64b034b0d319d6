// The bench as the page shows it: the report of the stored runs, with each variant's place in it.
import { memo } from "../base/memo";
import { storedVerdict } from "../bench/judging";
import type { Results } from "../bench/results";
import type { LabView } from "../lab/read-lab";
import { reportOf, versusOf, type BenchRuns, type Report } from "./report";
import { NO_RULE, type VerdictRule, type Versus } from "./rule";
import { resultsOfStandings, type Standing } from "./standings";

/** What a lab keeps of its benches' rules. */
export interface StoredRules {
  baseline: string | null;
  /** That of the last bench on each set of models. */
  rules: readonly VerdictRule[];
}

export const NO_STORED_RULES: StoredRules = { baseline: null, rules: [] };

const isOn = (rule: VerdictRule, models: readonly string[]): boolean =>
  JSON.stringify(rule.models) === JSON.stringify(models);

export const ruleOn = ({ baseline, rules }: StoredRules, models: readonly string[]): VerdictRule => ({
  ...(rules.find((rule) => isOn(rule, models)) ?? NO_RULE),
  baseline,
});

/** A variant that is benched alone joins those that it will be compared with. */
export function withRule(stored: StoredRules, rule: VerdictRule): StoredRules {
  const before = ruleOn(stored, rule.models);
  const joins = rule.variants.length === 1 && before.variants.length > 0;
  const kept = joins ? { ...before, variants: [...new Set([...before.variants, ...rule.variants])] } : rule;
  return { ...stored, rules: [...stored.rules.filter((other) => !isOn(other, rule.models)), kept] };
}

export function withRenamedVariant({ baseline, rules }: StoredRules, name: string, newName: string): StoredRules {
  const renamed = (each: string) => (each === name ? newName : each);
  return {
    baseline: baseline && renamed(baseline),
    rules: rules.map((rule) => ({ ...rule, variants: rule.variants.map(renamed) })),
  };
}

export const storedVerdicts =
  (results: Results): BenchRuns["verdictOn"] =>
  (question, series) =>
    storedVerdict(results, series, question);

export interface ComparedStanding extends Standing {
  /** Against the baseline, on the same model. `index` is the baseline's place in the lab. */
  versus?: Versus & { index: number };
}

export interface StoredBench {
  report: Report;
  standings: ComparedStanding[];
}

export const storedBench = memo(
  (
    standings: readonly Standing[],
    lab: LabView,
    results: Results,
    { rules }: StoredRules,
    baseline: string | null,
  ): StoredBench => {
    const { cases } = lab.cases;
    const models = [...new Set(standings.flatMap(({ view }) => view.axes?.model ?? []))];
    const runs = { variants: resultsOfStandings(standings, cases), verdictOn: storedVerdicts(results) };
    const report = reportOf(
      { title: lab.manifest?.title ?? "", cases, opinions: lab.opinions },
      runs,
      ruleOn({ baseline, rules }, models),
    );
    const base = standings.find(({ view }) => view.spec.name === report.variants[0]?.name);
    return {
      report,
      standings: standings.map((standing) => {
        const reported = report.variants.find(({ name }) => name === standing.view.spec.name);
        const versus = reported && versusOf(reported);
        return versus ? { ...standing, versus: { ...versus, index: base!.view.index } } : standing;
      }),
    };
  },
);
