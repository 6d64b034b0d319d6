export function numberFormats(locale: string) {
  const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 });
  const tenths = new Intl.NumberFormat(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  const percent = new Intl.NumberFormat(locale, { style: "percent" });
  const significant = new Intl.NumberFormat(locale, { maximumSignificantDigits: 2 });
  return {
    /** `null` is a figure that the engine did not give. */
    number: (value: number | null) => (value === null ? "?" : whole.format(value)),
    decimal: (value: number) => significant.format(value),
    exact: (value: number) => value.toLocaleString(locale, { maximumSignificantDigits: 15 }),
    date: (time: number) => new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }),
    bytes: (bytes: number) => {
      const [unit, size] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
      return new Intl.NumberFormat(locale, { style: "unit", unit, maximumSignificantDigits: 3 }).format(bytes / size);
    },
    percent: (rate: number) => percent.format(rate),
    chance: (p: number) => new Intl.NumberFormat(locale, { style: "percent", maximumSignificantDigits: 2 }).format(p),
    probability: (p: number) => (p < 0.001 ? `p < ${significant.format(0.001)}` : `p = ${significant.format(p)}`),
    duration: (ms: number): string => {
      if (ms < 1000) return `${whole.format(ms)}\u00a0ms`;
      if (ms < 60_000) return `${tenths.format(ms / 1000)}\u00a0s`;
      const seconds = Math.round(ms / 1000);
      return `${whole.format(Math.floor(seconds / 60))}\u00a0min\u00a0${seconds % 60}\u00a0s`;
    },
  };
}

/** A function that counts things in a language: `3 cases`, `1 case`. */
export function counter(locale: string): (count: number, one: string, many?: string) => string {
  const rules = new Intl.PluralRules(locale);
  const format = new Intl.NumberFormat(locale);
  return (count, one, many = `${one}s`) => `${format.format(count)} ${rules.select(count) === "one" ? one : many}`;
}
