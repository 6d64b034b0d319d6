// The lab format's keys are English. These are their names on screen.
import type { CellPath } from "../../core/cases/case-cells";
import { checkIn } from "../../core/cases/column-names";
import { CHECKS, partsOf } from "../../core/checks/expect";

const COLUMNS = new Map(
  Object.entries({
    input: "entrée",
    answer: "réponse",
    history: "historique",
    turns: "tours",
    tags: "étiquettes",
    expect: "attendu",
  }),
);

/** A field keeps the name that the lab gave it. */
export function checkName(key: string): string {
  const { turn, kind, part } = partsOf(key);
  const own = CHECKS.get(kind)?.frenchName ?? kind;
  const name = kind === "fields" ? (part ?? own) : [own, part].filter(Boolean).join(".");
  return turn > 1 ? `${name} (tour ${turn})` : name;
}

export function columnName(path: CellPath): string {
  const name = path.at(-1) ?? "";
  if (path.length > 1) return path.length === 2 && path[0] === "expect" ? checkName(name) : name;
  const check = checkIn(name);
  return check ? checkName(check) : (COLUMNS.get(name) ?? name);
}
