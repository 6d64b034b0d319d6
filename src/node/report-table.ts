import type { Report, ReportedVariant } from "../core/bench/report";
import { OUTCOMES } from "../core/bench/score";
import { verdictOf } from "../core/bench/summary";
import { printable, table } from "./terminal";

const VERDICTS = { better: "better than", worse: "worse than", unclear: "too few cases to tell against" };

const percent = (rate: number): string => (rate * 100).toFixed(0);

function row(variant: ReportedVariant, checkKeys: readonly string[]): string[] {
  const { name, score, interval, counts, checks, tokens, ms } = variant;
  return [
    name,
    score === null ? "-" : `${percent(score)}%`,
    interval ? interval.map(percent).join("-") : "-",
    ...[...OUTCOMES, "repaired" as const].map((outcome) => String(counts[outcome])),
    ...checkKeys.map((key) => (checks[key] ? `${checks[key].pass}/${checks[key].total}` : "-")),
    String(tokens.prompt ?? "?"),
    String(tokens.completion ?? "?"),
    `${(ms / 1000).toFixed(1)} s`,
  ];
}

function remarks({ name, findings, flaky, versusBaseline }: ReportedVariant, baseline: string): string[] {
  const counts = Object.entries(findings).map(([code, count]) => `${code} ${count}`);
  const { fixed, broke, pAdjusted } = versusBaseline ?? {};
  const verdict = versusBaseline && VERDICTS[verdictOf(versusBaseline)];
  const parts = [
    ...(fixed && broke && typeof pAdjusted === "number"
      ? [`${verdict} ${baseline}: fixes ${fixed.length} and breaks ${broke.length} (p = ${pAdjusted.toPrecision(2)})`]
      : []),
    ...(flaky.length > 0 ? [`flaky: ${flaky.join(", ")}`] : []),
    ...(counts.length > 0 ? [`findings: ${counts.join(", ")}`] : []),
  ];
  return parts.length > 0 ? [`${name}: ${parts.join("; ")}`] : [];
}

export function reportTable({ lab, variants }: Report): string {
  const checkKeys = [...new Set(variants.flatMap(({ checks }) => Object.keys(checks)))];
  const header = [
    "variant",
    "score",
    "95%",
    ...OUTCOMES,
    "repaired",
    ...checkKeys.map((key) => key.replace(/^fields\./, "")),
    "tokens in",
    "out",
    "time",
  ];
  const targets = new Set(variants.map(({ engine, model }) => `${model} on ${engine}`));
  const notes = variants.flatMap((variant) => remarks(variant, variants[0]?.name ?? ""));
  const blocks = [
    printable(`${lab}: ${[...targets].join(", ")}`),
    table([header, ...variants.map((variant) => row(variant, checkKeys))]),
    notes.map(printable).join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
