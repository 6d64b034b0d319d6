import type { Message } from "../base/chat";
import type { Case } from "./cases";
import type { LabView } from "./read-lab";

export interface RunInput {
  /** `null` until the user types, and the first case stands in. */
  input: string | null;
  /** The id of the case that the input was taken from. */
  picked: string | null;
  /** Messages of a server's prompt, which go before the input. */
  history: Message[];
}

/** What Run would send. Cases may share an input and differ by their history, so the one that was picked comes first. */
export function subjectOf(
  { cases: { cases } }: LabView,
  { input: typed, picked, history }: RunInput,
): Pick<Case, "input" | "history" | "expect"> {
  const input = typed ?? cases[0]?.input ?? "";
  const alike = history.length > 0 ? [] : cases.filter((each) => each.input === input);
  return alike.find(({ id }) => id === picked) ?? alike[0] ?? { input, history, expect: {} };
}
