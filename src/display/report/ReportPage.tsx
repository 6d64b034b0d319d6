import { labelsOf } from "../../core/cases/labels";
import type { LabView } from "../../core/lab/read-lab";
import { failureGroups, programFaults } from "../../core/report/causes";
import { comparisonsOf, warningsOf, type Report, type ReportedVariant } from "../../core/report/report";
import { variantName } from "../../core/report/rule";
import { changedParts } from "../../core/report/variant-parts";
import type { WordedStep } from "../../core/report/worded";
import { passKindOfAll } from "../../core/score/summary";
import { causeRemarks, failedCallLines, labRemarks } from "../../messages/remarks";
import { causeText, groundsText, originText, scoreFacts, scoreText, verdictSentence } from "../../messages/verdict";
import { VariantName } from "../badges";
import { FileDiff } from "../FileDiff";
import { Note, ProblemNote, Prose } from "../ProblemNote";
import { Bar, Legend } from "../ScoreBar";
import { useWords } from "../words";
import { Replies } from "./Replies";

export interface Subject {
  report: Report;
  /** As it was benched. */
  lab: LabView;
  time: number;
  note?: string;
  next?: WordedStep;
}

/** With the letter and the colour that it has in the page. A program has none. */
function Name({ of, lab }: { of: ReportedVariant; lab: LabView }) {
  const view = lab.variants.find(({ spec }) => spec.name === variantName(of));
  return <VariantName index={view?.index ?? -1} name={of.name} />;
}

function Scores({ report, lab }: Subject) {
  const t = useWords();
  const { variants } = report;
  return (
    <section className="card" aria-label={t.review.label}>
      {variants.map((each) => (
        <div key={each.name} className="variant-score">
          <Name of={each} lab={lab} />
          <Bar summary={each} results={each.results} />
          <strong>{scoreText(each, t)}</strong>
          <p>
            {comparisonsOf(each).map((versus) => (
              <span
                key={versus.against}
              >{`${t.bench.verdicts[versus.verdict](versus.against)} ${groundsText(versus, t)}. `}</span>
            ))}
            <span className="muted">{scoreFacts(each, t).join(" · ")}</span>
          </p>
        </div>
      ))}
      {variants.some(({ score }) => score !== null) && (
        <Legend hasUnsure={variants.some(({ counts }) => counts.unsure > 0)} kind={passKindOfAll(variants)} />
      )}
    </section>
  );
}

function Difference({ base, other, lab }: { base: ReportedVariant; other: ReportedVariant; lab: LabView }) {
  const t = useWords();
  const words = t.report;
  const [before, after] = [base, other].map(
    (each) => lab.variants.find(({ spec }) => spec.name === variantName(each))?.read?.variant,
  );
  const isKnown = before && after && ![base, other].some(({ stale, program }) => stale ?? program);
  const changes = isKnown ? changedParts(before, after) : [];
  const origins = [base, other].map((each) => originText(each, t));
  return (
    <div className="card">
      <h3 className="row wrap">
        <Name of={other} lab={lab} /> <span className="muted">{t.notebook.against}</span> <Name of={base} lab={lab} />
      </h3>
      {origins[0] !== origins[1] && <p>{words.otherModel(origins[1]!, origins[0]!)}</p>}
      {changes.map(({ part, ...texts }) => (
        <FileDiff key={part} path={words.parts[part]} {...texts} />
      ))}
      {!isKnown && <p className="muted">{(base.program ?? other.program) ? words.isProgram : words.isStale}</p>}
      {isKnown && changes.length === 0 && <p className="muted">{words.sameWords}</p>}
    </div>
  );
}

function Causes({ report: { variants }, lab, next }: Subject) {
  const t = useWords();
  const failing = variants.filter((each) => failureGroups(each.results).length + programFaults(each).length > 0);
  if (failing.length === 0) return null;
  return (
    <section>
      <h2>{variants.some(({ results }) => failureGroups(results).length > 0) ? t.report.causes : t.watch.faults}</h2>
      {failing.map((each) => (
        <div key={each.name} className="card">
          <h3>
            <Name of={each} lab={lab} />
          </h3>
          <ul className="causes">
            {failureGroups(each.results).map(({ cause, cases }, index) => (
              <li key={index}>
                <strong>{t.number(cases.length)}</strong> {causeText(cause, t)}
              </li>
            ))}
          </ul>
          {failedCallLines(each, t).map((line) => (
            <p key={line} className="muted">
              <Prose text={line} />
            </p>
          ))}
          {programFaults(each)
            .map(t.finding)
            .map(({ what, next: cure }) => (
              <Note key={what} tone="warn">
                <strong>{what}</strong> <Prose text={cure} />
              </Note>
            ))}
        </div>
      ))}
      {next && (
        <p>
          <strong>{t.experiments.nextStepFor(next.variant) + t.colon}</strong>
          <Prose text={`${next.message} ${next.why}`} />
        </p>
      )}
    </section>
  );
}

export function ReportPage(subject: Subject) {
  const t = useWords();
  const { report, lab, time, note } = subject;
  const { title, variants } = report;
  const [base, ...others] = variants;
  const [lead, rest] = verdictSentence(variants, t);
  const origins = new Set(variants.map((each) => originText(each, t)));
  return (
    <main className="report">
      <header>
        <p className="muted">{[title, t.date(time), ...origins].join(" · ")}</p>
        <h1>{lead}</h1>
        <p className="lead">{rest}</p>
        {note && <p className="prose">{note}</p>}
      </header>
      <Scores {...subject} />
      {causeRemarks(variants, t).map((text) => (
        <Note key={text} tone="warn">
          <Prose text={text} />
        </Note>
      ))}
      {warningsOf(variants.flatMap(({ results }) => results)).map((warning, index) => (
        <ProblemNote key={index} problem={warning} tone="warn" />
      ))}
      {variants.some(({ versusBaseline }) => versusBaseline?.stoppedEarly) && <p>{t.review.says.stopped}</p>}
      {labRemarks(report, t, labelsOf(lab.cases.cases)).map((text) => (
        <p key={text}>
          <Prose text={text} />
        </p>
      ))}
      {others.length > 0 && (
        <section>
          <h2>{t.report.differences}</h2>
          {others.map((other) => (
            <Difference key={other.name} base={base!} other={other} lab={lab} />
          ))}
        </section>
      )}
      <Causes {...subject} />
      <Replies variants={variants} cases={lab.cases.cases} nameOf={(of) => <Name of={of} lab={lab} />} />
      <footer className="muted">{t.report.method}</footer>
    </main>
  );
}
