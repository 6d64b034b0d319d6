import { figureText } from "../../../messages/figures";
import { useBench } from "../../parts/bench";
import { useGuide, useGuideProgress } from "../../parts/guide";
import { useWords } from "../../ui/page-hooks";

/** Of the results that the bench shows now. One that is unknown stays as it is written. */
export function Figure({ written }: { written: string }) {
  const t = useWords();
  const { report, onModel: standings } = useBench();
  const { step, choices } = useGuideProgress();
  const steps = useGuide()?.steps ?? [];
  const asked = steps.findLastIndex(({ deed }, at) => deed === "choice" && at <= step);
  const choice = steps[asked]?.choices[choices[asked] ?? -1];
  const text = figureText(written, { standings, choice, report }, t);
  return text === null ? <code>{written}</code> : <strong>{text}</strong>;
}
