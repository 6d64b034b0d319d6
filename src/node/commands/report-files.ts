import { readFileSync, statSync } from "node:fs";
import { fail, placed } from "../../core/base/problem";
import { baselineGaps, checkBaseline, parseBaseline, type Baseline } from "../../core/bench/gates";
import { writeRecording, type RecordedExchange } from "../../core/bench/recorder";
import type { Case } from "../../core/cases/task";
import { decodeText } from "../../core/files/decode";
import { parseRecording } from "../../core/recordings/read-recording";
import type { Recording } from "../../core/recordings/recording";
import { JUDGE } from "../../core/score/judge";
import { english } from "../host/english";
import { systemCode } from "../host/folder";
import { writeWhole } from "../host/output";
import { tell } from "../host/terminal";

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
  const known = [
    ...new Set(recording.sources.flatMap((source) => (source.variant === JUDGE.name ? [] : source.model))),
  ];
  const isKnown = model === undefined || known.includes(model) || known.includes(`${model}:latest`);
  return isKnown ? recording : fail({ code: "other-model-recorded", model, known, at: { file } });
}

/** A recording with runs missing does not replace an earlier one. */
export function saveRecording(file: string, exchanges: readonly RecordedExchange[], isWhole: boolean): void {
  const target = isWhole || !statSync(file, { throwIfNoEntry: false })?.size ? file : `${file}.partial`;
  writeWhole(target, writeRecording(exchanges));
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
