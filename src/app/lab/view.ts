// The open lab as the page shows it: read as far as it can be, with each problem beside the part that has it.
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { asObject, parseJson } from "../../core/json";
import { parseCaseRows, type CaseRows } from "../../core/lab/case-rows";
import { readCases, type ReadCases } from "../../core/lab/cases";
import { propertiesOf, type Properties } from "../../core/lab/columns";
import type { LabFiles } from "../../core/lab/edit";
import { readFile, sourceOf, type Files, type FileSource } from "../../core/lab/files";
import { parseManifest, type Manifest, type VariantSpec } from "../../core/lab/manifest";
import { checkSchemas, readNotes, readVariant, variantHash, type ReadVariant } from "../../core/lab/variant";
import type { Listings } from "../../core/mcp/listing";
import { attempt, toProblem, type Problem } from "../../core/problem";
import { usePresent } from "../present/view";
import { services } from "../workers/services";
import { useLab, useOpenLab } from "./store";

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

/** Computes again only if `key` or a file that was read has changed, so that a keystroke rereads only what it touched. */
function remembered<T>(): (files: Files, key: unknown[], compute: (source: FileSource) => T) => T {
  let last: { key: unknown[]; checks: ((source: FileSource) => boolean)[]; value: T } | undefined;
  return (files, key, compute) => {
    const source = sourceOf(files);
    if (last?.key.every((part, index) => part === key[index]) && last.checks.every((holds) => holds(source)))
      return last.value;
    const checks: ((later: FileSource) => boolean)[] = [];
    const value = compute({
      read(path) {
        const text = source.read(path);
        checks.push((later) => later.read(path) === text);
        return text;
      },
      list(folder) {
        const paths = source.list(folder);
        checks.push((later) => later.list(folder).join("\0") === paths.join("\0"));
        return paths;
      },
    });
    last = { key, checks, value };
    return value;
  };
}

const NO_ROWS: CaseRows = { format: "lines", rows: [] };
const noCases = (properties: Properties): CasesView => ({ cases: [], problems: [], warnings: [], properties });

function casesView(source: FileSource, { cases: file, input, variants }: Manifest): CasesView {
  const properties = propertiesOf(
    variants.map(({ files }) => asObject(parseJson(source.read(files.schema ?? "") ?? ""))),
  );
  if (file === null) return { ...noCases(properties), table: NO_ROWS };
  const { value: table, problem } = attempt(() =>
    parseCaseRows(file, readFile(source, file), { chosenInput: input, properties }),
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

const rememberedManifest = remembered<{ value?: Manifest; problem?: Problem }>();
const rememberedCases = remembered<CasesView>();
const rememberedVariants: ReturnType<typeof remembered<VariantView>>[] = [];
const views = new WeakMap<Files, { listings: Listings; view: LabView }>();

function computeView({ manifest: path, files }: LabFiles, listings: Listings): LabView {
  const { value: manifest, problem } = rememberedManifest(files, [path], (source) =>
    attempt(() => parseManifest(path, readFile(source, path))),
  );
  if (!manifest) return { problem, variants: [], cases: noCases(new Map()) };
  return {
    manifest,
    variants: manifest.variants.map((spec, index) =>
      (rememberedVariants[index] ??= remembered())(files, [manifest, listings], (source) =>
        variantView(source, manifest, spec, index, listings),
      ),
    ),
    cases: rememberedCases(files, [manifest], (source) => casesView(source, manifest)),
  };
}

export function viewOf(lab: LabFiles, listings = useLab.getState().listings): LabView {
  const known = views.get(lab.files);
  const view = known?.listings === listings ? known.view : computeView(lab, listings);
  views.set(lab.files, { listings, view });
  return view;
}

export const useLabView = (): LabView =>
  viewOf(
    useOpenLab(),
    useLab((state) => state.listings),
  );

/** Without those that Present hides. */
export function useShownVariants(): VariantView[] {
  const { variants } = useLabView();
  const hidden = usePresent((state) => state.hiddenVariants);
  return useMemo(() => variants.filter(({ spec }) => !hidden.includes(spec.name)), [variants, hidden]);
}

export function useSelectedView(): VariantView | undefined {
  const variants = useShownVariants();
  const name = useLab((state) => state.selected);
  return variants.find(({ spec }) => spec.name === name) ?? variants[0];
}

/** What keeps a variant from running, including what only the validator can see. */
export async function problemOf({ read, problem }: VariantView): Promise<Problem | null> {
  return read ? checkSchemas(read.schemas, services.validator).then(() => null, toProblem) : (problem ?? null);
}

export function useVariantProblem(view: VariantView): Problem | null {
  const { spec, read, problem } = view;
  const { data } = useQuery({
    queryKey: ["schemas", spec.files, read?.variant.schemaText, read?.variant.tools.map((tool) => tool.parameters)],
    queryFn: () => problemOf(view),
    enabled: read !== undefined && read.schemas.length > 0,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return problem ?? data ?? null;
}
