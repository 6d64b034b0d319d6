import type { Message } from "../base/chat";
import { own, plain, type JsonObject } from "../base/json";
import type { Case, Task } from "../cases/task";
import { INPUT_VARIABLE } from "../cases/variables";
import type { CasesView, LabView } from "./read-lab";

export interface RunInput {
  /** `null` until the user types, and the first case stands in. */
  input: string | null;
  /** Those that were typed or picked. For the others, too, the first case stands in. */
  vars: JsonObject;
  /** The id of the case that the input was taken from. */
  picked: string | null;
  /** Messages of a server's prompt, which go before the input. */
  history: Message[];
}

/** What Run would send. Cases may share an input and differ by their history, so the one that was picked comes first. */
export function subjectOf(
  { cases: { cases, variables, columns } }: LabView,
  { input: typed, vars: given, picked, history }: RunInput,
): Task | Case {
  const [first] = cases;
  const input = typed ?? first?.input ?? "";
  const valueOf = (name: string) =>
    name === INPUT_VARIABLE || name === columns?.input ? input : (own(given, name) ?? own(first?.vars, name) ?? "");
  const vars = variables.length > 0 ? Object.fromEntries(variables.map((name) => [name, valueOf(name)])) : undefined;
  const isAlike = (each: Task) =>
    each.input === input && variables.every((name) => plain(own(each.vars, name) ?? "") === plain(valueOf(name)));
  const alike = history.length > 0 ? [] : cases.filter(isAlike);
  return alike.find(({ id }) => id === picked) ?? alike[0] ?? { input, history, expect: {}, ...(vars && { vars }) };
}

/** The variables that need a field of their own, beside the input's. */
export const askedVariables = ({ variables, columns }: CasesView): string[] =>
  variables.filter((name) => name !== INPUT_VARIABLE && name !== columns?.input);

export const canSend = ({ input, vars = {} }: Task): boolean =>
  [input, ...Object.values(vars)].some((value) => plain(value).trim() !== "");
