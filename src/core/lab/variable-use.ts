// Whether the variants' `{{name}}`s and the lab's variables go together.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { lineAt } from "../base/text";
import { cellColumns, type CellPath } from "../cases/case-cells";
import { columnNamer, NO_OWN_NAMES } from "../cases/column-names";
import { DEFAULT_MESSAGE, INPUT_VARIABLE, placeholdersIn, RESERVED_NAMES } from "../cases/variables";
import type { CasesView, LabView } from "./read-lab";
import type { Variant } from "./variant";

export const TEMPLATE_KEYS = ["prompt", "message", "examples"] as const;
export type TemplateKey = (typeof TEMPLATE_KEYS)[number];

const templateOf = (variant: Variant, key: TemplateKey): string =>
  key === "examples" ? variant.examples.map(({ content }) => content).join("\n") : (variant[key] ?? "");

export const columnsIn = memo(({ table }: CasesView): CellPath[] => (table ? cellColumns(table) : []));

/** The columns that could fill a `{{name}}`, as the file spells them. */
export const fillingColumns = (cases: CasesView): string[] =>
  columnsIn(cases).flatMap((path) => (path[0] === "expect" ? [] : path.slice(-1)));

export const sendsInput = ({ message = DEFAULT_MESSAGE }: Variant): boolean =>
  placeholdersIn(message).some(({ name }) => name === INPUT_VARIABLE);

/** False where variables are all that the lab sends. */
export const takesInput = ({ cases, variants }: LabView): boolean =>
  cases.variables.length === 0 ||
  Boolean(cases.columns?.input) ||
  variants.some(({ read }) => !read || sendsInput(read.variant));

export function isColumn(name: string, cases: CasesView): boolean {
  const nameOf = columnNamer({ ...NO_OWN_NAMES, variables: [name] });
  return !RESERVED_NAMES.includes(name) && fillingColumns(cases).some((column) => nameOf(column) === name);
}

export const isFilled = (name: string, key: TemplateKey, variables: readonly string[]): boolean =>
  variables.includes(name) || (name === INPUT_VARIABLE && key === "message");

export const unfilledIn = (variant: Variant, variables: readonly string[]): string[] =>
  TEMPLATE_KEYS.flatMap((key) =>
    placeholdersIn(templateOf(variant, key)).flatMap(({ name }) => (isFilled(name, key, variables) ? [] : name)),
  );

export function variableWarnings({ manifest, variants, cases }: LabView): Problem[] {
  if (!manifest) return [];
  const used = variants.flatMap(({ spec, read }) =>
    TEMPLATE_KEYS.flatMap((key) => {
      const text = read ? templateOf(read.variant, key) : "";
      return placeholdersIn(text).map(({ name, start }) => ({
        name,
        key,
        at: { file: spec.files[key] ?? "", ...(key !== "examples" && { line: lineAt(text, start) }) },
      }));
    }),
  );
  const unfilled = used
    .filter(({ name, key }) => !isFilled(name, key, manifest.variables))
    .filter(({ name }) => name === INPUT_VARIABLE || isColumn(name, cases))
    .map(({ name, at }): [string, Problem] => [`${at.file} ${name}`, { code: "undeclared-variable", name, at }]);
  const idle = manifest.variables.filter(
    (name) => name !== cases.columns?.input && !used.some((use) => use.name === name),
  );
  const deaf = variants.filter(
    ({ spec: { files }, read }) =>
      read?.variant.message !== undefined &&
      cases.columns?.input &&
      !used.some(
        ({ name, at }) =>
          TEMPLATE_KEYS.some((key) => files[key] === at.file) &&
          (name === INPUT_VARIABLE || name === cases.columns?.input),
      ),
  );
  return [
    ...new Map(unfilled.toReversed()).values(),
    ...idle.map((name): Problem => ({ code: "unused-variable", name, at: manifest.placeOf("variables") })),
    ...deaf.map(({ spec }): Problem => ({
      code: "input-not-sent",
      variant: spec.name,
      at: { file: spec.files.message ?? "" },
    })),
  ];
}
