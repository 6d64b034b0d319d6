import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { baselineGaps, checkBaseline, parseBaseline, type Baseline } from "../core/bench/gates";
import { writeRecording, type RecordedExchange } from "../core/bench/recorder";
import { parseRecording, type Recording } from "../core/bench/recording";
import type { Case } from "../core/lab/cases";
import { decodeText } from "../core/lab/encoding";
import { fail, placed } from "../core/problem";
import { english } from "./english";
import { systemCode } from "./folder";
import { EXIT, ExitError, tell } from "./terminal";

function readText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    return fail({ code: "file-unreadable", path, detail: systemCode(error) });
  }
}

/** `model` is one that the user asked for: a build that changes its model must not stay green on the old one's replies. */
export function readRecording(file: string, model: string | undefined): Recording {
  const recording = parseRecording(file, readText(file));
  const known = [...new Set(recording.sources.map((source) => source.model))];
  const isKnown = model === undefined || known.includes(model) || known.includes(`${model}:latest`);
  return isKnown ? recording : fail({ code: "other-model-recorded", model, known, at: { file } });
}

/** A recording with runs missing does not replace an earlier one. */
export function saveRecording(file: string, exchanges: readonly RecordedExchange[], isWhole: boolean): void {
  const target = isWhole || statSync(file).size === 0 ? file : `${file}.partial`;
  writeFileSync(target, writeRecording(exchanges));
  if (!isWhole) tell(`warning: some runs are missing from the recording, which is in ${target}.`);
}

export function readBaseline(file: string, variants: readonly string[], cases: readonly Case[]): Baseline {
  const baseline = parseBaseline(file, readText(file));
  placed(
    () => ({ file }),
    () => checkBaseline(baseline, variants, cases),
  );
  for (const gap of baselineGaps(baseline, variants, cases)) tell(`warning: ${english.problem(gap)}`);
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
