// How a bench's verdicts are reached. The rule is stored with the bench, so they are the same wherever they are shown.
import type { Axes } from "../bench/model-axis";
import { preferredOf, type Preferred } from "../score/preferences";
import { decisionOf, type Decision, type Side, type Terms } from "../score/stopping";
import { comparePairs, type Comparison } from "../score/summary";

export interface VerdictRule {
  /** The variant that the others are compared with. Null for the first. */
  baseline: string | null;
  /** Those that were benched together, the baseline included. Their number makes each verdict stricter. */
  variants: readonly string[];
  /** The models that were compared, if several were. */
  models: readonly string[];
  mayStop: boolean;
}

/** For results that no bench is known to have made together. It may have stopped early, for all that is known. */
export const NO_RULE: VerdictRule = { baseline: null, variants: [], models: [], mayStop: true };

export interface Versus extends Comparison, Decision {
  /** The name of the variant that it is compared with. */
  against: string;
  /** What the user made of the two. Once that is sure, it is the verdict, whatever the checks say. */
  preferred?: Preferred;
  /** The last bench did not run the two together. */
  isEarlier?: true;
}

export interface Verdicts {
  versusBaseline?: Versus;
  /** Among several models: against the first variant on the same model. */
  versusFirstVariant?: Versus;
  /** Against the first model, with the same variant. */
  versusFirstModel?: Versus;
}

interface Compared extends Side {
  name: string;
  axes?: Axes;
}

/** Its name in the lab, whatever model it is on. */
export const variantName = ({ name, axes }: Omit<Compared, "results">): string => axes?.variant ?? name;

function withPreferred(versus: Versus, preferred: Preferred | undefined): Versus {
  if (!preferred || preferred.verdict === "unclear") return preferred ? { ...versus, preferred } : versus;
  return { ...versus, preferred, verdict: preferred.verdict, toMark: undefined, moreCases: undefined };
}

export const isByPreference = ({ preferred }: Pick<Versus, "preferred">): boolean =>
  (preferred?.verdict ?? "unclear") !== "unclear";

/** There is something to say of the two. */
export const isCompared = (versus: Versus | undefined): versus is Versus =>
  versus !== undefined && (versus.p !== null || versus.preferred !== undefined);

/**
 * Compares each variant that `otherOf` gives another for. `planned` is how many such pairs the rule had. A variant from
 * outside the rule changes none of their verdicts, and its own is corrected for them all.
 */
function verdictsAgainst(
  all: readonly Compared[],
  otherOf: (each: Compared) => Compared | undefined,
  planned: number,
  rule: VerdictRule,
  lab: Pick<Terms, "cases" | "opinions">,
): Map<Compared, Versus> {
  const pairs = all.flatMap((each) =>
    otherOf(each) && otherOf(each) !== each ? [[otherOf(each)!, each] as const] : [],
  );
  // With no more of them than were planned, one that the rule does not know has only been renamed.
  const inRule =
    pairs.length <= planned
      ? pairs
      : pairs.filter((pair) => pair.every((each) => rule.variants.includes(variantName(each))));
  function decided(family: typeof pairs, variants: number): [Compared, Versus][] {
    const comparisons = comparePairs(family.map(([other, each]) => [other.results, each.results]));
    return family.map(([other, each], index) => {
      const terms = { ...lab, variants, mayStop: rule.mayStop };
      const versus = {
        against: other.name,
        ...(family !== inRule && { isEarlier: true as const }),
        ...comparisons[index]!,
        ...decisionOf(other, each, comparisons[index]!, terms),
      };
      return [each, withPreferred(versus, preferredOf(other, each, terms))];
    });
  }
  return new Map([...(inRule === pairs ? [] : decided(pairs, pairs.length)), ...decided(inRule, planned)]);
}

/** For each of `all`, whose first is the baseline. */
export function verdictsOf(
  all: readonly Compared[],
  rule: VerdictRule,
  lab: Pick<Terms, "cases" | "opinions">,
): Verdicts[] {
  const [first] = all;
  const [variants, models] = [rule.variants.length, Math.max(1, rule.models.length)];
  const against = (otherOf: (each: Compared) => Compared | undefined, planned: number) =>
    verdictsAgainst(all, otherOf, Math.max(0, planned), rule, lab);
  const byBaseline = against(() => first, variants * models - 1);
  if (!first?.axes) return all.map((each) => (each === first ? {} : { versusBaseline: byBaseline.get(each) }));

  // Each direction answers its own question, and is corrected for its own number of comparisons.
  const at = (variant?: string, model?: string) =>
    all.find(({ axes }) => axes?.variant === variant && axes?.model === model);
  const byVariant = against(({ axes }) => at(first.axes!.variant, axes?.model), (variants - 1) * models);
  const byModel = against(({ axes }) => at(axes?.variant, first.axes!.model), (models - 1) * variants);
  return all.map((each) => {
    const [versusFirstVariant, versusFirstModel] = [byVariant.get(each), byModel.get(each)];
    // In the baseline's row or column, one of those is the same pair, which must not get a second verdict.
    const inLine = each.axes?.model === first.axes!.model || each.axes?.variant === first.axes!.variant;
    const versusBaseline = inLine ? (versusFirstVariant ?? versusFirstModel) : byBaseline.get(each);
    return { versusBaseline, versusFirstVariant, versusFirstModel };
  });
}
