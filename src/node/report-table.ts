import { nameOn, type Axes } from "../core/bench/model-axis";
import type { Report, ReportedVariant } from "../core/bench/report";
import { OUTCOMES } from "../core/score/score";
import { verdictOf, type Comparison } from "../core/score/summary";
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

function against(other: string, comparison: Comparison | undefined): string[] {
  if (typeof comparison?.pAdjusted !== "number") return [];
  const { fixed, broke, pAdjusted } = comparison;
  return [
    `${VERDICTS[verdictOf(comparison)]} ${other}: fixes ${fixed.length} and breaks ${broke.length} (p = ${pAdjusted.toPrecision(2)})`,
  ];
}

function remarks(variant: ReportedVariant, first: ReportedVariant): string[] {
  const { name, findings, flaky } = variant;
  const counts = Object.entries(findings).map(([code, count]) => `${code} ${count}`);
  const parts = [
    ...(first.axes
      ? [
          ...against(first.axes.variant, variant.versusFirstVariant),
          ...against(first.axes.model, variant.versusFirstModel),
        ]
      : against(first.name, variant.versusBaseline)),
    ...(flaky.length > 0 ? [`flaky: ${flaky.join(", ")}`] : []),
    ...(counts.length > 0 ? [`findings: ${counts.join(", ")}`] : []),
  ];
  return parts.length > 0 ? [`${name}: ${parts.join("; ")}`] : [];
}

/** A row for each variant and a column for each model. */
function modelTable(variants: readonly ReportedVariant[]): string {
  const namesOn = (axis: keyof Axes) => [...new Set(variants.flatMap(({ axes }) => axes?.[axis] ?? []))];
  function cell(place: Axes): string {
    const {
      score = null,
      medianMs = null,
      tokensPerRun = null,
    } = variants.find(({ name }) => name === nameOn(place)) ?? {};
    if (score === null || medianMs === null) return "-";
    return `${percent(score)}%, ${(medianMs / 1000).toFixed(1)} s, ${tokensPerRun?.toFixed(0) ?? "?"} tokens`;
  }
  const models = namesOn("model");
  const rows = namesOn("variant").map((variant) => [variant, ...models.map((model) => cell({ variant, model }))]);
  return rows.length === 0
    ? ""
    : `Score, median time and tokens of a run:\n${table([["variant", ...models], ...rows])}`;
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
  const notes = variants.flatMap((variant) => remarks(variant, variants[0]!));
  const blocks = [
    printable(`${lab}: ${[...targets].join(", ")}`),
    table([header, ...variants.map((variant) => row(variant, checkKeys))]),
    modelTable(variants),
    notes.map(printable).join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
