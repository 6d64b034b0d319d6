// What each learner is graded on.
import { asObject } from "../base/json";
import { LIMITS } from "../base/limits";
import { memo } from "../base/memo";
import { attempt, fail, type Attempt } from "../base/problem";
import { freeName } from "../base/text";
import { withManifestValue } from "../edits/edit";
import type { HandIn } from "../exchange/hand-in";
import type { Received } from "../exchange/received";
import { takenParts } from "../exchange/take";
import { sourceOf } from "../files/files";
import { caseProblems, uncheckedCase } from "../lab/check-lab";
import { offeredAs } from "../lab/describe";
import { manifestOf, writtenManifest, type LabFiles } from "../lab/lab-files";
import { parseManifest } from "../lab/manifest";
import { readNotes } from "../lab/notes";
import type { LabView } from "../lab/read-lab";
import type { Listings } from "../lab/server-listing";
import { caseName, type Tool } from "../lab/tools-file";
import { readVariant, realTools, variantHash, type ReadVariant } from "../lab/variant";

export interface Exercise {
  open: LabFiles;
  view: LabView;
  listings: Listings;
}

/** Its variant has the starter's name, so that no stored run or log holds a learner's. */
export interface GradedVariant extends Pick<ReadVariant, "variant" | "schemas"> {
  hash: string;
}

const servedAs = ({ runner }: Tool): string | null =>
  runner.kind === "mcp" ? `${runner.server} ${runner.tool}` : null;

function readGraded({ open, view, listings }: Exercise, handIn: HandIn): GradedVariant {
  const manifest = view.manifest ?? fail(view.problem!);
  const { entry, files, starter } = takenParts(open, manifest, handIn, "(hand-in)");
  const source = sourceOf(new Map([...open.files, ...files]));
  const alone = JSON.stringify({ ...asObject(writtenManifest(open)), goal: null, variants: [entry] });
  const [spec] = parseManifest(handIn.lab.manifest, alone).variants;
  const read = readVariant(source, spec!, readNotes(source, manifest), listings);
  // The instructor has agreed to the starter's tools. One of a server that it hides stays hidden, and only its own
  // stand-ins count, since a learner's could hold the answers.
  const ours = view.variants.find((each) => each.spec === starter)?.read?.variant;
  const offered = [null, ...(ours ? realTools(ours).map(servedAs) : [])];
  const tools = realTools(read.variant)
    .filter((tool) => offered.includes(servedAs(tool)))
    .map((tool) => {
      const isWithheld = ours?.withheld?.some(({ name }) => name === caseName(tool));
      const { runner, confirm } = (isWithheld && offeredAs(ours!.tools, caseName(tool))) || tool;
      return { ...tool, runner, confirm };
    });
  const variant = { ...read.variant, tools, withheld: [...(ours?.withheld ?? []), ...(read.variant.withheld ?? [])] };
  for (const problem of [...caseProblems(view, [variant]), ...uncheckedCase(view.cases.cases, [variant])])
    fail(problem);
  return { variant, schemas: read.schemas, hash: variantHash(variant) };
}

/** One for each hand-in. Remembered, since the screen asks again at every result. */
export const gradedVariants = memo((all: readonly Received[], exercise: Exercise) =>
  all.map(({ value, problem }): Attempt<GradedVariant> =>
    problem ? { problem } : attempt(() => readGraded(exercise, value)),
  ),
);

/** Adds a hand-in to the lab as a variant of its own, named `wanted` or nearly. */
export function withHandedVariant(lab: LabFiles, handIn: HandIn, wanted: string): { lab: LabFiles; name: string } {
  const manifest = manifestOf(lab);
  const { variants } = manifest;
  if (variants.length >= LIMITS.variants) fail({ code: "too-many-variants", limit: LIMITS.variants });
  const name = freeName(wanted, (taken) => variants.some((spec) => spec.name === taken));
  const paths = [...lab.files.keys(), ...(lab.neighbours ?? [])];
  const folder = freeName("hand-in", (taken) => paths.some((path) => `${path}/`.startsWith(`${taken}/`)));
  const { entry, files } = takenParts(lab, manifest, handIn, folder);
  const withFiles = { ...lab, files: new Map([...lab.files, ...files]) };
  return { lab: withManifestValue(withFiles, ["variants", variants.length], { ...entry, name }), name };
}
