// The lab format's keys are English. These are their names on screen.
import { CHECKS, partsOf } from "../../core/checks/expect";

/** A field keeps the name that the lab gave it. */
export function checkName(key: string): string {
  const { turn, kind, part } = partsOf(key);
  const own = CHECKS.get(kind)?.frenchName ?? kind;
  const name = kind === "fields" ? (part ?? own) : [own, part].filter(Boolean).join(".");
  return turn > 1 ? `${name} (tour ${turn})` : name;
}
