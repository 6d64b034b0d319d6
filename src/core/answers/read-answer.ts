// Reads the one answer that a reply gives, and compares it with those that are accepted.

import { readChoice } from "./choice";
import { kindOfKeys, type AnswerKind } from "./kinds";
import { readLabel } from "./label";
import { readNumber } from "./number";
import { readPhrase } from "./phrase";
import { plainProse } from "./prose";
import type { Asked, Reader, Reading } from "./reading";
import { readYesNo } from "./yes-no";

const READERS: Record<AnswerKind, Reader> = {
  number: readNumber,
  choice: readChoice,
  "yes-no": readYesNo,
  label: readLabel,
  phrase: readPhrase,
};

/** A model that runs on makes up the next question, and answers that too. */
const RUNS_ON = /(?<=\b(?:answer|réponse)\b.{1,80})\n+(?:Question|Q)(?: \d+)? ?:/i;
/** A last line with one number in bold declares it. */
const BOLD_NUMBER = /^[^\d*]*(?:\*\*[^\d*]+\*\*[^\d*]*)?\*\*([$€£-]*\d[^*\n]{0,20})\*\*[^*]*$/;

export function readAnswer(kind: AnswerKind, reply: string, keys: readonly string[], asked: Asked): Reading {
  const [own = ""] = reply.trim().split(RUNS_ON, 1);
  const bold = kind === "number" ? BOLD_NUMBER.exec(own.slice(own.lastIndexOf("\n") + 1)) : null;
  const prose = plainProse(bold && !/\bor\b|=/.test(bold[0]) ? `${own}\nAnswer: ${bold[1]}` : own);
  // Among labels, a number or a yes is still read as one, unless the reply has none and gives another label.
  const form = kind === "label" && kindOfKeys(keys) !== "choice" ? kindOfKeys(keys) : "phrase";
  if (form === "phrase") return READERS[kind](prose, keys, asked);
  const [reading, label] = [READERS[form](prose, keys, asked), readLabel(prose, keys, asked)];
  return reading.read === null && label.read !== null && !label.pass ? label : reading;
}
