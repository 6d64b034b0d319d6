// The one way from files to a lab. It reads as far as it can, and keeps each problem beside the part that has it.
import { asObject, parseJson } from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, placed, type Attempt, type Problem } from "../base/problem";
import { parseCaseRows, type CaseRows } from "./case-rows";
import { readCases, type ReadCases } from "./cases";
import { propertiesOf, type Properties } from "./columns";
import { readFile, type FileSource } from "./files";
import { parseManifest, type Manifest, type VariantSpec } from "./manifest";
import { readNotes } from "./notes";
import { remembered } from "./remembered";
import type { Listings } from "./server-listing";
import { readVariant, variantHash, type ReadVariant } from "./variant";

export interface VariantView {
  spec: VariantSpec;
  index: number;
  read?: ReadVariant & { hash: string };
  problem?: Problem;
}

export interface CasesView extends ReadCases {
  /** Missing if the file cannot be read as rows. */
  table?: CaseRows;
  properties: Properties;
}

export interface LabView {
  manifest?: Manifest;
  problem?: Problem;
  variants: VariantView[];
  cases: CasesView;
}

/** What a reader keeps from one reading of a lab to the next. */
export const labMemory = () => ({
  manifest: remembered<Attempt<Manifest>>(),
  cases: remembered<CasesView>(),
  variants: Array.from({ length: LIMITS.variants }, () => remembered<VariantView>()),
});

const NO_LISTINGS: Listings = new Map();
const NO_ROWS: CaseRows = { format: "lines", rows: [] };
const noCases = (properties: Properties): CasesView => ({ cases: [], problems: [], warnings: [], properties });

function casesView(source: FileSource, manifest: Manifest): CasesView {
  const { cases: file, input, variants } = manifest;
  const textOf = (path = "") => (path && attempt(() => source.read(path)).value) || "";
  const properties = propertiesOf(variants.map(({ files }) => asObject(parseJson(textOf(files.schema)))));
  if (file === null) return { ...noCases(properties), table: NO_ROWS };
  const { value: table, problem } = attempt(() =>
    parseCaseRows(
      file,
      placed(
        () => manifest.placeOf("cases"),
        () => readFile(source, file),
      ),
      { chosenInput: input, properties },
    ),
  );
  if (problem) return { ...noCases(properties), problems: [problem] };
  const read = attempt(() => readCases(table, { source, file, chosenInput: input, properties }));
  return { ...noCases(properties), table, ...(read.problem ? { problems: [read.problem] } : read.value) };
}

function variantView(
  source: FileSource,
  manifest: Manifest,
  spec: VariantSpec,
  index: number,
  listings: Listings,
): VariantView {
  const { value, problem } = attempt(() => readVariant(source, spec, readNotes(source, manifest), listings));
  return problem ? { spec, index, problem } : { spec, index, read: { ...value, hash: variantHash(value.variant) } };
}

/** A server with no listing adds no tools. */
export function readLab(files: FileSource, path: string, listings = NO_LISTINGS, memory = labMemory()): LabView {
  const { value: manifest, problem } = memory.manifest(files, [path], (source) =>
    attempt(() => parseManifest(path, readFile(source, path))),
  );
  if (!manifest) return { problem, variants: [], cases: noCases(new Map()) };
  return {
    manifest,
    variants: manifest.variants.map((spec, index) =>
      memory.variants[index]!(files, [manifest, listings], (source) =>
        variantView(source, manifest, spec, index, listings),
      ),
    ),
    cases: memory.cases(files, [manifest], (source) => casesView(source, manifest)),
  };
}
