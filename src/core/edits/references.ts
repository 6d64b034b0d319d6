// Edits that rename or remove something, and so must follow whatever refers to it.
import { asObject, own, parseJson, valueAt, type Json, type JsonPath } from "../base/json";
import { attempt, fail } from "../base/problem";
import { cellColumns, cellText, type CellEdit } from "../cases/case-cells";
import type { CaseRows } from "../cases/case-rows";
import { checkColumn, columnNamer, NO_OWN_NAMES } from "../cases/column-names";
import { withValue } from "../files/document-edit";
import { folderOf, joinPath, nameOf, normalPath, sourceOf } from "../files/files";
import { referencedFiles } from "../lab/discover";
import { AGENTS_FILE, filesOf, findVariant, manifestOf, writtenManifest, type LabFiles } from "../lab/lab-files";
import { FILE_KEYS, guideIn, type Manifest } from "../lab/manifest";
import { readLab } from "../lab/read-lab";
import { companionsOf, isSkillFile } from "../lab/skills";
import { toolEntries } from "../lab/tools-file";
import { withFile, withManifestValue } from "./edit";
import { withCaseCells } from "./edit-cases";
import { newFilePath } from "./file-names";

const namesFile = (value: Json | undefined, path: string, folder = ""): boolean =>
  typeof value === "string" && attempt(() => normalPath(joinPath(folder, value))).value === path;

