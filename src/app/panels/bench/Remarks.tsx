// What to know before trusting the scores.
import { memo } from "../../../core/base/memo";
import { groupsOf } from "../../../core/cases/copies";
import type { Rules } from "../../../core/checks/compare";
import { withManifestValue } from "../../../core/edits/edit";
import type { Report } from "../../../core/report/report";
import type { Standing } from "../../../core/report/standings";
import { seenCases } from "../../../core/run/conversation";
import { loosenings, withRules, type Loosening } from "../../../core/score/looser";
import type { Result } from "../../../core/score/score";
import { Note, Prose } from "../../../display/ProblemNote";
import { causeRemarks, judgeRemark, looseningRemark, rulesText, scoreRemarks } from "../../../messages/remarks";
import { useIsBusy, useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

const named = ({ view, results }: Standing) => ({ name: view.spec.name, results });

export function Causes({ standings }: { standings: readonly Standing[] }) {
  const t = useWords();
  return causeRemarks(standings.filter(({ isStale }) => !isStale).map(named), t).map((text) => (
    <Note key={text} tone="warn">
      <Prose text={text} />
    </Note>
  ));
}

const looserOf = memo((rules: Rules, ...variants: Result[][]) => loosenings(variants.flat(), rules));

function Looser({ standings, compare }: { standings: readonly Standing[]; compare: Rules }) {
  const t = useWords();
  const { lab } = useSession();
  function allow({ rules }: Loosening): void {
    const paths = [...withRules(compare, rules)].filter(([path]) => rules.some(([changed]) => changed === path));
    lab.edit((files) => paths.reduce((next, [path, rule]) => withManifestValue(next, ["compare", path], rule), files), {
      label: t.scoring.loosened(rulesText(rules)),
    });
  }
  return looserOf(compare, ...standings.map(({ results }) => results)).map((each) => (
    <p key={each.field}>
      <Prose text={looseningRemark(each, t)} />{" "}
      <button className="link quiet" title={rulesText(each.rules)} onClick={() => allow(each)}>
        {t.scoring.allow}
      </button>
    </p>
  ));
}

export function Remarks({
  standings,
  report: { floor, lookup, judge, compare },
}: {
  standings: readonly Standing[];
  report: Report;
}) {
  const t = useWords();
  const isBusy = useIsBusy();
  const { cases } = useLabView().cases;
  const { reading } = useSession();
  const scores = standings.map((each) => ({ ...each.summary, ...named(each), casesNotRun: each.casesNotRun }));
  const shown = standings
    .map(({ view: { spec, read } }) => ({ name: spec.name, seen: read ? seenCases(read.variant, cases).size : 0 }))
    .filter(({ seen }) => seen > 0);
  return (
    <div className="remarks">
      {scoreRemarks(scores, { floor, lookup }, t).map((text) => (
        <p key={text}>
          <Prose text={text} />
        </p>
      ))}
      {groupsOf(shown, ({ seen }) => `${seen}`).map((alike) => (
        <p key={alike[0]!.name}>
          <Prose
            text={t.review.seenRemark(
              alike.map(({ name }) => name),
              alike[0]!.seen,
            )}
          />
        </p>
      ))}
      {!isBusy && <Looser standings={standings} compare={compare} />}
      {judge && (
        <p>
          {judgeRemark(judge, t)}{" "}
          <button className="link quiet" onClick={() => reading.show({ topic: "judge" })}>
            {judge.checked && judge.disagreements.length > 0
              ? t.scoring.disagreements(judge.disagreements.length)
              : t.scoring.checkJudge}
          </button>
        </p>
      )}
    </div>
  );
}
