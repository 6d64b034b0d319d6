import "./exercise.css";
import { labelsOf } from "../../../core/cases/labels";
import { labelOf } from "../../../core/cases/task";
import type { Received } from "../../../core/exchange/received";
import { hardCases } from "../../../core/grading/grades";
import { nameKey } from "../../../core/grading/learners";
import { Prose } from "../../../display/ProblemNote";
import { OutcomeBadge } from "../../../display/badges";
import { scoreText } from "../../../messages/verdict";
import { useClassroom, useJob, useLabView, useSession } from "../../parts/session";
import { setOneLearner } from "../../state/library/grading";
import { Empty, TableHead } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { Compared } from "./Compared";
import { useRows, type GradeRow } from "./grades";

export { ClassToolbar } from "./ClassToolbar";

const MOST_HARD_CASES = 10;

function Verdict({ row: { goalMet, problem, score, counts, missing, received } }: { row: GradeRow }) {
  const t = useWords();
  const hidesNames = useClassroom((state) => state.hidesNames);
  // A message may quote a file's name, and that may be the learner's. That of a failed run has it only in its place.
  if (problem && counts.error > 0)
    return (
      <Prose text={t.exercise.failed(counts.error, t.problem(hidesNames ? { ...problem, at: undefined } : problem))} />
    );
  if (problem)
    return hidesNames ? t.exercise.notGraded : <Prose text={`${received.file}${t.colon}${t.problem(problem)}`} />;
  if (goalMet !== null)
    return <OutcomeBadge outcome={goalMet ? "pass" : "wrong"} text={goalMet ? t.exercise.met : t.exercise.notMet} />;
  return <span className="muted">{score === null ? t.run.notRun : missing > 0 && t.exercise.missing(missing)}</span>;
}

/** What was made of the other hand-ins of this name, with the way to say otherwise. */
function SameName({ received }: { received: Received }) {
  const { exercise } = useWords();
  const session = useSession();
  const { received: all, hidesNames } = useClassroom();
  const { file, replaces, value } = received;
  const hasNamesake = all.some((other) => other !== received && other.value && nameKey(other) === nameKey(received));
  if (hidesNames || !value) return null;
  const line = (text: string, action: string, isOne: boolean) => (
    <p className="muted">
      {text}{" "}
      <button className="link quiet" onClick={() => setOneLearner(session, received, isOne)}>
        {action}
      </button>
    </p>
  );
  return (
    <>
      {replaces && line(exercise.replaces(file, replaces), exercise.countApart, false)}
      {hasNamesake && line(exercise.namesake(file), exercise.countAsOne, true)}
    </>
  );
}

function Learner({ row }: { row: GradeRow }) {
  const t = useWords();
  const { classroom } = useSession();
  const { picked, hidesNames } = useClassroom();
  const { received, label, interval, promptTokens } = row;
  const claimed = received.value?.claimed;
  const others = picked.filter((each) => each !== received);
  return (
    <tr>
      <th scope="row">
        <label className="checkbox" title={hidesNames ? undefined : received.file}>
          <input
            type="checkbox"
            disabled={!row.graded}
            checked={picked.includes(received)}
            onChange={({ target }) =>
              classroom.setState({ picked: target.checked ? [...others.slice(-1), received] : others })
            }
          />
          {label}
        </label>
      </th>
      <td className="muted figure" title={claimed ? t.exercise.claimedOn(claimed.cases, claimed.model) : undefined}>
        {claimed ? t.percent(claimed.score) : "–"}
      </td>
      <td className="figure">
        <strong>{scoreText(row, t)}</strong>
      </td>
      <td className="muted figure">{interval?.map((end) => t.percent(end)).join("–")}</td>
      <td className="muted figure">{promptTokens !== null && t.number(promptTokens)}</td>
      <td>
        <Verdict row={row} />
        <SameName received={received} />
      </td>
    </tr>
  );
}

function HardCases({ rows }: { rows: readonly GradeRow[] }) {
  const t = useWords();
  const { cases } = useLabView().cases;
  const hard = hardCases(rows, cases);
  if (hard.length === 0) return null;
  return (
    <section className="card class-card" aria-label={t.exercise.hard}>
      <h3>{t.exercise.hard}</h3>
      <ul className="hard-cases">
        {hard.slice(0, MOST_HARD_CASES).map(({ case: each, failed, of }) => (
          <li key={each.id} className="row">
            <span className="badge wrong">{t.exercise.failedBy(failed, of)}</span>
            <span className="clip" title={labelOf(each)}>
              {labelsOf(cases).get(each.id)}
            </span>
          </li>
        ))}
      </ul>
      {hard.length > MOST_HARD_CASES && <p className="muted">{t.exercise.moreHard(hard.length - MOST_HARD_CASES)}</p>}
    </section>
  );
}

export function ClassPanel() {
  const t = useWords();
  const rows = useRows();
  const { manifest } = useLabView();
  const problem = useJob(({ failure }) => failure?.kind === "grading" && failure.problem);
  if (rows.length === 0)
    return (
      <Empty title={manifest?.goal ? t.exercise.empty : t.exercise.noGoal}>
        <span>{manifest?.goal ? t.exercise.emptyHint : t.exercise.noGoalHint}</span>
      </Empty>
    );
  const different = new Set(rows.flatMap(({ graded }) => graded?.hash ?? [])).size;
  const isJudged = rows.every(({ goalMet }) => goalMet !== null);
  const origins = new Set(rows.flatMap(({ ranOn }) => (ranOn ? t.run.origin(ranOn.model, ranOn.engine) : [])));
  return (
    <div className="scroll stack class-view">
      {problem && <Obstacle problem={problem} />}
      <section className="card class-card" aria-label={t.tabs.class}>
        <p>
          <strong>{isJudged && t.exercise.reached(rows.filter(({ goalMet }) => goalMet).length, rows.length)}</strong>{" "}
          {t.exercise.received(rows.length, different, rows.filter(({ graded }) => !graded).length)}
        </p>
        <table className="class-table">
          <TableHead titles={t.exercise.columns} />
          <tbody>
            {rows.map((row, at) => (
              <Learner key={at} row={row} />
            ))}
          </tbody>
        </table>
        <p className="muted">{[t.exercise.pickHint, ...origins].join(" · ")}</p>
      </section>
      <HardCases rows={rows} />
      <Compared rows={rows} />
    </div>
  );
}
