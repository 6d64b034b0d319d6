// Declaring variables.
import { placeholdersIn } from "../cases/variables";
import type { LabFiles } from "../lab/lab-files";
import type { FileKey } from "../lab/manifest";
import type { LabView } from "../lab/read-lab";
import { isColumn, isFilled, TEMPLATE_KEYS } from "../lab/variable-use";
import { withManifestValue } from "./edit";

export const withVariables = (lab: LabFiles, names: readonly string[]): LabFiles =>
  withManifestValue(lab, ["variables"], names.length > 0 ? [...new Set(names)] : undefined);

/** A `{{name}}` that has just been typed is declared, if a column can fill it. One that was there before is left as it is. */
export function withTypedVariables(
  lab: LabFiles,
  { cases }: LabView,
  fileKey: FileKey,
  before: string,
  after: string,
): LabFiles {
  const key = TEMPLATE_KEYS.find((each) => each === fileKey);
  const old = placeholdersIn(before).map(({ name }) => name);
  const typed = placeholdersIn(after)
    .map(({ name }) => name)
    .filter((name) => key && !old.includes(name) && !isFilled(name, key, cases.variables) && isColumn(name, cases));
  return typed.length > 0 ? withVariables(lab, [...cases.variables, ...typed]) : lab;
}
