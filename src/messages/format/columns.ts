// The lab format's keys are for files. On screen, a column is headed in words.
import type { CellPath } from "../../core/cases/case-cells";
import { checkIn, fieldIn } from "../../core/cases/column-names";
import { CHECKS } from "../../core/checks/expect";

export const capitalised = (heading: string): string => heading.charAt(0).toUpperCase() + heading.slice(1);

/** A field keeps the name that the lab gave it. `names` has the other columns of the format. */
export function columnHeadings(language: "en" | "fr", names: Record<string, string> = {}) {
  const columns = new Map(Object.entries(names));
  return (path: CellPath): string => {
    const name = path.at(-1) ?? "";
    if (path.length > 2 || (path.length === 2 && path[0] !== "expect")) return name;
    const label = CHECKS.get(path.length === 2 ? name : (checkIn(name) ?? ""))?.label[language];
    return label ? label.charAt(0).toLowerCase() + label.slice(1) : (fieldIn(name) ?? columns.get(name) ?? name);
  };
}
