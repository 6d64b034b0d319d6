// How near a variant is to the lab's goal, for components.
import { useQuery } from "@tanstack/react-query";
import type { Attainment, Goal } from "../../core/lab/goal";
import type { Standing } from "../../core/report/standings";
import { countText, writtenText } from "../../core/run/tokens";
import { usePreferences } from "../ui/page-hooks";
import { useTarget } from "./targets";
import { afterTyping, targetKey } from "./TokenCount";

/** Whether the score is of this very version of the variant, on every case. */
export const isWholeScore = ({ isStale, casesNotRun, byCase, results, summary }: Standing, repeats: number): boolean =>
  !isStale &&
  casesNotRun === 0 &&
  summary.score !== null &&
  results.length - summary.counts.error === byCase.size * repeats;

function usePromptTokens({ view }: Standing, isWanted: boolean): number | null {
  const target = useTarget(view).value;
  const text = view.read && writtenText(view.read.variant);
  const { data } = useQuery({
    queryKey: ["tokens", ...targetKey(target), text],
    queryFn: ({ signal }) => afterTyping(signal).then(() => countText(target!, text!, signal)),
    enabled: isWanted && target !== undefined && text !== undefined,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return data?.tokens ?? null;
}

export function useAttainment(goal: Goal | null, standing: Standing): Attainment {
  const repeats = usePreferences((state) => state.repeats);
  const promptTokens = usePromptTokens(standing, typeof goal?.maxPromptTokens === "number");
  return { score: standing.summary.score, isWhole: isWholeScore(standing, repeats), promptTokens };
}
