import { attempt } from "../../../core/base/problem";
import { DEFAULT_BUDGET, planSearch, type Candidate } from "../../../core/improve/plan";
import type { Variant } from "../../../core/lab/variant";
import { useExperiments, useIsBusy, useLabView, useSession } from "../../parts/session";
import { Empty, NumberField } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { SIGNS } from "../../views/badges";
import { Cost } from "./Cost";
import { SeedField, Tunings, type CourseProps } from "./Tunings";

function Lane({
  candidate: { passes, isDropped },
  number,
  isKept,
}: {
  candidate: Candidate;
  number: number;
  isKept: boolean;
}) {
  const t = useWords();
  const passed = passes.filter(Boolean).length;
  return (
    <li className={isDropped ? "dropped" : undefined}>
      <span>{t.experiments.candidate(number)}</span>
      <span className="marks" aria-hidden>
        {passes.map((pass, index) => (
          <span key={index} className={pass ? "pass" : "wrong"}>
            {SIGNS[pass ? "pass" : "wrong"]}
          </span>
        ))}
      </span>
      <span className="muted">{passes.length > 0 && t.experiments.passed(passed, passes.length)}</span>
      <span>
        {isDropped && <span className="badge">{t.experiments.dropped}</span>}
        {isKept && <span className="badge pass">{t.experiments.kept}</span>}
      </span>
    </li>
  );
}

function Race({ tuning: { search, seen, original, tuned }, isRunning }: CourseProps) {
  const t = useWords();
  const { candidates, examples } = search!;
  const phase =
    seen.before === null ? "before" : candidates.length === 0 ? "writing" : examples.length === 0 ? "racing" : "after";
  const shown = tuned.examples.slice(original.examples.length).filter(({ role }) => role !== "tool");
  return (
    <div className="form stack">
      {isRunning && <output>{t.experiments.phases[phase]}</output>}
      {candidates.length > 0 && (
        <ol className="race" aria-label={t.experiments.candidates}>
          {candidates.map((each, index) => (
            <Lane key={index} candidate={each} number={index + 1} isKept={examples.length > 0 && !each.isDropped} />
          ))}
        </ol>
      )}
      {examples.length > 0 && (
        <details>
          <summary>{t.experiments.shownExamples(examples.length)}</summary>
          {shown.map((message, index) =>
            message.role === "assistant" ? (
              <pre key={index} className="edit well">
                {message.content + message.calls.map((call) => `${call.name}(${call.arguments})`).join("\n")}
              </pre>
            ) : (
              <p key={index}>{message.content}</p>
            ),
          )}
        </details>
      )}
    </div>
  );
}

export function Examples({ variant }: { variant: Variant }) {
  const t = useWords();
  const { experiments } = useSession();
  const seed = useExperiments((state) => state.seed);
  const budget = useExperiments((state) => state.budget) ?? DEFAULT_BUDGET;
  const repeats = usePreferences((state) => state.repeats);
  const { cases } = useLabView().cases;
  const isBusy = useIsBusy();
  const plan = isBusy ? null : attempt(() => planSearch(variant, cases, { seed, budget, repeats }));
  return (
    <section className="card" aria-label={t.experiments.kinds.examples}>
      <header>
        <label className="row">
          {t.experiments.budget}
          <NumberField
            className="count"
            min={1}
            max={100_000}
            disabled={isBusy}
            value={budget}
            onChange={(value) => experiments.setState({ budget: value })}
          />
        </label>
        <SeedField />
        {plan?.value && <Cost variant={variant.name} runs={plan.value.runs * repeats} budget={budget} isMost />}
        {plan?.problem && <span className="muted">{t.problem(plan.problem)}</span>}
      </header>
      <Tunings variant={variant} byExamples Course={Race}>
        <Empty title={t.experiments.examplesTitle}>{t.experiments.examplesHint}</Empty>
      </Tunings>
    </section>
  );
}
