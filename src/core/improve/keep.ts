import { wireMessage } from "../base/chat";
import { addVariant, setVariantKey } from "../edits/edit";
import { withMessages } from "../edits/edit-messages";
import { editVariant, type VariantChange } from "../edits/edit-variant";
import { findVariant, type LabFiles } from "../lab/lab-files";
import { caseName } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { changesBetween, type Change } from "./changes";

/** Adds what a step or an experiment derived from `from` as a new variant, with files of its own. Nothing is overwritten. */
export function withDerivedVariant(
  start: LabFiles,
  from: Variant,
  derived: Variant,
  wanted: string,
  describeKeys: ReadonlyMap<string, string> = new Map(),
): { lab: LabFiles; name: string } {
  const { lab: copy, name } = addVariant(start, from.name, wanted, false);
  const keys = new Map(from.tools.map((tool) => [tool.name, describeKeys.get(caseName(tool)) ?? caseName(tool)]));

  function written(lab: LabFiles, change: Change): LabFiles {
    const edited = (edit: VariantChange) => editVariant(lab, name, edit, () => false).lab;
    if (change.part === "setting") return setVariantKey(lab, name, change.key, change.value);
    if (change.part === "schema") return edited({ type: "file", key: "schema", text: derived.schemaText });
    if (change.part === "examples") {
      const file = findVariant(lab, name).spec.files.examples ?? "new.json";
      return edited({
        type: "file",
        key: "examples",
        text: withMessages(file, "", [], derived.examples.map(wireMessage)),
      });
    }
    const { tool, parameter, after } = change;
    if (tool === null) return edited({ type: "file", key: "prompt", text: after });
    const path = parameter === undefined ? ["description"] : ["parameters", parameter];
    return edited({ type: "describe", path: [keys.get(tool)!, ...path], value: after });
  }
  return { name, lab: changesBetween(from, derived).reduce(written, copy) };
}
