// `tune --out`: a copy of the lab that also has the improved variant.
import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { addVariant } from "../../core/edits/edit";
import { withDerivedVariant } from "../../core/improve/keep";
import type { Tuning } from "../../core/improve/tuning";
import { referencedFiles } from "../../core/lab/discover";
import type { LabView } from "../../core/lab/read-lab";
import { systemCode } from "../host/folder";
import type { LabOnDisk } from "../host/open-lab";
import { checkWritable } from "../host/output";
import { EXIT, ExitError, tell } from "../host/terminal";

/** Whatever would refuse the copy does so now, before any call. */
export function openCopy({ folder, source, manifest }: LabOnDisk, out: string, variant: string) {
  const start = { manifest, files: referencedFiles(source, manifest).files };
  const wanted = `${variant}-improved`;
  addVariant(start, variant, wanted, false);
  if (existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).some((name) => !name.startsWith("."))))
    throw new ExitError(EXIT.usage, `${out} is not an empty folder. --out writes a new lab, and replaces nothing.`);
  checkWritable(join(out, manifest));

  return {
    /** Gives false if it could not. */
    write({ variants }: LabView, { original, tuned, heldOut }: Tuning): boolean {
      const keys = variants.find(({ spec }) => spec.name === variant)?.read?.describeKeys;
      const { lab, name } = withDerivedVariant(start, original, tuned, wanted, keys);
      try {
        for (const [path, text] of lab.files) {
          mkdirSync(dirname(join(out, path)), { recursive: true });
          // A workbook is not text, and a script may need its mode.
          const isCopied = text === start.files.get(path) && existsSync(join(folder, path));
          if (isCopied) copyFileSync(join(folder, path), join(out, path));
          else writeFileSync(join(out, path), text);
        }
      } catch (error) {
        tell(`${out} cannot be written (${systemCode(error)}).`);
        return false;
      }
      const unproven = heldOut.versus?.verdict === "better" ? "" : ", which is not shown to be better";
      const caveat = tuned === original ? `, which is the same as ${variant}` : unproven;
      tell(`Wrote ${join(out, manifest)}, with the variant ${name}${caveat}.`);
      return true;
    },
  };
}
