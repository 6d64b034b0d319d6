// A hand-in as a variant of the instructor's lab: the parts that the goal lets a learner edit, and the rest as it is here.
import { asList, asObject, asText, own, type JsonObject } from "../base/json";
import { attempt, placed } from "../base/problem";
import { parseDataFile } from "../files/document";
import { withValue } from "../files/document-edit";
import { joinPath, readFile, sourceOf, type Files } from "../files/files";
import { EDITABLE_FILES, EDITABLE_SETTINGS, editableIn } from "../lab/goal";
import { writtenManifest, type LabFiles } from "../lab/lab-files";
import type { Manifest, VariantSpec } from "../lab/manifest";
import { skillFilesAmong } from "../lab/skills";
import { toolEntries } from "../lab/tools-file";
import { resolvedRoot } from "../schema/root";
import type { HandIn } from "./hand-in";

/** The goal's variant, else the one of the same name, else the first. */
export const starterFor = ({ goal, variants }: Manifest, variant: string): VariantSpec =>
  variants.find(({ name }) => name === (goal?.variant ?? variant)) ?? variants[0]!;

type Wording = { description: string; parameters: Record<string, string> };

function wordingIn(files: Files, { files: { tools } }: VariantSpec): Map<string, Wording> {
  const entries = tools === undefined ? [] : toolEntries(tools, readFile(sourceOf(files), tools));
  return new Map(
    entries.map((tool) => {
      const properties = Object.entries(asObject(resolvedRoot(asObject(tool.at("parameters").value)).properties));
      const parameters = Object.fromEntries(properties.map(([key, each]) => [key, asText(own(each, "description"))]));
      return [asText(tool.at("name").value), { description: asText(tool.at("description").value), parameters }];
    }),
  );
}

/** The page writes a description into the tools file, so what differs there counts as part of `describe`. */
function rewordings(ours: Map<string, Wording>, { lab, spec }: HandIn): JsonObject {
  const path = spec.files.describe;
  const text = path === undefined ? "" : readFile(sourceOf(lab.files), path);
  const overlay = new Map(Object.entries(text.trim() === "" ? {} : asObject(parseDataFile(path!, text).value)));
  for (const [name, theirs] of wordingIn(lab.files, spec)) {
    const [before, written] = [ours.get(name), asObject(overlay.get(name))];
    if (!before) continue;
    const reworded = Object.entries(theirs.parameters).filter(
      ([key, now]) => (own(before.parameters, key) ?? now) !== now,
    );
    overlay.set(name, {
      description: theirs.description,
      ...written,
      ...(reworded.length > 0 && { parameters: { ...Object.fromEntries(reworded), ...asObject(written.parameters) } }),
    });
  }
  return Object.fromEntries(overlay);
}

/** Gives the variant's entry for the manifest, and the files that it adds, which are all in `folder`. */
export function takenParts(lab: LabFiles, manifest: Manifest, handIn: HandIn, folder: string) {
  const { spec } = handIn;
  const starter = starterFor(manifest, handIn.variant);
  const edit = editableIn(manifest.goal);
  const theirs = sourceOf(handIn.lab.files);
  const files = new Map<string, string>();
  const entry = { ...asObject(asList(own(writtenManifest(lab), "variants"))[manifest.variants.indexOf(starter)]) };

  function take(path: string, text = readFile(theirs, path)): string {
    files.set(joinPath(folder, path), text);
    return joinPath(folder, path);
  }

  function takeTools(path: string): string {
    let text = readFile(theirs, path);
    for (const run of toolEntries(path, text).map((tool) => tool.at("run")))
      if (run.isSet) text = withValue(path, text, run.path, run.withFile(take));
    return take(path, text);
  }

  for (const key of EDITABLE_SETTINGS) if (edit.includes(key)) entry[key] = spec.settings[key];
  for (const key of EDITABLE_FILES.filter((each) => edit.includes(each))) {
    const path = spec.files[key];
    const taken = () => (path === undefined ? null : key === "tools" ? takeTools(path) : take(path));
    entry[key] = placed(() => spec.placeOf(key), taken);
  }
  if (edit.includes("describe") && !edit.includes("tools")) {
    const overlay = rewordings(attempt(() => wordingIn(lab.files, starter)).value ?? new Map(), handIn);
    entry.describe = take("wording.json", JSON.stringify(overlay, null, 2));
  }
  if (edit.includes("skills")) {
    entry.skills = spec.skills === null ? null : joinPath(folder, spec.skills);
    for (const path of spec.skills === null ? [] : skillFilesAmong(theirs.list(spec.skills))) take(path);
  }
  return { entry, files, starter };
}
