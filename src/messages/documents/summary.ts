// A bench in a few lines of Markdown, for a pull request.
import { oneLine, shorten } from "../../core/base/text";
import { labelsOf } from "../../core/cases/labels";
import type { Case } from "../../core/cases/task";
import { withoutHomes } from "../../core/edits/for-sharing";
import { sinceBaseline, type Baseline } from "../../core/report/gates";
import { comparisonsOf, warningsOf, type Report, type ReportedVariant } from "../../core/report/report";
import type { Result } from "../../core/score/score";
import type { Words } from "../languages";
import { reasonOf } from "../reasons";
import { causeRemarks, programRemarks } from "../remarks";
import { originText, scoreFacts, scoreText, verdictSentence } from "../verdict";
import { quoted, table, text } from "./markdown";

const MOST_LISTED = 5;
/** Below what GitHub takes in a comment, even with 16 variants on 8 models. */
const MOST_CHARACTERS = 60_000;

const lastLineOf = ({ findings }: Result): string | undefined =>
  findings.flatMap((finding) => ("lines" in finding ? finding.lines.split("\n") : [])).at(-1);

interface Surroundings {
  cases: readonly Case[];
  baseline?: Baseline;
  /** Why the build fails. */
  failures?: readonly string[];
}

export function toSummary(report: Report, { cases, baseline, failures = [] }: Surroundings, t: Words): string {
  const { title, variants } = report;
  const words = t.report;
  const labels = labelsOf(cases);

  function changeBlocks(
    { results }: ReportedVariant,
    heading: string,
    changes: Record<"fixed" | "broke", string[]>,
  ): string[] {
    const line = (id: string) => {
      const failed = results.find((result) => result.case === id && result.outcome !== "pass");
      const why =
        failed && changes.broke.includes(id)
          ? t.colon +
            quoted(shorten(oneLine([reasonOf(failed, t), lastLineOf(failed)].filter(Boolean).join(t.colon)), 160))
          : "";
      return `- ${quoted(shorten(oneLine(labels.get(id) ?? id), 80))}${why}`;
    };
    const lists = (["broke", "fixed"] as const).flatMap((way) => {
      const ids = changes[way];
      const more = ids.length > MOST_LISTED ? [`- ${words.andMore(ids.length - MOST_LISTED)}`] : [];
      return ids.length === 0
        ? []
        : [`${words[way](ids.length)}`, [...ids.slice(0, MOST_LISTED).map(line), ...more].join("\n")];
    });
    return [`**${text(heading)}**`, ...(lists.length > 0 ? lists : [words.noChange])];
  }

  const [lead, rest] = verdictSentence(variants, t);
  const blocks = [
    `### ${text(lead)}`,
    text(rest),
    ...failures.map((failure) => `> ${text(failure)}`),
    table([
      [t.variants.variant, words.score, words.interval, ""],
      ...variants.map((each) => [
        each.name,
        scoreText(each, t),
        each.interval?.map(t.percent).join(" – ") ?? "–",
        scoreFacts(each, t).join(" · "),
      ]),
    ]),
    variants.some(({ versusBaseline }) => versusBaseline?.stoppedEarly) ? text(t.review.says.stopped) : "",
    ...causeRemarks(variants, t).map(text),
    ...variants.flatMap((each) =>
      programRemarks(each, t).map((remark) => text(`${each.name}${t.colon}${remark.replaceAll("`", "")}`)),
    ),
    ...warningsOf(variants.flatMap(({ results }) => results)).map((warning) =>
      text(t.problem(warning).replaceAll("`", "")),
    ),
    ...variants.flatMap((each) => [
      ...(baseline?.has(each.name)
        ? changeBlocks(each, words.sinceSaved(each.name), sinceBaseline(each, baseline))
        : []),
      ...comparisonsOf(each).flatMap((versus) =>
        changeBlocks(each, t.replies.against(each.name, versus.against), versus),
      ),
    ]),
  ].filter(Boolean);
  let length = 0;
  const fitting = blocks.filter((block) => (length += block.length + 2) < MOST_CHARACTERS);
  const origins = new Set(variants.map((each) => originText(each, t)));
  const footer = text([title, ...origins].join(" · "));
  return withoutHomes(`${[...fitting, ...(fitting.length < blocks.length ? ["…"] : []), footer].join("\n\n")}\n`);
}
