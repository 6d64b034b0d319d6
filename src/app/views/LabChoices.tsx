import type { LabChoice } from "../../core/job/targets";
import { JUDGE } from "../../core/score/judge";
import type { Words } from "../../messages/languages";
import { useWords } from "../ui/page-hooks";

export const choiceText = ({ engine, target }: LabChoice, t: Words): string =>
  engine === null ? target.model : t.bench.labModels.choice(target.model, engine);

/** A line for each model that the lab chooses, with the variants that run on it. */
export function LabChoices({ choices }: { choices: readonly LabChoice[] }) {
  const t = useWords();
  const { chosenFor, judge, variant } = t.bench.labModels;
  const namesOn = (text: string) =>
    choices.filter((each) => choiceText(each, t) === text).map(({ by }) => (by === JUDGE.name ? judge : variant(by)));
  return [...new Set(choices.map((each) => choiceText(each, t)))].map((text) => (
    <p key={text}>{chosenFor(text, namesOn(text))}</p>
  ));
}
