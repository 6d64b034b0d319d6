// Whether a lab that was read is fit to run, including what only the validator can see.
import { memo } from "../base/memo";
import { fail, toProblem, type Problem } from "../base/problem";
import { closest } from "../base/text";
import { hasNoCheck, turnsOf, type Case } from "../cases/task";
import { checksIn, schemasIn } from "../checks/expect";
import { anyItem, pathsIn, schemasByPath } from "../checks/json-paths";
import { checksNothing } from "../schema/vacuous";
import type { Validator } from "../schema/validator";
import { allCallProblems, orCallError } from "./check-calls";
import type { CasesView, LabView, VariantView } from "./read-lab";
import { unjudgedIn } from "./schema-file";
import { sendsInput, variableWarnings } from "./variable-use";
import { checkSchemas, type Variant } from "./variant";

export interface Lab {
  title: string;
  variants: Variant[];
  cases: Case[];
  warnings: Problem[];
}

/** The first case that some variant can get no score on. A bench shows such replies, and what needs a score refuses them. */
export function uncheckedCase(cases: readonly Case[], variants: readonly Variant[]): Problem[] {
  const lax = variants.find((variant) => !variant.schema);
  const bare = lax && cases.find(hasNoCheck);
  return lax && bare ? [{ code: "no-check", variant: lax.name, at: bare.at }] : [];
}

function withoutMessage({ cases: [first], columns }: CasesView, variants: readonly Variant[]): Problem[] {
  const needy = variants.find(sendsInput);
  return first && needy && columns?.input === null ? [{ code: "no-message", variant: needy.name, at: first.at }] : [];
}

const expectedPaths = memo((cases: readonly Case[]): Set<string> => {
  const paths = new Set<string>();
  for (const { expect } of cases.flatMap(turnsOf))
    for (const values of checksIn(expect).flatMap(({ entry, value }) => entry.structure?.values(value) ?? []))
      for (const path of pathsIn(values, "")) paths.add(anyItem(path));
  paths.delete("");
  return paths;
});

/** The paths that a rule of `compare` can be about: those of the schemas, and of the expected values. */
export function comparablePaths({ cases, variants }: LabView): string[] {
  const parameters = variants.flatMap(({ read }) => read?.variant.tools.map((tool) => tool.parameters) ?? []);
  return [...new Set([...cases.paths.keys(), ...expectedPaths(cases.cases), ...schemasByPath(parameters).keys()])];
}

function unknownPaths(view: LabView): Problem[] {
  const { manifest } = view;
  if (!manifest || manifest.compare.size === 0) return [];
  const known = comparablePaths(view);
  return [...manifest.compare.keys()]
    .filter(
      (path) =>
        !known.some((each) => `${each}.`.replaceAll("[", ".[").startsWith(`${anyItem(path)}.`.replaceAll("[", ".["))),
    )
    .map((path) => ({
      code: "unknown-path",
      path,
      suggestion: closest(path, known),
      known,
      at: manifest.placeOf("compare", path),
    }));
}

/** Why these variants cannot be benched on the lab's cases. */
export const caseProblems = (view: LabView, variants: readonly Variant[]): Problem[] => [
  ...view.cases.problems,
  ...withoutMessage(view.cases, variants),
  ...unknownPaths(view),
];

/** Throws the first such reason. It gives the warnings about the tools that the cases name. */
export async function checkCases(
  view: LabView,
  variants: readonly Variant[],
  validator: Validator,
): Promise<Problem[]> {
  const { cases, problems } = view.cases;
  if (cases.length + problems.length === 0) fail({ code: "no-cases" });
  for (const problem of caseProblems(view, variants)) fail(problem);
  await checkSchemas(
    cases.flatMap((each) =>
      turnsOf(each).flatMap(({ expect }) => schemasIn(expect).map((value) => ({ value, placeOf: () => each.at }))),
    ),
    validator,
  );
  const running = variants.map(({ name }) => name);
  return orCallError(await allCallProblems(view, validator, running));
}

export const variantProblem = async ({ read, problem }: VariantView, validator: Validator): Promise<Problem | null> =>
  read ? checkSchemas(read.schemas, validator).then(() => null, toProblem) : (problem ?? null);

const schemaWarnings = memo((cases: readonly Case[]): Problem[] => {
  const schemas = cases.flatMap((each) =>
    turnsOf(each).flatMap(({ expect }) => schemasIn(expect).map((value) => ({ value, at: each.at }))),
  );
  return [...new Map(schemas.toReversed().map((each) => [JSON.stringify(each.value), each])).values()]
    .flatMap(({ value, at }): Problem[] =>
      checksNothing(value) ? [{ code: "accepts-everything", at }] : unjudgedIn({ value, placeOf: () => at }),
    )
    .slice(-5);
});

/** Variants that share a file say each thing once. */
export const labWarnings = memo((lab: LabView): Problem[] => {
  const ofVariants = lab.variants.flatMap(({ read }) => read?.warnings ?? []);
  const once = new Map(ofVariants.map((warning) => [JSON.stringify(warning), warning]));
  return [
    ...(lab.manifest?.warnings ?? []),
    ...once.values(),
    ...variableWarnings(lab),
    ...lab.cases.warnings,
    ...schemaWarnings(lab.cases.cases),
  ];
});

/** In the lab's order. With no names, all. */
export function chosenVariants({ variants }: LabView, names?: readonly string[]): VariantView[] {
  const known = variants.map(({ spec }) => spec.name);
  for (const name of names ?? []) if (!known.includes(name)) fail({ code: "unknown-variant", name, known });
  return variants.filter(({ spec }) => names?.includes(spec.name) ?? true);
}

/** Throws the first problem of the lab, or of these variants. */
export async function checkLab(lab: LabView, validator: Validator, names?: readonly string[]): Promise<Lab> {
  const { manifest, problem, cases } = lab;
  if (!manifest) return fail(problem!);
  const read = chosenVariants(lab, names).map((view) => view.read ?? fail(view.problem!));
  for (const { schemas } of read) await checkSchemas(schemas, validator);
  const variants = read.map(({ variant }) => variant);
  const file = manifest.cases ?? fail({ code: "missing-key", key: "cases", at: manifest.placeOf("cases") });
  if (cases.cases.length + cases.problems.length === 0) fail({ code: "no-cases", at: { file, line: 1 } });
  const ofCalls = await checkCases(lab, variants, validator);
  return { title: manifest.title, variants, cases: cases.cases, warnings: [...labWarnings(lab), ...ofCalls] };
}
