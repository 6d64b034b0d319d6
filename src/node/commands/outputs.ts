// What a command gives at its end. A file that cannot be written takes nothing else with it.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { attempt } from "../../core/base/problem";
import { systemCode } from "../host/folder";
import { checkWritable, print, writeWhole } from "../host/output";
import { EXIT, tell } from "../host/terminal";

/** With no file it is not wanted, and with "-" it replaces the table on standard output. */
export interface Output {
  file: string | undefined;
  pieces: () => Iterable<string>;
}

export function checkOutputs(...files: (string | undefined)[]): void {
  for (const file of files) if (file !== undefined && file !== "-") checkWritable(file);
}

function writeOrRescue(file: string, pieces: Output["pieces"]): boolean {
  try {
    writeWhole(file, pieces());
    return true;
  } catch (error) {
    const { value: elsewhere } = attempt(() => {
      const path = join(mkdtempSync(join(tmpdir(), "etabli-")), basename(file));
      writeWhole(path, pieces());
      return path;
    });
    tell(`${file} cannot be written (${systemCode(error)}).${elsewhere ? ` It is in ${elsewhere} instead.` : ""}`);
    return false;
  }
}

/** Gives the exit status, which is `status` unless a file failed. */
export function giveResults(outputs: readonly Output[], table: () => string, status: () => number): number {
  // The files first: whoever was reading the terminal may have gone.
  const written = outputs.map(({ file, pieces }) => file === undefined || file === "-" || writeOrRescue(file, pieces));
  print(outputs.find(({ file }) => file === "-")?.pieces() ?? [table()]);
  const own = status();
  return written.includes(false) && own !== EXIT.interrupted ? EXIT.usage : own;
}
