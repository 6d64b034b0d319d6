// The figures that a guide quotes, such as `{{score rules}}`.
import type { Report } from "../core/report/report";
import type { Standing, Tally } from "../core/report/standings";
import type { Rate } from "../core/score/agreement";
import type { Words } from "./languages";
import { verdictSentence } from "./verdict";

interface Known {
  standings: readonly Standing[];
  report: Report;
  /** The learner's last prediction. */
  choice: string | undefined;
}

const runsOf = ({ results, summary }: Tally): number =>
  results.length - summary.counts.error - summary.counts.unchecked;
const share = (tally: Tally, count: number) => (runsOf(tally) > 0 ? `${count}/${runsOf(tally)}` : null);
const rate = (agreement: Rate | undefined) => (agreement?.total ? `${agreement.agreed}/${agreement.total}` : null);

const OF_A_VARIANT = new Map<string, (standing: Standing, t: Words) => string | null>([
  ["score", (standing) => share(standing, standing.summary.counts.pass)],
  ["invalid", (standing) => share(standing, standing.summary.counts.invalid)],
  [
    "tokens",
    ({ summary: { tokensPerRun } }, t) => (tokensPerRun === null ? null : t.run.tokens(Math.round(tokensPerRun))),
  ],
]);

const OF_THE_LAB = new Map<string, (known: Known, t: Words) => string | null>([
  ["verdict", ({ report }, t) => verdictSentence(report.variants, t).join(" ")],
  ["choice", ({ choice }, t) => choice ?? t.guide.noChoice],
  ["judge-passed", ({ report }) => rate(report.judge?.right)],
  ["judge-caught", ({ report }) => rate(report.judge?.wrong)],
]);

/** Null if it names no figure, or no variant of this lab. */
export function figureText(written: string, known: Known, t: Words): string | null {
  const [, kind = "", name] = /^\{\{\s*(\S+?)(?:\s+(.+?))?\s*\}\}$/.exec(written) ?? [];
  const standing = known.standings.find(({ view }) => (view.axes?.variant ?? view.spec.name) === name);
  const text =
    name === undefined ? OF_THE_LAB.get(kind)?.(known, t) : standing && OF_A_VARIANT.get(kind)?.(standing, t);
  return text === undefined ? null : (text ?? t.guide.noFigure);
}
