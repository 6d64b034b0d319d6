import { storedFacts } from "../../../core/bench/facts";
import { figureText } from "../../../messages/figures";
import { useGuide, useGuideProgress } from "../../parts/guide";
import { useLabView, useResults } from "../../parts/session";
import { useBenchStandings, useShownStandings } from "../../parts/standings";
import { useWords } from "../../ui/page-hooks";

/** Of the results that the bench shows now. One that is unknown stays as it is written. */
export function Figure({ written }: { written: string }) {
  const t = useWords();
  const standings = useShownStandings(useBenchStandings());
  const { cases } = useLabView().cases;
  const results = useResults((state) => state.results);
  const { step, choices } = useGuideProgress();
  const steps = useGuide()?.steps ?? [];
  const asked = steps.findLastIndex(({ deed }, at) => deed === "choice" && at <= step);
  const choice = steps[asked]?.choices[choices[asked] ?? -1];
  const text = figureText(written, { standings, choice, judge: () => storedFacts(cases, standings, results).judge }, t);
  return text === null ? <code>{written}</code> : <strong>{text}</strong>;
}
