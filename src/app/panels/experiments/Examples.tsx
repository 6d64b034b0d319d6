import { attempt } from "../../../core/base/problem";
import { DEFAULT_BUDGET, planExamples } from "../../../core/improve/examples";
import type { Variant } from "../../../core/lab/variant";
import { useExperiments, useIsBusy, useLabView, useSession } from "../../parts/session";
import { Empty, NumberField } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Cost } from "./Cost";
import { SeedField, Tunings, type CourseProps } from "./Tunings";

function Shown({ tuning: { search, heldOut, original, tuned }, isRunning }: CourseProps) {
  const t = useWords();
  const { examples } = search!;
  const phase = heldOut.before === null ? "before" : examples.length === 0 ? "writing" : "after";
  const shown = tuned.examples.slice(original.examples.length).filter(({ role }) => role !== "tool");
  return (
    <div className="form stack">
      {isRunning && <output>{t.experiments.phases[phase]}</output>}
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
  const plan = isBusy ? null : attempt(() => planExamples(variant, cases, { seed, budget, repeats }));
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
        {plan?.value && <Cost variant={variant.name} runs={plan.value.runs} budget={budget} isMost />}
        {plan?.problem && <span className="muted">{t.problem(plan.problem)}</span>}
      </header>
      <Tunings variant={variant} byExamples Course={Shown}>
        <Empty title={t.experiments.examplesTitle}>{t.experiments.examplesHint}</Empty>
      </Tunings>
    </section>
  );
}
