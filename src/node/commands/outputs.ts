// What a command gives at its end. A file that cannot be written takes nothing else with it.
import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../core/base/problem";
import { systemCode } from "../host/folder";
import { checkWritable, print, writeWhole } from "../host/output";
import { EXIT, ExitError, tell } from "../host/terminal";

/** With no file it is not wanted, and with "-" it replaces the table on standard output. */
export interface Output {
  file: string | undefined;
  pieces: () => Iterable<string>;
}

/** The same for every way to spell it. */
const placeOf = (file: string): string =>
  attempt(() => realpathSync.native(file)).value ?? join(realpathSync.native(dirname(file)), basename(file));

export function checkOutputs(files: readonly (string | undefined)[], casesFile?: string): void {
  const taken = new Set<string>();
  for (const file of files) {
    if (file === undefined || file === devNull) continue;
    if (file !== "-") checkWritable(file);
    const place = file === "-" ? "standard output" : placeOf(file);
    if (taken.has(place)) throw new ExitError(EXIT.usage, `Two outputs would go to ${place}. Give each its own file.`);
    if (casesFile && existsSync(casesFile) && place === placeOf(casesFile))
      throw new ExitError(EXIT.usage, `${file} holds the lab's cases, and would be replaced. Choose another name.`);
    taken.add(place);
  }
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

/** False if one of them failed. */
export const writeFiles = (outputs: readonly Output[]): boolean =>
  outputs.map(({ file, pieces }) => file === undefined || file === "-" || writeOrRescue(file, pieces)).every(Boolean);

/** Gives the exit status, which is `status` unless a file failed. */
export function giveResults(outputs: readonly Output[], table: () => string, status: () => number): number {
  // The files first: whoever was reading the terminal may have gone.
  const areWritten = writeFiles(outputs);
  print(outputs.find(({ file }) => file === "-")?.pieces() ?? [table()]);
  const own = status();
  return !areWritten && own !== EXIT.interrupted ? EXIT.usage : own;
}
