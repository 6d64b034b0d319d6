// The grade that a variant would get from the instructor, for components.
import { useQuery } from "@tanstack/react-query";
import { originOf } from "../../core/bench/identity";
import { NO_MODELS } from "../../core/bench/model-axis";
import { gradedVariants } from "../../core/grading/graded-variant";
import { storedGrades, type Grade, type Inspection } from "../../core/grading/grades";
import { ownHandIn, type OwnHandIn } from "../../core/grading/own-hand-in";
import { wishesOf } from "../../core/job/stored-standings";
import type { VariantView } from "../../core/lab/read-lab";
import { countText, writtenText } from "../../core/run/tokens";
import { exerciseFiles } from "../state/session/exercise";
import { usePreferences } from "../ui/page-hooks";
import { useClassroom, useExercise, useLab, useResults } from "./session";
import { useEngines, useTarget } from "./targets";
import { afterTyping, targetKey } from "./TokenCount";

/** The tokens are counted as the learner types, where a grading would count them only when it starts. */
function useCounted(own: OwnHandIn | null): Inspection[] {
  const { manifest, variants = [] } = own?.exercise.view ?? {};
  const variant = own && gradedVariants(own.received, own.exercise)[0]!.value?.variant;
  const target = useTarget(variants.find(({ spec }) => spec.name === variant?.name)).value;
  const text = variant && writtenText(variant);
  const { data } = useQuery({
    queryKey: ["tokens", ...targetKey(target), text],
    queryFn: ({ signal }) => afterTyping(signal).then(() => countText(target!, text!, signal)),
    enabled: Boolean(manifest?.goal?.maxPromptTokens && target && variant),
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return data && variant && target ? [{ ...originOf({ variant, target }), promptTokens: data.tokens }] : [];
}

/** Null for a lab that is no exercise. */
export function useOwnGrade(view: VariantView): (OwnHandIn & { grade: Grade }) | null {
  const lab = useLab();
  const asReceived = exerciseFiles(useExercise(), lab.open);
  const own = asReceived && ownHandIn(view, lab, asReceived);
  const inspections = [...useCounted(own), ...useClassroom((state) => state.inspections)];
  const { results } = useResults();
  const engines = useEngines(own ? wishesOf(own.exercise.view, NO_MODELS) : []);
  const repeats = usePreferences((state) => state.repeats);
  return (
    own && { ...own, grade: storedGrades(own.exercise, own.received, { results, inspections }, engines, repeats)[0]! }
  );
}
