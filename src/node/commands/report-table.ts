import { nameOn, type Axes } from "../../core/bench/model-axis";
import { checkName } from "../../core/checks/expect";
import { isAutomatic, type StepKind } from "../../core/improve/steps";
import { TO_SETTLE } from "../../core/report/gates";
import { comparisonsOf, countFindings, type Report, type ReportedVariant } from "../../core/report/report";
import { isByPreference, isCompared, type Versus } from "../../core/report/rule";
import type { WordedStep } from "../../core/report/worded";
import { countColumns, hasPartialCredit, shownCounts, type CountColumn } from "../../core/score/summary";
import { words } from "../../messages/english";
import { causeRemarks, failedCallLines, labRemarks, programRemarks } from "../../messages/remarks";
import { groundsText, originText, overruledText, scoreText } from "../../messages/verdict";
import { indented, printable, table } from "../host/terminal";

const VERDICTS = { better: "better than", worse: "worse than", unclear: "too few cases to tell against" };

const TO_READ =
  "Unchecked replies get no score. To read them, open the lab's folder with `etabli FOLDER` and choose Replies, or add `--csv FILE`.";

const percent = (rate: number): string => (rate * 100).toFixed(0);

function row(variant: ReportedVariant, columns: readonly CountColumn[], checkKeys: readonly string[]): string[] {
  const { name, score, interval, counts, checks, tokens, waitedMs } = variant;
  return [
    name,
    score === null ? "-" : scoreText(variant, words),
    interval ? interval.map(percent).join("-") : "-",
    ...columns.map((column) => String(shownCounts(counts)[column])),
    ...checkKeys.map((key) => (checks[key] ? `${checks[key].pass}/${checks[key].total}` : "-")),
    String(tokens.prompt ?? "?"),
    String(tokens.completion ?? "?"),
    `${(waitedMs / 1000).toFixed(1)} s`,
  ];
}

function against(other: string, comparison: Versus | undefined): string[] {
  if (!isCompared(comparison)) return [];
  if (comparison.verdict === "identical") return [`identical to ${other}: they send the model the same requests`];
  const { fixed, broke, pAdjusted, toMark } = comparison;
  if (pAdjusted === null || isByPreference(comparison))
    return [`${VERDICTS[comparison.verdict]} ${other}: ${groundsText(comparison, words)}`];
  if (toMark) return [`the verdict against ${other} is ${words.review.leftOpen(toMark)}. ${TO_SETTLE}`];
  return [
    `${VERDICTS[comparison.verdict]} ${other}: fixes ${fixed.length} and breaks ${broke.length} (p = ${pAdjusted.toPrecision(2)})`,
  ];
}

function stopping({ casesNotRun, versusBaseline: versus }: ReportedVariant, isStopped: boolean): string[] {
  if (casesNotRun > 0 && (versus?.stoppedEarly ?? isStopped)) return [words.review.stoppedEarly(casesNotRun)];
  if (versus?.moreCases === undefined || !versus.isSequential || casesNotRun > 0 || versus.p === null) return [];
  return [words.review.moreCases(versus.moreCases).replace(/^A(.*)\.$/, "a$1")];
}

function remarks(variant: ReportedVariant, all: readonly ReportedVariant[]): string[] {
  const first = all[0]!;
  const seen = variant.examples?.size ?? 0;
  const { name, results, flaky, marked, passedEveryTime } = variant;
  const counts = Object.entries(countFindings(results)).map(([code, count]) => `${code} ${count}`);
  const parts = [
    ...(first.axes
      ? [
          ...against(first.axes.variant, variant.versusFirstVariant),
          ...against(first.axes.model, variant.versusFirstModel),
        ]
      : against(first.name, variant.versusBaseline)),
    ...stopping(
      variant,
      all.some(({ versusBaseline }) => versusBaseline?.stoppedEarly),
    ),
    ...(seen > 0 ? [`${seen} case(s) are among its examples, and count in neither score nor verdict`] : []),
    ...(hasPartialCredit(variant) ? [words.scoring.checkScore(words.percent(variant.checkScore))] : []),
    ...(marked ? [words.scoring.marked(marked)] : []),
    ...(passedEveryTime === undefined ? [] : [words.report.everyTime(words.percent(passedEveryTime))]),
    ...(flaky.length > 0 ? [`flaky: ${flaky.join(", ")}`] : []),
    ...(counts.length > 0 ? [`findings: ${counts.join(", ")}`] : []),
  ];
  const overruled = comparisonsOf(variant).map((versus) => overruledText(name, versus, words));
  return [parts.join("; "), ...overruled, ...failedCallLines(variant, words), ...programRemarks(variant, words)]
    .filter(Boolean)
    .map((line) => `${name}: ${line}`);
}

/** A row for each variant and a column for each model. */
function modelTable(variants: readonly ReportedVariant[]): string {
  const namesOn = (axis: keyof Axes) => [...new Set(variants.flatMap(({ axes }) => axes?.[axis] ?? []))];
  function cell(place: Axes): string {
    const variant = variants.find(({ name }) => name === nameOn(place));
    const { medianMs = null, tokensPerRun = null } = variant ?? {};
    if (!variant || medianMs === null) return "-";
    return `${scoreText(variant, words)}, ${(medianMs / 1000).toFixed(1)} s, ${tokensPerRun?.toFixed(0) ?? "?"} tokens`;
  }
  const models = namesOn("model");
  const rows = namesOn("variant").map((variant) => [variant, ...models.map((model) => cell({ variant, model }))]);
  return rows.length === 0
    ? ""
    : `Score, median time and tokens of a run:\n${table([["variant", ...models], ...rows])}`;
}

function stepText({ variant, step, message, why, changes }: WordedStep): string {
  const improves = isAutomatic(step as StepKind)
    ? [`To have every step tried for you: etabli tune LAB --variant ${variant} --out DIR`]
    : [];
  const lines = [`${words.experiments.nextStepFor(variant)}: ${message}`, ...changes.map((line) => `  ${line}`), why];
  return [...lines, ...improves].map(printable).join("\n");
}

export function reportTable(report: Report, next?: WordedStep): string {
  const { title, variants } = report;
  const checkKeys = [...new Set(variants.flatMap(({ checks }) => Object.keys(checks)))];
  const columns = countColumns(variants);
  const header = ["variant", "score", "95%", ...columns, ...checkKeys.map(checkName), "tokens in", "out", "time"];
  const targets = new Set(variants.map((each) => originText(each, words)));
  const notes = variants.flatMap((variant) => remarks(variant, variants));
  const blocks = [
    printable(`${title}: ${[...targets].join(", ")}`),
    causeRemarks(variants, words).map(indented).join("\n"),
    table([header, ...variants.map((variant) => row(variant, columns, checkKeys))]),
    modelTable(variants),
    notes.map(indented).join("\n"),
    variants.some(({ counts, program }) => counts.unchecked > 0 && !program) ? TO_READ : "",
    labRemarks(report, words).map(printable).join("\n"),
    next && stepText(next),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
