import { readFileSync, statSync } from "node:fs";
import { attempt, fail, placed } from "../../core/base/problem";
import type { Case } from "../../core/cases/task";
import { modelName } from "../../core/engines/engine-info";
import { decodeText } from "../../core/files/decode";
import { parseRecording } from "../../core/recordings/read-recording";
import type { Recording } from "../../core/recordings/recording";
import { baselineGaps, checkBaseline, parseBaseline, type Baseline } from "../../core/report/gates";
import { JUDGE } from "../../core/score/judge";
import { english } from "../host/english";
import { systemCode } from "../host/folder";
import { EXIT, ExitError, tell } from "../host/terminal";

function readText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    return fail({ code: "file-unreadable", path, detail: systemCode(error) });
  }
}

/** These files are no part of the lab, so their problems are not placed in its folder. */
function outsideLab<Value>(read: () => Value): Value {
  const { value, problem } = attempt(read);
  if (problem) throw new ExitError(EXIT.usage, english.problem(problem));
  return value;
}

/** A build that changes its model, or its judge, must not stay green on the old one's replies. */
export const readRecording = (file: string, wanted: { model?: string; judgeModel?: string }): Recording =>
  outsideLab(() => {
    const recording = parseRecording(file, readText(file));
    for (const [model, isJudge] of [
      [wanted.model, false],
      [wanted.judgeModel, true],
    ] as const) {
      const sources = recording.sources.filter(({ variant }) => (variant === JUDGE.name) === isJudge);
      const known = [...new Set(sources.map((source) => source.model))];
      if (model === undefined || (isJudge && known.length === 0)) continue;
      if (!known.some((each) => [modelName(model), `${model}:latest`].includes(each)))
        fail({ code: "other-model-recorded", model, known, at: { file } });
    }
    return recording;
  });

/** A recording with runs missing does not replace an earlier one. */
export function recordingFile(file: string, isWhole: boolean): string {
  const target = isWhole || !attempt(() => statSync(file)).value?.size ? file : `${file}.partial`;
  if (!isWhole) tell(`warning: some runs are missing from the recording, which is in ${target}.`);
  return target;
}

export const readBaseline = (file: string, variants: readonly string[], cases: readonly Case[]): Baseline =>
  outsideLab(() => {
    const baseline = parseBaseline(file, readText(file));
    placed(
      () => ({ file }),
      () => checkBaseline(baseline, variants, cases),
    );
    for (const gap of baselineGaps(baseline, variants, cases)) tell(`warning: ${english.problem(gap)}`);
    return baseline;
  });
