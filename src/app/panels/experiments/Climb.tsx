// One Improve: its verdict, and below that what each step gave on the seen cases.
import type { ReactNode } from "react";
import { sameOrigin } from "../../../core/bench/identity";
import { STEPS } from "../../../core/improve/steps";
import type { TriedStep } from "../../../core/improve/tuning";
import { variantHash, type Variant } from "../../../core/lab/variant";
import { stepName, triedLines, tuningVerdict } from "../../../messages/improving";
import { useLabView, useSelectedView, useSession } from "../../parts/session";
import { useOrigin } from "../../parts/targets";
import type { StoredTuning } from "../../platform/database-schema";
import { useWords } from "../../ui/page-hooks";
import { ChangeLines } from "../../views/ChangeLines";

interface RungProps {
  name: string;
  /** The best score before it, and its own. */
  from: number;
  score: number | null;
  note: ReactNode;
  isKept?: boolean;
  children?: ReactNode;
}

function Rung({ name, from, score, note, isKept = true, children }: RungProps) {
  const t = useWords();
  const [low, high] = [Math.min(from, score ?? 0), Math.max(from, score ?? 0)];
  return (
    <li className={isKept ? "rung" : "rung dropped"}>
      <strong>{name}</strong>
      <span className="rung-bar" aria-hidden>
        {score !== null && (
          <>
            <span className="reached" style={{ width: `${100 * low}%` }} />
            <span className={score < from ? "lost" : "gained"} style={{ width: `${100 * (high - low)}%` }} />
          </>
        )}
      </span>
      <strong className="figure">{score === null ? "" : t.percent(score)}</strong>
      <span className="muted">{note}</span>
      {children && <div className="rung-detail">{children}</div>}
    </li>
  );
}

function Examples({ tuning: { original, tuned, examples } }: { tuning: StoredTuning }) {
  const t = useWords();
  const shown = tuned.examples.slice(original.examples.length).filter(({ role }) => role !== "tool");
  return (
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
  );
}

function StepRung({ step, from, tuning }: { step: TriedStep; from: number; tuning: StoredTuning }) {
  const t = useWords();
  const { kind, outcome, score, fixed, broke, edit, reply } = step;
  const isKept = outcome === "kept";
  const note = (
    <>
      <span className={isKept ? "badge pass" : "badge"}>{t.experiments.outcomes[outcome]}</span>{" "}
      {fixed.length + broke.length > 0 && t.bench.fixesAndBreaks(fixed.length, broke.length)}
    </>
  );
  return (
    <Rung name={stepName(step, t)} from={from} score={score} note={note} isKept={isKept}>
      <p className="muted">{kind === "edit" ? (edit?.blame ?? reply) : STEPS[kind][t.language].why}</p>
      {kind === "examples" && isKept ? <Examples tuning={tuning} /> : <ChangeLines lines={triedLines(step, t)} />}
    </Rung>
  );
}

function Outcome({ tuning, variant }: { tuning: StoredTuning; variant: Variant }) {
  const t = useWords();
  const { experiments } = useSession();
  const tunedHash = variantHash(tuning.tuned);
  const isChanged = tuning.steps.some(({ outcome }) => outcome === "kept");
  const added = useLabView().variants.find(({ read }) => isChanged && read?.hash === tunedHash)?.spec.name;
  const now = useOrigin(useSelectedView());
  const isCurrent = now.variantHash === tuning.variantHash;
  const [lead, rest] = tuningVerdict(tuning, t);
  const origin = [
    t.run.origin(tuning.model, tuning.engine),
    tuning.calls !== null && t.experiments.callsMade(tuning.calls),
    tuning.proposer && `${t.experiments.proposer}${t.colon}${tuning.proposer}`,
  ];
  return (
    <>
      <output className="lead">
        <strong>{lead}</strong> {rest}
      </output>
      <div className="row wrap">
        {added !== undefined && (
          <>
            <button className="button" onClick={() => experiments.showVariant(added, variant.name)}>
              {t.experiments.openAdded}
            </button>
            {t.experiments.added(added)}
          </>
        )}
        {added === undefined && isChanged && (
          <button
            className="button"
            disabled={!isCurrent}
            onClick={() => experiments.keepVariant(variant, tuning.tuned, t.experiments.suffixes.improved)}
          >
            {t.experiments.accept}
          </button>
        )}
        {!sameOrigin(tuning, now) && <span className="badge">{t.run.stale[isCurrent ? "otherModel" : "edited"]}</span>}
        <span className="muted origin">{origin.filter(Boolean).join(" · ")}</span>
      </div>
    </>
  );
}

export function Climb({ tuning, variant, isRunning }: { tuning: StoredTuning; variant: Variant; isRunning: boolean }) {
  const t = useWords();
  const words = t.experiments;
  const { seen, heldOut, steps, now = "start" } = tuning;
  const bestBefore = (at: number) =>
    steps.slice(0, at).findLast(({ outcome }) => outcome === "kept")?.score ?? seen.before ?? 0;
  return (
    <div className="form stack climb">
      {isRunning ? (
        <output className="lead">
          <strong>
            {now === "start" || now === "verdict" ? words.phases[now] : words.trying(stepName({ kind: now }, t))}
          </strong>{" "}
          {words.heldBack(heldOut.cases.length)}
        </output>
      ) : (
        <Outcome tuning={tuning} variant={variant} />
      )}
      {seen.before !== null && <p className="muted">{words.climbHint}</p>}
      <ol aria-label={words.climb}>
        {seen.before !== null && (
          <Rung
            name={words.asItIs(tuning.original.name)}
            from={seen.before}
            score={seen.before}
            note={seen.zeroAfter && words.zeroAfter(seen.zeroAfter)}
          />
        )}
        {steps.map((step, at) => (
          <StepRung key={at} step={step} from={bestBefore(at)} tuning={tuning} />
        ))}
      </ol>
    </div>
  );
}
