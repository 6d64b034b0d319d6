// How a report says why a run failed. Programs may read these words, so only the page ever hands in others.
import { checkName } from "../checks/expect";

export const FAILURE_TEXT = {
  expects: (key: string, expected: string) => `${checkName(key)}: ${expected}`,
  mismatch: (key: string, expected: string, actual: string) => `${key}: expected ${expected}, got ${actual}`,
  readAs: (read: string) => `read as ${read}`,
  unsure: "code cannot tell",
  markedWrong: "marked wrong",
  reply: (reply: string) => `reply: ${reply}`,
};
