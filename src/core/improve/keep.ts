import { wireMessage } from "../base/chat";
import { addVariant } from "../edits/edit";
import { withMessages } from "../edits/edit-messages";
import { editVariant, type VariantChange } from "../edits/edit-variant";
import { findVariant, type LabFiles } from "../lab/lab-files";
import { caseName } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { changedSources, textOf } from "./units";

/** Adds what an experiment derived from `from` as a new variant, with files of its own. Nothing is overwritten. */
export function withDerivedVariant(
  start: LabFiles,
  from: Variant,
  derived: Variant,
  wanted: string,
  describeKeys: ReadonlyMap<string, string> = new Map(),
): { lab: LabFiles; name: string } {
  const { lab, name } = addVariant(start, from.name, wanted, false);
  const keys = new Map(from.tools.map((tool) => [tool.name, describeKeys.get(caseName(tool)) ?? caseName(tool)]));
  const changes = changedSources(from, derived).map((tool): VariantChange =>
    tool === null
      ? { type: "file", key: "prompt", text: derived.prompt }
      : { type: "describe", path: [keys.get(tool)!, "description"], value: textOf(derived, tool) },
  );
  if (derived.examples.length > from.examples.length) {
    const file = findVariant(lab, name).spec.files.examples ?? "new.json";
    changes.push({
      type: "file",
      key: "examples",
      text: withMessages(file, "", [], derived.examples.map(wireMessage)),
    });
  }
  return { name, lab: changes.reduce((next, change) => editVariant(next, name, change, () => false).lab, lab) };
}
