import type { Wording } from "../../core/report/worded";
import { findings } from "../../messages/en/findings";
import { problems } from "../../messages/en/problems";
import { wordFinding, wordProblem } from "../../messages/format/wording";

export const english: Wording = {
  problem: (problem) => wordProblem(problems, problem),
  finding: (finding) => wordFinding(findings, finding).what,
};
