const Z_95 = 1.959963984540054;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** Kish's count of what groups of these sizes are worth: their number if they are equal, and less if one outweighs the rest. */
export const effectiveCount = (sizes: readonly number[]): number =>
  sum(sizes) ** 2 / sum(sizes.map((size) => size * size));

/** Wilson's 95% interval. Unlike mean ± standard errors, it keeps a width at 0 and at 1. */
export function wilson(rate: number, cases: number): [number, number] {
  const spread = (Z_95 * Z_95) / cases;
  const centre = (rate + spread / 2) / (1 + spread);
  const half = (Z_95 * Math.sqrt((rate * (1 - rate)) / cases + spread / (4 * cases))) / (1 + spread);
  return [rate === 0 ? 0 : centre - half, rate === 1 ? 1 : centre + half];
}

/** Multiples of 1/2520 are exact for up to ten repeats, whatever errors left of them. */
const GRID = 2520;
const MOST_SUMS = 200_000;
const RESCALING = 64;
const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The chances of 0 to `most` heads in fair tosses. The count of ways is kept small, since it would overflow. */
function binomial(tosses: number, most: number): Float64Array {
  const chances = new Float64Array(most + 1);
  let [ways, halvings] = [1, tosses];
  for (let heads = 0; heads <= Math.min(most, tosses); heads++) {
    chances[heads] = ways * 2 ** -halvings;
    ways = (ways * (tosses - heads)) / (heads + 1);
    if (ways > 2 ** RESCALING) [ways, halvings] = [ways / 2 ** RESCALING, halvings - RESCALING];
  }
  return chances;
}

/**
 * The exact two-sided sign-flip test on per-case differences: how often random signs give a sum this far from 0.
 * With differences of ±1 it is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  const scaled = (grid: number) =>
    differences.map((difference) => Math.round(difference * grid)).filter((size) => size !== 0);
  const reduced = (sizes: number[]) => {
    const unit = sizes.reduce((common, size) => gcd(common, Math.abs(size)), 0);
    return sizes.map((size) => size / unit);
  };
  const totalOf = (sizes: number[]) => sum(sizes.map(Math.abs));
  const exact = reduced(scaled(GRID));
  const sizes = totalOf(exact) > MOST_SUMS ? reduced(scaled(60)) : exact;

  // The distribution is symmetric, so only the tail up to the smaller side's sum is needed.
  const gains = totalOf(sizes.filter((size) => size > 0));
  const smaller = Math.min(gains, totalOf(sizes) - gains);
  // With one repeat every size is 1, and a large bench then needs no pass for each.
  const larger = sizes.map(Math.abs).filter((size) => size > 1);
  const chances = binomial(sizes.length - larger.length, smaller);
  for (const size of larger) {
    for (let total = smaller; total >= 0; total--)
      chances[total] = (chances[total]! + (total >= size ? chances[total - size]! : 0)) / 2;
  }
  return Math.min(1, 2 * sum([...chances]));
}

/** Holm's correction for testing several variants against one baseline. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = pValues.map(() => 1);
  let highest = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].toSorted(([, a], [, b]) => a - b).entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** Interpolates between ranks, so the median of two values is their mean. */
export function quantile(values: readonly number[], share: number): number | null {
  const sorted = new Float64Array(values).toSorted();
  const rank = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (rank - Math.floor(rank));
}
