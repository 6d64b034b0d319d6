// The lab format's keys are English. These are their names on screen.
import { ANSWER } from "../../core/checks/answer-check";
import { CHECKS, partsOf } from "../../core/checks/expect";

/** A field keeps the name that the lab gave it. `answer` is the one that Établi gives. */
export function checkName(key: string): string {
  const { turn, kind, part } = partsOf(key);
  const own = CHECKS.get(kind)?.frenchName ?? kind;
  const field = part === ANSWER ? CHECKS.get(ANSWER)!.frenchName : part;
  const name = kind === "fields" ? (field ?? own) : [own, part].filter(Boolean).join(".");
  return turn > 1 ? `${name} (tour ${turn})` : name;
}
