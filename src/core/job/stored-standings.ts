// The stored results, read as a job with these options would find them.
import { memo } from "../base/memo";
import type { Attempt } from "../base/problem";
import { identityOf, type ModelIdentity } from "../bench/identity";
import { judgeIdentity } from "../bench/judging";
import { viewsOn, type ModelChoice } from "../bench/model-axis";
import { needsJudge, type Case } from "../cases/task";
import type { Target } from "../engines/engine";
import type { LabView } from "../lab/read-lab";
import { standingOf, withLeaksNamed, type Standing } from "../report/standings";
import { chooseTarget, judgeWish, wishOf, type Engines, type Wish } from "./targets";

type Stored = Parameters<typeof standingOf>[2];

const hasRubric = memo((cases: readonly Case[]) => cases.some(needsJudge));

/** None where no case needs a judge. */
export const judgeWishes = ({ manifest, cases }: LabView, models: readonly ModelChoice[]): Wish[] =>
  hasRubric(cases.cases) ? [judgeWish(manifest?.judge, models)] : [];

/** Of every variant on each model, and of the judge. */
export const wishesOf = (lab: LabView, models: readonly ModelChoice[]): Wish[] => [
  ...lab.variants.flatMap((view) => viewsOn(view, models)).map(wishOf),
  ...judgeWishes(lab, models),
];

/** The series of the judge that would be asked now, if that is known. */
export function judgeNow(lab: LabView, models: readonly ModelChoice[], engines: Engines): string | undefined {
  const [{ value, problem } = {}] = judgeWishes(lab, models).map((wish): Partial<Attempt<Target>> =>
    chooseTarget(engines, wish),
  );
  if (value) return judgeIdentity({ ...value, language: lab.manifest?.language }).series;
  // A judge that the engine does not have gave none of the stored verdicts.
  return problem?.code === "unknown-model" ? problem.code : undefined;
}

/** Remembered, so that every panel that asks gets the same objects. The identities come as text for that. */
const standingsOn = memo((models: readonly ModelChoice[]) =>
  memo((stored: Stored, lab: LabView, repeats: number, judge: string | undefined, identities: string) => {
    const onModels: (ModelIdentity | null)[] = JSON.parse(identities);
    const reading = { cases: lab.cases.cases, repeats, judge };
    const views = lab.variants.flatMap((view) => viewsOn(view, models));
    return withLeaksNamed(views.map((view, index) => standingOf(view, onModels[index] ?? undefined, stored, reading)));
  }),
);

/** One for each variant, on each of `models`. */
export function standingsOf(
  lab: LabView,
  stored: Stored,
  engines: Engines,
  { models, repeats }: { models: readonly ModelChoice[]; repeats: number },
): Standing[] {
  const identities = lab.variants
    .flatMap((view) => viewsOn(view, models))
    .map((view) => chooseTarget(engines, wishOf(view)).value)
    .map((target) => target && identityOf(target));
  return standingsOn(models)(stored, lab, repeats, judgeNow(lab, models, engines), JSON.stringify(identities));
}
