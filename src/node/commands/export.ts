// `etabli export`: a variant as a program of its own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAddress } from "../../core/engines/address";
import { defaultEngine, exportProgram, type ProgramLanguage } from "../../core/export/program";
import { code } from "../../messages/en/share";
import { withLab } from "../host/open-lab";
import { checkWritable, writeWhole } from "../host/output";
import { OWN_COMMAND } from "../host/own-command";
import { EXIT, ExitError, tell } from "../host/terminal";
import { oneVariant } from "./one-variant";

export interface ExportFlags {
  variant: string;
  to: ProgramLanguage;
  out: string;
  engine?: string;
  model?: string;
  force?: boolean;
}

export function exportCommand(path: string, { variant, to, out, engine, model, force }: ExportFlags): Promise<void> {
  return withLab(path, async (disk) => {
    const { lab, view } = await oneVariant(disk, variant);
    const asked = defaultEngine(view.spec, model);
    if (engine !== undefined) asked.engine = parseAddress(engine).openai;
    const program = exportProgram(disk.source, lab, view, to, OWN_COMMAND, asked);
    const files = [...program.files].map(([name, text]) => ({ file: join(out, name), text }));
    for (const { file } of files) checkWritable(file);
    const changed = files.filter(({ file, text }) => existsSync(file) && readFileSync(file, "utf8") !== text);
    if (changed.length > 0 && !force) {
      const names = changed.map(({ file }) => file).join(", ");
      throw new ExitError(EXIT.usage, `Nothing was written, since it would replace ${names}. --force allows that.`);
    }
    for (const { file, text } of files) writeWhole(file, [text]);
    for (const caveat of program.caveats) tell(`note: ${code.caveats[caveat.code](caveat.names)}`);
    tell(`Wrote ${files.length} files. The first lines of ${files[0]!.file} say how to run it.`);
    tell(code.asks(asked.model, asked.engine));
  });
}
