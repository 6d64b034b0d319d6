import type { Message } from "../../core/chat";
import type { Case } from "../../core/lab/cases";
import { type LabView } from "../lab/view";

export const inputOf = (typed: string | null, { cases }: LabView): string => typed ?? cases.cases[0]?.input ?? "";

/** Cases may share an input and differ by their history, so the one that was picked comes first. */
export function subjectOf(
  input: string,
  { cases }: LabView,
  { picked, history }: { picked: string | null; history: Message[] },
): Pick<Case, "history" | "expect"> {
  const alike = history.length > 0 ? [] : cases.cases.filter((each) => each.input === input);
  return alike.find(({ id }) => id === picked) ?? alike[0] ?? { history, expect: {} };
}
