// What both ways of tuning show: the latest tuning of a variant with its verdict, and the earlier ones below.
import type { ComponentType, ReactNode } from "react";
import { sameOrigin } from "../../../core/bench/identity";
import { variantHash, type Variant } from "../../../core/lab/variant";
import { heldOutVerdict } from "../../../messages/verdict";
import { useExperiments, useIsBusy, useLabView, useSelectedView, useSession } from "../../parts/session";
import { useOrigin } from "../../parts/targets";
import type { StoredTuning } from "../../platform/database-schema";
import { NumberField } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

export function SeedField() {
  const t = useWords();
  const { experiments } = useSession();
  return (
    <label className="row" title={t.experiments.seedHint}>
      {t.settings.names.seed}
      <NumberField
        className="count"
        min={0}
        disabled={useIsBusy()}
        value={useExperiments((state) => state.seed)}
        onChange={(value) => experiments.setState({ seed: value ?? 0 })}
      />
    </label>
  );
}

export interface CourseProps {
  tuning: StoredTuning;
  isRunning: boolean;
}

function Outcome({ tuning, variant, isRunning }: CourseProps & { variant: Variant }) {
  const t = useWords();
  const { experiments } = useSession();
  const { tuned, seen, heldOut, search, proposer } = tuning;
  const { versus } = heldOut;
  const percent = (score: number | null) => (score === null ? "…" : t.percent(score));
  const tunedHash = variantHash(tuned);
  const isChanged = tunedHash !== tuning.variantHash;
  const added = useLabView().variants.find(({ read }) => isChanged && read?.hash === tunedHash)?.spec.name;
  const now = useOrigin(useSelectedView());
  const isCurrent = now.variantHash === tuning.variantHash;
  const { suffixes } = t.experiments;

  function verdict(): string {
    if (!versus) return t.experiments.unfinished;
    if (!isChanged) return search ? t.experiments.noExampleKept : t.experiments.nothingKept;
    const changes = t.bench.fixesAndBreaks(versus.fixed.length, versus.broke.length);
    return `${heldOutVerdict(versus, t)} (${changes}, ${t.probability(versus.p ?? 1)})`;
  }
  const origin = [
    t.run.origin(tuning.model, tuning.engine),
    search ? t.experiments.callsMade(search.calls) : `${t.experiments.proposer}${t.colon}${proposer}`,
  ];
  return (
    <div className="form stack">
      <output className="stack">
        {(!search || seen.before !== null) && (
          <span className="muted">
            {t.experiments.seenScore(seen.cases.length, percent(seen.before), percent(seen.after))}
          </span>
        )}
        <span>{t.experiments.heldOutScore(heldOut.cases.length, percent(heldOut.before), percent(heldOut.after))}</span>
        {!isRunning && <strong>{verdict()}</strong>}
      </output>
      <div className="row wrap">
        {added !== undefined && (
          <>
            {t.experiments.added(added)}
            <button className="button" onClick={() => experiments.showVariant(added, variant.name)}>
              {t.experiments.openAdded}
            </button>
          </>
        )}
        {added === undefined && isChanged && !isRunning && (
          <button
            className="button"
            disabled={!isCurrent}
            onClick={() => experiments.keepVariant(variant, tuned, search ? suffixes.improved : suffixes.tuned)}
          >
            {t.experiments.accept}
          </button>
        )}
        {!sameOrigin(tuning, now) && <span className="badge">{t.run.stale[isCurrent ? "otherModel" : "edited"]}</span>}
        <span className="muted origin">{origin.join(" · ")}</span>
      </div>
    </div>
  );
}

interface TuningsProps {
  variant: Variant;
  byExamples: boolean;
  /** How it went, above its outcome. */
  Course: ComponentType<CourseProps>;
  /** For a variant that has none. */
  children: ReactNode;
}

export function Tunings({ variant, byExamples, Course, children }: TuningsProps) {
  const t = useWords();
  const isBusy = useIsBusy();
  const [latest, ...earlier] = useExperiments((state) => state.tunings)
    .filter(({ search }) => Boolean(search) === byExamples)
    .filter((tuning) => tuning.original.name === variant.name || tuning.variantHash === variantHash(variant))
    .toReversed();
  if (!latest) return children;
  function body(tuning: StoredTuning) {
    const isRunning = isBusy && tuning === latest && !tuning.heldOut.versus;
    return (
      <>
        <Course tuning={tuning} isRunning={isRunning} />
        <Outcome tuning={tuning} variant={variant} isRunning={isRunning} />
      </>
    );
  }
  return (
    <article className="scroll" tabIndex={0}>
      {body(latest)}
      {earlier.map((tuning, index) => (
        <details key={tuning.time} className="form">
          <summary>{t.experiments.earlierTuning(earlier.length - index)}</summary>
          {body(tuning)}
        </details>
      ))}
    </article>
  );
}
