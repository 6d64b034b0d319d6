// Reads the one answer that a reply gives, and compares it with those that are accepted.

import { readChoice } from "./choice";
import type { AnswerKind } from "./kinds";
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

export const readAnswer = (kind: AnswerKind, reply: string, keys: readonly string[], asked: Asked): Reading =>
  READERS[kind](plainProse(reply), keys, asked);
