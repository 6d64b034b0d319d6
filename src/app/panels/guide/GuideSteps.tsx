import { Check } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { DEEDS, type Guide, type GuideStep } from "../../../core/lab/guide";
import { useGuideProgress } from "../../parts/guide";
import { useSession } from "../../parts/session";
import { advance } from "../../state/guide-progress";
import { useWords } from "../../ui/page-hooks";
import { GuideText } from "./GuideText";
import { Ticker } from "./Ticker";

function Choices({ step, at }: { step: GuideStep; at: number }) {
  const { id } = useSession();
  const { choices } = useGuideProgress();
  return step.choices.map((choice, index) => (
    <button
      key={index}
      className="button guide-choice"
      aria-pressed={choices[at] === index}
      onClick={() => advance(id, { choices: { ...choices, [at]: index } })}
    >
      {choice}
    </button>
  ));
}

function Step({ step, at, isDone }: { step: GuideStep; at: number; isDone: boolean }) {
  const t = useWords();
  const isKnown = step.deed === null || DEEDS.some((deed) => deed === step.deed);
  const outcome = useRef<HTMLOutputElement>(null);
  const wasDone = useRef(isDone);
  useEffect(() => {
    if (isDone && !wasDone.current) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [isDone]);
  return (
    <>
      <h3 className="guide-step-title">{step.title}</h3>
      <GuideText text={step.task} hidesEdits={step.deed === "goal"} />
      <Choices step={step} at={at} />
      {!isKnown && <p className="muted">{t.guide.unknownDeed(step.deed!, DEEDS)}</p>}
      <output ref={outcome} className="guide-outcome">
        {isDone && (
          <>
            <strong className="row guide-done">
              <Check size={15} aria-hidden /> {t.guide.done}
            </strong>
            <GuideText text={step.outcome} />
          </>
        )}
      </output>
    </>
  );
}

/** One step at a time. `children` come after the last. */
export default function GuideSteps({ guide: { intro, steps }, children }: { guide: Guide; children: ReactNode }) {
  const t = useWords();
  const { id } = useSession();
  const progress = useGuideProgress();
  const at = Math.min(progress.step, steps.length - 1);
  const step = steps[at];
  const isDone = (index: number) => progress.ticked.includes(index);
  const list = useRef<HTMLElement>(null);
  function goTo(index: number): void {
    advance(id, { step: index });
    list.current?.scrollIntoView({ block: "nearest" });
  }
  if (!step)
    return (
      <>
        <GuideText text={intro} />
        {children}
      </>
    );
  const mayGoOn = isDone(at) || step.deed === null;
  return (
    <>
      <Ticker steps={steps} />
      <nav ref={list} className="row wrap guide-steps" aria-label={t.guide.steps}>
        {steps.map(({ title }, index) => (
          <button
            key={index}
            className={isDone(index) ? "ticked" : undefined}
            title={title}
            aria-label={t.guide.step(index + 1, title, isDone(index))}
            aria-current={index === at ? "step" : undefined}
            onClick={() => goTo(index)}
          >
            {isDone(index) ? <Check size={14} aria-hidden /> : index + 1}
          </button>
        ))}
      </nav>
      {at === 0 && <GuideText text={intro} />}
      <Step key={at} step={step} at={at} isDone={isDone(at)} />
      {at === steps.length - 1 ? (
        children
      ) : (
        <button className={mayGoOn ? "button primary" : "button"} onClick={() => goTo(at + 1)}>
          {mayGoOn ? t.guide.nextStep : t.guide.skipStep}
        </button>
      )}
    </>
  );
}
