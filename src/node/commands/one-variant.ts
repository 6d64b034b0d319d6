// One variant of a lab, for a command that runs no case and starts no server.
import { fail } from "../../core/base/problem";
import { variantProblem } from "../../core/lab/check-lab";
import { readLab, type LabView, type VariantView } from "../../core/lab/read-lab";
import type { Variant } from "../../core/lab/variant";
import { english } from "../host/english";
import type { LabOnDisk } from "../host/open-lab";
import { validator } from "../host/services";
import { tell } from "../host/terminal";

export async function oneVariant(
  { source, manifest, fromHere }: LabOnDisk,
  name: string,
): Promise<{ lab: LabView; view: VariantView; variant: Variant }> {
  const lab = readLab(source, manifest);
  if (lab.problem) fail(lab.problem);
  const known = lab.variants.map(({ spec }) => spec.name);
  const view = lab.variants[known.indexOf(name)] ?? fail({ code: "unknown-variant", name, known });
  const problem = await variantProblem(view, validator);
  if (problem) fail(problem);
  const { variant, warnings } = view.read!;
  for (const warning of warnings) tell(`warning: ${english.problem(fromHere(warning))}`);
  return { lab, view, variant };
}
