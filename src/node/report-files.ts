import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { checkBaseline, parseBaseline, type Baseline } from "../core/bench/gates";
import { parseRecording, type Recording } from "../core/bench/recording";
import type { Case } from "../core/lab/cases";
import { decodeText } from "../core/lab/files";
import { fail, placed } from "../core/problem";
import { systemCode } from "./folder";
import { EXIT, ExitError } from "./terminal";

function readText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    return fail({ code: "file-unreadable", path, detail: systemCode(error) });
  }
}

export const readRecording = (file: string): Recording => parseRecording(file, readText(file));

export function readBaseline(file: string, variants: readonly string[], cases: readonly Case[]): Baseline {
  const baseline = parseBaseline(file, readText(file));
  placed(
    () => ({ file }),
    () => checkBaseline(baseline, variants, cases),
  );
  return baseline;
}

/** Before the bench, so that an hour of runs is not lost to a typo. An earlier file stays as it is. */
export function checkWritable(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    closeSync(openSync(file, "a"));
  } catch (error) {
    throw new ExitError(EXIT.usage, `${file} cannot be written (${systemCode(error)}).`);
  }
}
