// The one way from files to a lab. It reads as far as it can, and keeps each problem beside the part that has it.
import { asObject, parseJson } from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, placed, type Attempt, type Problem } from "../base/problem";
import { parseCaseRows } from "../cases/case-files";
import type { CaseRows } from "../cases/case-rows";
import { readCases, type ReadCases } from "../cases/cases";
import { NO_OWN_NAMES, type OwnNames } from "../cases/column-names";
import { shapesOf, type Shapes } from "../cases/columns";
import { readExpect } from "../checks/expect";
import { cutAtHash } from "../files/document";
import { readFile, type FileSource } from "../files/files";
import { remembered } from "../files/remembered";
import { decisionsIn, withMarks } from "../marks/marked-cases";
import { NO_MARKS, readMarks, type MarksFile } from "../marks/marks-file";
import { NO_OPINIONS, opinionsOf, type Opinions } from "../marks/opinions";
import { innerSchema } from "../schema/wrapped";
import { parseManifest, type Manifest, type VariantSpec } from "./manifest";
import { readNotes } from "./notes";
import type { Listings } from "./server-listing";
import { readVariant, variantHash, type ReadVariant } from "./variant";

export interface VariantView {
  spec: VariantSpec;
  index: number;
  read?: ReadVariant & { hash: string };
  problem?: Problem;
}

export interface CasesView extends ReadCases, Omit<OwnNames, "properties">, Shapes {
  /** Missing if the file cannot be read as rows. */
  table?: CaseRows;
}

export interface LabView {
  manifest?: Manifest;
  problem?: Problem;
  variants: VariantView[];
  cases: CasesView;
  opinions: Opinions;
}

/** What a reader keeps from one reading of a lab to the next. */
export const labMemory = () => ({
  manifest: remembered<Attempt<Manifest>>(),
  cases: remembered<CasesView>(),
  marks: remembered<Attempt<MarksFile>>(),
  marked: remembered<CasesView>(),
  variants: Array.from({ length: LIMITS.variants }, () => remembered<VariantView>()),
});

const NO_LISTINGS: Listings = new Map();
const NO_ROWS: CaseRows = { format: "lines", rows: [] };
const NO_CASES: CasesView = { cases: [], problems: [], warnings: [], ...NO_OWN_NAMES, ...shapesOf([]) };

export const offersTools = ({ variants }: Manifest): boolean =>
  variants.some(({ files, servers, skills }) => files.tools !== undefined || servers.length > 0 || skills !== null);

const namedFile = (source: FileSource, manifest: Manifest, key: string, path: string): string =>
  placed(
    () => manifest.placeOf(key),
    () => readFile(source, path),
  );

/** Without their marks. */
export function casesView(source: FileSource, manifest: Manifest): CasesView {
  const { cases: file, input: chosenInput, variables, variants, compare, answers } = manifest;
  const textOf = (path = "") => (path && attempt(() => source.read(path)).value) || "";
  const schemas = variants.map(({ files }) => textOf(files.schema)).filter((text) => text.trim() !== "");
  const names = { chosenInput, variables, ...shapesOf(schemas.map((text) => asObject(innerSchema(parseJson(text))))) };
  const none = { ...NO_CASES, ...names };
  // Apart from the rows, so that a fault in either leaves the files of the other known.
  const checks = attempt(() => manifest.checks.optional((field) => readExpect(field, source)) ?? {});
  const faults = checks.problem ? [checks.problem] : [];
  if (file === null) return { ...none, problems: faults, table: NO_ROWS };
  const { value: table, problem } = attempt(() =>
    parseCaseRows(file, namedFile(source, manifest, "cases", file), names),
  );
  if (problem) return { ...none, problems: [problem, ...faults] };
  const context = {
    ...names,
    source,
    file,
    compare,
    answers,
    hasTools: offersTools(manifest),
    checks: checks.value ?? {},
  };
  const { value: read, problem: unread } = attempt(() => readCases(table, context));
  const recognised = (table.foreign ?? []).map((format): Problem => ({ code: "recognised", format, at: { file } }));
  const warnings = [...cutAtHash(file, textOf(file)), ...(read?.warnings ?? []), ...recognised];
  return { ...none, table, ...read, warnings, problems: [...faults, ...(read ? read.problems : [unread])] };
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

/** A mark is one key press, so it reads no case again. One that decides no score leaves the cases the same object. */
function markedCases(
  files: FileSource,
  manifest: Manifest,
  memory: ReturnType<typeof labMemory>,
): Pick<LabView, "cases" | "opinions"> {
  const read = memory.cases(files, [manifest], (source) => casesView(source, manifest));
  const path = manifest.marks;
  if (path === null) return { cases: read, opinions: NO_OPINIONS };
  const { value: file = NO_MARKS, problem } = memory.marks(files, [manifest], (source) =>
    attempt(() => readMarks(path, namedFile(source, manifest, "marks", path))),
  );
  const cases = memory.marked(files, [read, problem, decisionsIn(file)], () => ({
    ...read,
    cases: withMarks(read.cases, file.marks),
    problems: problem ? [problem, ...read.problems] : read.problems,
  }));
  return { cases, opinions: opinionsOf(file, read.cases) };
}

/** A server with no listing adds no tools. */
export function readLab(files: FileSource, path: string, listings = NO_LISTINGS, memory = labMemory()): LabView {
  const { value: manifest, problem } = memory.manifest(files, [path], (source) =>
    attempt(() => parseManifest(path, readFile(source, path))),
  );
  if (!manifest) return { problem, variants: [], cases: NO_CASES, opinions: NO_OPINIONS };
  return {
    manifest,
    variants: manifest.variants.map((spec, index) =>
      memory.variants[index]!(files, [manifest, listings], (source) =>
        variantView(source, manifest, spec, index, listings),
      ),
    ),
    ...markedCases(files, manifest, memory),
  };
}