/** A guide's links name variants and files, as `(#variant=NAME&file=PATH)`. */
function withLinks(start: LabFiles, key: "variant" | "file", from: string, to: string): LabFiles {
  const { guide } = manifestOf(start);
  const relinked = (link: string, query: string) =>
    new URLSearchParams(query).get(key) === from
      ? link.replace(new RegExp(`(?<=[#&]${key}=)[^&)]*`), () =>
          encodeURIComponent(to)
            .replaceAll("%2F", "/")
            .replace(/[()]/g, (sign) => (sign === "(" ? "%28" : "%29")),
        )
      : link;
  return (guide === null ? [] : [guide, guideIn(guide, "fr")]).reduce((lab, path) => {
    const text = lab.files.get(path);
    return text === undefined ? lab : withFile(lab, path, text.replace(/\(#([^)\s]*)\)/g, relinked));
  }, start);
}

const GOAL_VARIANT = ["goal", "variant"];
const isStarter = (lab: LabFiles, name: string): boolean => manifestOf(lab).goal?.variant === name;

export function renameVariant(lab: LabFiles, name: string, newName: string): LabFiles {
  const { index, all } = findVariant(lab, name);
  if (newName !== name && all.some((other) => other.name === newName)) fail({ code: "duplicate-name", name: newName });
  const renamed = withManifestValue(lab, ["variants", index, "name"], newName);
  const followed = isStarter(lab, name) ? withManifestValue(renamed, GOAL_VARIANT, newName) : renamed;
  return withLinks(followed, "variant", name, newName);
}

/** Removes those of `paths` that nothing in the lab refers to any more. An AGENTS.md has other readers, and stays. */
export function withoutOrphans(lab: LabFiles, paths: readonly string[]): LabFiles {
  const source = sourceOf(lab.files);
  const { variants, cases } = readLab(source, lab.manifest);
  // A file that does not parse names nothing, though it may refer to much.
  const isLegible = (file: string) => !attempt(() => toolEntries(file, lab.files.get(file) ?? "")).problem;
  if (!cases.table || !variants.every(({ spec: { files } }) => files.tools === undefined || isLegible(files.tools)))
    return lab;
  const used = referencedFiles(source, lab.manifest).files;
  const named = [
    ...Object.values(asObject(own(writtenManifest(lab), "defaults"))),
    ...fileCells(cases.table).map(({ text }) => text),
  ];
  return paths
    .filter((path) => !used.has(path) && !named.some((value) => namesFile(value, path)) && nameOf(path) !== AGENTS_FILE)
    .reduce((next, path) => withFile(next, path, null), lab);
}

export function removeVariant(lab: LabFiles, name: string): LabFiles {
  const { spec, index, all } = findVariant(lab, name);
  if (all.length === 1) fail({ code: "no-variants" });
  const freed = isStarter(lab, name) ? withManifestValue(lab, GOAL_VARIANT, undefined) : lab;
  return withoutOrphans(withManifestValue(freed, ["variants", index], undefined), filesOf(lab, spec));
}

/** The cells that may name a file. */
function fileCells(table: CaseRows): CellEdit[] {
  const nameOfColumn = columnNamer(NO_OWN_NAMES);
  const paths = cellColumns(table).filter((path) =>
    ["history", "script", checkColumn("script"), "turns", "expect"].includes(nameOfColumn(path.at(-1) ?? "")),
  );
  return paths.flatMap((path) => table.rows.map(({ values }, row) => ({ row, path, text: cellText(values, path) })));
}

function followInManifest(start: LabFiles, { variants, servers }: Manifest, from: string, to: string): LabFiles {
  const written = writtenManifest(start);
  const holders: JsonPath[] = [["defaults"], ...variants.map((_, index) => ["variants", index])];
  const ofLab = [
    ["cases"],
    ["guide"],
    ["marks"],
    ["recording"],
    ["log"],
    ["checks", "script"],
    ...holders.flatMap((holder) => FILE_KEYS.map((key) => [...holder, key])),
  ];
  const ofServers = Object.entries(servers).flatMap(([name, config]) =>
    "url" in config
      ? []
      : [["command"], ...config.args.map((_, index) => ["args", index])].map((place) => ({
          place: ["mcpServers", name, ...place],
          folder: config.cwd,
        })),
  );
  return [...ofLab.map((place) => ({ place, folder: "" })), ...ofServers].reduce((lab, { place, folder }) => {
    const up = folder
      .split("/")
      .filter(Boolean)
      .map(() => "../")
      .join("");
    return namesFile(valueAt(written, place), from, folder) ? withManifestValue(lab, place, up + to) : lab;
  }, start);
}

/** The other files of a skill, if this is its SKILL.md. */
const belongingTo = ({ files }: LabFiles, path: string): string[] =>
  isSkillFile(path) ? companionsOf(path, [...files.keys()]) : [];

/** A skill's other files go with it, unless something else in the lab uses them. */
export const removeFile = (lab: LabFiles, path: string): LabFiles =>
  withoutOrphans(withFile(lab, path, null), belongingTo(lab, path));

/** A skill is its folder, so it moves whole, and the name in its header follows. */
export function renameFile(start: LabFiles, from: string, to: string): LabFiles {
  const [home, newHome] = [folderOf(from), folderOf(to)];
  if (!isSkillFile(from) || !isSkillFile(to) || home === newHome) return moveFile(start, from, to);
  const lab = belongingTo(start, from).reduce(
    (next, path) => moveFile(next, path, newFilePath(next, joinPath(newHome, path.slice(home.length + 1)), path)),
    moveFile(start, from, to),
  );
  const text = lab.files
    .get(to)!
    .replace(/^(name:[ \t]*["']?)(.*?)(?=["']?[ \t]*\r?$)/m, (line, key: string, name: string) =>
      name === nameOf(home) ? key + nameOf(newHome) : line,
    );
  return withFile(lab, to, text);
}

/** Follows the file in the manifest, the tools that run it, the cases and the guide. */
function moveFile(start: LabFiles, from: string, to: string): LabFiles {
  let lab = withFile(withFile(start, from, null), to, start.files.get(from) ?? "");
  const manifest = attempt(() => manifestOf(lab)).value;
  if (!manifest || from === to) return lab;
  lab = followInManifest(lab, manifest, from, to);
  if (from === manifest.guide && lab.files.has(guideIn(from, "fr")))
    lab = moveFile(lab, guideIn(from, "fr"), guideIn(to, "fr"));
  for (const file of new Set(manifestOf(lab).variants.flatMap(({ files }) => files.tools ?? []))) {
    const runs = (attempt(() => toolEntries(file, lab.files.get(file) ?? "")).value ?? []).map((tool) =>
      tool.at("run"),
    );
    for (const run of runs)
      if (namesFile(run.value, from))
        lab = withFile(lab, file, withValue(file, lab.files.get(file) ?? "", run.path, to));
  }
  const view = readLab(sourceOf(lab.files), lab.manifest);
  const cells = (view.cases.table ? fileCells(view.cases.table) : []).flatMap((cell): CellEdit[] => {
    if (namesFile(cell.text, from)) return [{ ...cell, text: to }];
    // Later turns, or the whole of `expect`, may be JSON in one cell.
    const text = cell.text.replace(/("script":\s*)("(?:[^"\\]|\\.)*")/g, (whole, key: string, path: string) =>
      namesFile(parseJson(path), from) ? key + JSON.stringify(to) : whole,
    );
    return text === cell.text ? [] : [{ ...cell, text }];
  });
  if (cells.length > 0 && !view.cases.table?.foreign) lab = withCaseCells(lab, view, cells);
  return withLinks(lab, "file", from, to);
}
