// Each case with every variant's reply, the ones that tell the variants apart first.
import type { ReactNode } from "react";
import { plain } from "../../core/base/json";
import { LIMITS } from "../../core/base/limits";
import { shorten } from "../../core/base/text";
import { groupsOf } from "../../core/cases/copies";
import { labelsOf } from "../../core/cases/labels";
import { hasNoCheck, turnsOf, type Case } from "../../core/cases/task";
import { expectedText } from "../../core/checks/expect";
import type { ReportedVariant } from "../../core/report/report";
import { isMemorised } from "../../core/score/changes";
import { shownOutcome, type Result } from "../../core/score/score";
import { reasonOf } from "../../messages/reasons";
import { OutcomeBadge } from "../badges";
import { useWords } from "../words";

const MOST_CHARACTERS = 1500;

interface Row {
  case: Case;
  /** By variant. */
  runs: Result[][];
}

const GROUPS = ["differing", "failing", "unchecked", "passing"] as const;

function groupOf({ runs }: Row): (typeof GROUPS)[number] {
  const outcomes = new Set(
    runs.flat().map(({ outcome }) => (outcome === "pass" || outcome === "unchecked" ? outcome : "failed")),
  );
  if (outcomes.size > 1) return "differing";
  return outcomes.has("pass") ? "passing" : outcomes.has("failed") ? "failing" : "unchecked";
}

/** Repeats that came to the same are shown once. */
function Run({ alike, isRepeated }: { alike: readonly Result[]; isRepeated: boolean }) {
  const t = useWords();
  const result = alike[0]!;
  const { outcome, calls, earlier = [], reply, findings } = result;
  const lines = findings.flatMap((finding) => ("lines" in finding && finding.lines) || []);
  return (
    <div className="stack">
      <p>
        <OutcomeBadge outcome={shownOutcome(result)} isStale={isMemorised(result)} />{" "}
        <span className="muted">
          {[
            isRepeated && `×${alike.length}`,
            isMemorised(result) && t.report.isExample,
            outcome !== "pass" && outcome !== "unchecked" && shorten(reasonOf(result, t), 400),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </p>
      {calls.length > 0 && (
        <code>
          {shorten(calls.map(({ tool = "", args = {} }) => `${plain(tool)}(${plain(args)})`).join(" → "), 400)}
        </code>
      )}
      {[...earlier, reply].filter(Boolean).map((text, index) => (
        <p key={index} className="well">
          {shorten(text, MOST_CHARACTERS)}
        </p>
      ))}
      {lines.length > 0 && lines.join() !== reply && <pre className="well muted">{lines}</pre>}
    </div>
  );
}

interface RepliesProps {
  variants: readonly ReportedVariant[];
  cases: readonly Case[];
  nameOf: (variant: ReportedVariant) => ReactNode;
}

export function Replies({ variants, cases, nameOf }: RepliesProps) {
  const t = useWords();
  // Later turns are given whole, under the label.
  const labels = labelsOf(cases.map((each) => ({ ...each, turns: [] })));
  const byCase = variants.map(
    ({ results }) => new Map(groupsOf(results, (result) => result.case).map((runs) => [runs[0]!.case, runs])),
  );
  const rows = cases
    .map((each) => ({ case: each, runs: byCase.map((own) => own.get(each.id) ?? []) }))
    .filter(({ runs }) => runs.flat().length > 0);
  const groups = GROUPS.map((group) => ({ group, all: rows.filter((row) => groupOf(row) === group) }));
  const expectedOf = (each: Case) =>
    turnsOf(each)
      .map(({ expect }) => expectedText(expect, t.checks))
      .filter(Boolean)
      .join(" → ");
  const card = ({ case: each, runs }: Row) => (
    <article key={each.id} className="card case">
      <h3 className="prose">
        {shorten(
          [labels.get(each.id), ...(each.turns ?? []).map(({ input }) => `→ ${input}`)].join("\n"),
          MOST_CHARACTERS,
        )}
      </h3>
      {!hasNoCheck(each) && <p className="muted">{t.bench.expected + t.colon + shorten(expectedOf(each), 400)}</p>}
      <div className="answers">
        {variants.map((variant, index) => (
          <div key={variant.name} className="stack">
            {variants.length > 1 && nameOf(variant)}
            {runs[index]!.length === 0 && <p className="muted">{t.run.notRun}</p>}
            {groupsOf(runs[index]!, ({ outcome, reply }) => outcome + reply)
              .slice(0, 3)
              .map((alike) => (
                <Run key={alike[0]!.repeat} alike={alike} isRepeated={runs[index]!.length > 1} />
              ))}
          </div>
        ))}
      </div>
    </article>
  );
  return (
    <section>
      <h2>{t.tabs.replies}</h2>
      {groups
        .filter(({ all }) => all.length > 0)
        .map(({ group, all }, index) => (
          <details key={group} open={group !== "passing" || index === 0}>
            <summary>{t.report.groups[group](all.length)}</summary>
            {all.slice(0, LIMITS.reportedCases).map(card)}
            {all.length > LIMITS.reportedCases && (
              <p className="muted">{t.report.more(all.length - LIMITS.reportedCases)}</p>
            )}
          </details>
        ))}
    </section>
  );
}
