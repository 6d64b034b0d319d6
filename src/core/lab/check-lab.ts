// Whether a lab that was read is fit to run, including what only the validator can see.
import { fail, toProblem, type Problem } from "../base/problem";
import type { Validator } from "../schema/validator";
import type { Case, ReadCases } from "./cases";
import { schemasIn } from "./checks";
import type { LabView, VariantView } from "./read-lab";
import { checkSchemas, type Variant } from "./variant";

export interface Lab {
  title: string;
  variants: Variant[];
  cases: Case[];
  warnings: Problem[];
}

/** A case with no check would pass whatever the model said, unless a schema judges the reply. */
export function uncheckedCases(cases: readonly Case[], variants: readonly Variant[]): Problem[] {
  const lax = variants.find((variant) => !variant.schema);
  if (!lax) return [];
  return cases
    .filter(({ expect }) => Object.keys(expect).length === 0)
    .map(({ at }) => ({ code: "no-check", variant: lax.name, at }));
}

/** Throws the first reason why these cases cannot be benched. */
export async function checkCases(
  { cases, problems }: ReadCases,
  variants: readonly Variant[],
  validator: Validator,
): Promise<void> {
  for (const problem of [...problems, ...uncheckedCases(cases, variants)]) fail(problem);
  if (cases.length === 0) fail({ code: "no-cases" });
  await checkSchemas(
    cases.flatMap(({ expect, at }) => schemasIn(expect).map((value) => ({ value, placeOf: () => at }))),
    validator,
  );
}

export const variantProblem = async ({ read, problem }: VariantView, validator: Validator): Promise<Problem | null> =>
  read ? checkSchemas(read.schemas, validator).then(() => null, toProblem) : (problem ?? null);

/** Throws the lab's first problem. */
export async function checkLab(
  { manifest, problem, variants: views, cases }: LabView,
  validator: Validator,
): Promise<Lab> {
  if (!manifest) return fail(problem!);
  const read = views.map((view) => view.read ?? fail(view.problem!));
  for (const { schemas } of read) await checkSchemas(schemas, validator);
  const variants = read.map(({ variant }) => variant);
  const file = manifest.cases ?? fail({ code: "missing-key", key: "cases", at: manifest.placeOf("cases") });
  if (cases.cases.length + cases.problems.length === 0) fail({ code: "no-cases", at: { file, line: 1 } });
  await checkCases(cases, variants, validator);
  const ofVariants = new Map(
    read.flatMap((each) => each.warnings).map((warning) => [JSON.stringify(warning), warning]),
  );
  return { title: manifest.title, variants, cases: cases.cases, warnings: [...ofVariants.values(), ...cases.warnings] };
}
