import { attempt } from "../../core/base/problem";
import { shorten } from "../../core/base/text";
import { labelsOf } from "../../core/cases/labels";
import { forSharing, withoutHomes } from "../../core/edits/for-sharing";
import { manifestOf } from "../../core/lab/lab-files";
import { casesOfFiles, type NotebookEntry } from "../../core/report/notebook";
import { comparisonsOf, type Report, type ReportedVariant } from "../../core/report/report";
import { isByPreference, type Versus } from "../../core/report/rule";
import { expectedIn } from "../../core/report/sheet";
import type { WordedStep } from "../../core/report/worded";
import { shownOutcome } from "../../core/score/score";
import { countColumns, passKindOfAll, shownCounts, type CountColumn } from "../../core/score/summary";
import type { Words } from "../languages";
import { reasonOf } from "../reasons";
import { causeRemarks, failedCallLines, labRemarks } from "../remarks";
import { groundsText, overruledText, scoreText, toMarkText } from "../verdict";
import { fenced, table, text } from "./markdown";

export type Exported = Pick<NotebookEntry, "time" | "note" | "manifest" | "files">;

function scoreRow(variant: ReportedVariant, columns: readonly CountColumn[], t: Words): string[] {
  const { name, interval, counts, tokens, stale, casesNotRun, passedEveryTime } = variant;
  const figures = columns.map((column) => t.number(shownCounts(counts)[column]));
  return [
    [name, stale && t.bench.stale, casesNotRun > 0 && t.bench.counts.notRun(casesNotRun)].filter(Boolean).join(" · "),
    [scoreText(variant, t), passedEveryTime !== undefined && t.report.everyTime(t.percent(passedEveryTime))]
      .filter(Boolean)
      .join(" · "),
    interval?.map(t.percent).join(" – ") ?? "–",
    ...figures,
    `${t.number(tokens.prompt)} → ${t.number(tokens.completion)}`,
  ];
}

function comparisonLine(name: string, versus: Versus, t: Words): string {
  const { verdict, against, pAdjusted, toMark } = versus;
  const test = pAdjusted === null || isByPreference(versus) ? "" : ` (${t.probability(pAdjusted)})`;
  const sentences = [
    `${text(t.bench.verdicts[verdict](against))} ${groundsText(versus, t)}${test}`,
    toMark && toMarkText(toMark, t),
    text(overruledText(name, versus, t)),
  ];
  return `- **${text(name)}.** ${sentences.filter(Boolean).join(". ")}`;
}

export function toMarkdown(entry: Exported, report: Report, t: Words, next?: WordedStep): string {
  const { title, variants } = report;
  const { report: words, outcomes } = t;
  const specs = attempt(() => manifestOf(entry)).value?.variants ?? [];
  const { files: shared } = forSharing(entry);
  const paths = new Set([entry.manifest, ...specs.flatMap(({ files }) => Object.values(files))]);
  const comparisons = variants.flatMap((variant) =>
    comparisonsOf(variant).map((versus) => comparisonLine(variant.name, versus, t)),
  );
  const isStoppedEarly = variants.some(({ versusBaseline }) => versusBaseline?.stoppedEarly);
  const labels = labelsOf(casesOfFiles(entry.files, entry.manifest).cases);
  const details = variants.flatMap(({ name, engine, model, results, checks: tallies }) => {
    const failing = results.filter((result) => shownOutcome(result) !== "pass");
    const checks = Object.entries(tallies).map(([key, { pass, total }]) => `${t.checks.name(key)} ${pass}/${total}`);
    const rows = failing.map((result) => [
      shorten(labels.get(result.case) ?? result.input, 160),
      shorten(expectedIn(result, words.failure), 160),
      outcomes[shownOutcome(result)],
      shorten(reasonOf(result, t), 160),
    ]);
    return [
      `## ${text(name)}`,
      text([t.run.origin(model, engine), ...checks].join(" · ")),
      rows.length > 0 ? table([[t.bench.case, t.bench.expected, words.outcome, words.why], ...rows]) : words.allPass,
    ];
  });
  const columns = countColumns(variants);
  const header = [
    t.variants.variant,
    words.score,
    words.interval,
    ...columns.map((column) => outcomes[column === "pass" ? (passKindOfAll(variants) ?? column) : column]),
    t.context.tokens,
  ];
  const blocks = [
    `# ${text(title)}`,
    t.date(entry.time),
    entry.note.split(/\n+/).map(text).join("\n\n"),
    ...causeRemarks(variants, t).map(text),
    table([header, ...variants.map((variant) => scoreRow(variant, columns, t))]),
    comparisons.join("\n"),
    variants
      .flatMap((each) => failedCallLines(each, t).map((line) => `- **${text(each.name)}.** ${text(line)}`))
      .join("\n"),
    isStoppedEarly && text(t.review.says.stopped),
    ...labRemarks(report, t).map(text),
    words.method,
    ...(next
      ? [
          `## ${text(t.experiments.nextStepFor(next.variant))}`,
          text(`${next.message} ${next.why}`),
          next.changes.length > 0 && fenced(next.changes.join("\n")),
        ]
      : []),
    ...details,
    `## ${t.views.files}`,
    ...[...paths].flatMap((path) => [`### ${text(path)}`, fenced(shared.get(path) ?? "")]),
  ];
  return withoutHomes(`${blocks.filter(Boolean).join("\n\n")}\n`);
}
