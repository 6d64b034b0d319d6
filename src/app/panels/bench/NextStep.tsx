// The one best step after a bench, with its evidence and its difference.
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { memo } from "../../../core/base/memo";
import { oneLine } from "../../../core/base/text";
import { leaderOf, nextSteps } from "../../../core/improve/next-steps";
import { isAutomatic, STEPS, type Suggestion } from "../../../core/improve/steps";
import type { Api } from "../../../core/base/chat";
import type { LabView } from "../../../core/lab/read-lab";
import { variantHash } from "../../../core/lab/variant";
import { isRecording } from "../../../core/recordings/recording";
import type { Report } from "../../../core/report/report";
import { variantName } from "../../../core/report/rule";
import { casesThatCount } from "../../../core/run/conversation";
import { Prose } from "../../../display/ProblemNote";
import { letterOf } from "../../../display/badges";
import { differenceOf, findingOf } from "../../../messages/improving";
import { Cost } from "../../parts/Cost";
import { useIsBusy, useLabView, useSession, useShownVariants } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { prefer } from "../../state/preferences";
import { shippedRecording } from "../../state/session/stand-in";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { ChangeLines } from "../../views/ChangeLines";
import { ModelPicker } from "./ModelPicker";

const stepsAfter = memo((report: Report, lab: LabView, api: Api | undefined) => nextSteps(lab, report, api && { api }));

/** None while a job is running. A recording has no reply for a variant that it does not know. */
export function useNextSteps(report: Report): { steps: Suggestion[]; isRecorded: boolean } {
  const lab = useLabView();
  const isBusy = useIsBusy();
  const shown = useShownVariants();
  const leader = leaderOf(report, lab);
  const view = shown.find(({ spec }) => leader && spec.name === variantName(leader));
  const engine = useTarget(view).value?.engine;
  return {
    steps: view && !isBusy ? stepsAfter(report, lab, engine?.api) : [],
    isRecorded: isRecording(engine?.label ?? ""),
  };
}

interface ActionProps {
  step: Suggestion;
  isRecorded: boolean;
  /** What the user has typed for it. */
  sentence: string;
  setSentence: (sentence: string) => void;
}

function TryIt({ step, isRecorded, sentence, setSentence }: ActionProps) {
  const t = useWords();
  const { experiments } = useSession();
  const lab = useLabView();
  const { variants, cases } = lab;
  const repeats = usePreferences((state) => state.repeats);
  const { kind, variant, facts, derived } = step;
  const entry = STEPS[kind];
  const { asks, variantName: name } = entry[t.language];
  const counted = casesThatCount(variant, cases.cases).length;
  const needsLiveModel = isRecorded && (!derived || variantHash(derived) !== shippedRecording(lab)?.nextVariant);
  const isReady = !needsLiveModel && (!asks || sentence.trim() !== "");
  function submit(event: { preventDefault(): void }): void {
    event.preventDefault();
    if (isReady) void experiments.tryStep(variant, name!, entry.edit?.(variant, facts, oneLine(sentence)));
  }
  return (
    <form className={asks ? "row wrap asks" : "row wrap"} onSubmit={submit}>
      {asks && (
        <label className="stack">
          {asks(facts)}
          <input value={sentence} onChange={({ target }) => setSentence(target.value)} />
        </label>
      )}
      <button className="button primary" aria-disabled={!isReady}>
        {t.experiments.tryAs(letterOf(variants.length))}
      </button>
      {needsLiveModel && <span className="muted">{t.experiments.needsLiveModel}</span>}
      {!isRecorded && <Cost variant={variant.name} runs={counted * repeats} isMost />}
    </form>
  );
}

function OpenCases({ step: { kind, runs, variant } }: { step: Suggestion }) {
  const t = useWords();
  const { screen } = useSession();
  const cases = runs.map((run) => run.case.id);
  const open = () =>
    screen.setState({
      filter: "all",
      search: "",
      narrowed: { label: STEPS[kind][t.language].name, cases },
      reviewed: { id: cases[0]!, variant: variant.name },
    });
  return (
    <button className="button primary" onClick={open}>
      {t.experiments.openCases(cases.length)}
    </button>
  );
}

function OpenReplies() {
  const t = useWords();
  return (
    <button className="button primary" onClick={() => prefer({ tab: "replies" })}>
      {STEPS.mark[t.language].name}
    </button>
  );
}

function WaysOn({ step: { variant, facts } }: { step: Suggestion }) {
  const t = useWords();
  const { screen } = useSession();
  function addCases(): void {
    prefer({ view: "cases" });
    screen.setState({ isAddingCase: true });
  }
  return (
    <>
      <button
        className={facts === "few" ? "button" : "button primary"}
        onClick={() => screen.setState({ exported: variant.name })}
      >
        {t.experiments.takeCode}
      </button>
      <button className={facts === "few" ? "button primary" : "button"} onClick={addCases}>
        {t.experiments.addCases}
      </button>
      <Popover label={t.experiments.compareModel}>
        <div className="form">
          <ModelPicker />
        </div>
      </Popover>
    </>
  );
}

export function NextStep({ steps, isRecorded }: ReturnType<typeof useNextSteps>) {
  const t = useWords();
  const { experiments } = useSession();
  const isOpen = usePreferences((state) => state.showsNextStep);
  const [skipped, setSkipped] = useState(0);
  const [sentences, setSentences] = useState<Record<string, string>>({});
  const step = steps[skipped % steps.length]!;
  const entry = STEPS[step.kind];
  const [lead, evidence] = findingOf(step, t);
  const ByHand = step.kind === "mark" ? OpenReplies : step.runs.length > 0 ? OpenCases : WaysOn;
  const Action = entry[t.language].variantName ? TryIt : ByHand;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <section className="card next-step" aria-label={t.experiments.nextStep}>
      <div className="row">
        <button className="link quiet row" aria-expanded={isOpen} onClick={() => prefer({ showsNextStep: !isOpen })}>
          <Chevron size={13} aria-hidden /> {t.experiments.nextStepFor(step.variant.name)}
        </button>
        <span className="grow clip">{!isOpen && <Prose text={lead} />}</span>
        {isOpen && steps.length > 1 && (
          <button className="link quiet" onClick={() => setSkipped(skipped + 1)}>
            {t.experiments.anotherStep((skipped % steps.length) + 1, steps.length)}
          </button>
        )}
      </div>
      {isOpen && (
        <>
          <p className="lead">
            <strong>
              <Prose text={lead} />
            </strong>{" "}
            <Prose text={evidence} />
          </p>
          <p className="muted">{entry[t.language].why}</p>
          <ChangeLines lines={differenceOf(step, t)} />
          {entry.shows && (
            <dl className="shown-cases">
              {entry.shows(step.facts).map(([expected, inputs]) => (
                <div key={expected}>
                  <dt className="clip">{expected}</dt>
                  {inputs.map((input, index) => (
                    <dd key={index} className="clip" title={input}>
                      {input}
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
          )}
          <div className="row wrap actions">
            <Action
              step={step}
              isRecorded={isRecorded}
              sentence={sentences[step.kind] ?? ""}
              setSentence={(typed) => setSentences({ ...sentences, [step.kind]: typed })}
            />
            {!isRecorded && steps.some(({ kind }) => isAutomatic(kind)) && (
              <button className="button improve" onClick={() => void experiments.improve(step.variant.name)}>
                {t.experiments.improveAll}
              </button>
            )}
          </div>
        </>
      )}
    </section>
  );
}
