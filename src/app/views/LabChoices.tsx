import type { LabChoice } from "../../core/job/targets";
import { JUDGE } from "../../core/score/judge";
import type { Words } from "../../messages/languages";
import { useWords } from "../ui/page-hooks";

export const choiceText = ({ engine, target }: LabChoice, t: Words): string =>
  t.bench.labModels.choice(target.model, engine ?? target.engine.label);

/** A line for each model that the lab chooses, with the variants that run on it. */
export function LabChoices({ choices }: { choices: readonly LabChoice[] }) {
  const t = useWords();
  const { chosenFor, judge } = t.bench.labModels;
  const namesOn = (text: string) =>
    choices.filter((each) => choiceText(each, t) === text).map(({ by }) => (by === JUDGE.name ? judge : by));
  return [...new Set(choices.map((each) => choiceText(each, t)))].map((text) => (
    <p key={text}>{chosenFor(text, namesOn(text))}</p>
  ));
}
