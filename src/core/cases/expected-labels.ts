// Tasks in which each case expects one of a few answers, and which one that is.
import { labelKey } from "../answers/label";
import { canonical } from "../base/json";
import { memo } from "../base/memo";
import { keysIn } from "../checks/answer-check";
import { answerKey } from "./answer-column";
import { withoutCopies } from "./copies";
import type { Case } from "./task";

/** Labels are few and cases many. */
const labelKeys = memo((_labels: readonly string[]) => new Map<string, string>());

/** Equal for two cases that expect the same answer, or the same tools with any arguments. */
export function expectedOf(each: Case): string {
  const { expect, answers } = each;
  const [key] = answers?.kind === "label" ? keysIn(answerKey(expect, each) ?? null) : [];
  if (key !== undefined) {
    const known = labelKeys(answers!.labels);
    return known.get(key) ?? known.set(key, labelKey(key)).get(key)!;
  }
  const { answer, states, fields, equals, oneOf, number, tool, calls } = expect;
  return canonical([answer, states, fields, equals, oneOf, number, tool, calls?.map((call) => call.tool)]);
}

const OF_LABELS = ["answer", "states", "fields", "equals", "tool"];

/** The letter of an option means something else in each question, and so does a number. */
function expectsLabel({ expect, shared = [], answers, turns }: Case): boolean {
  const own = Object.keys(expect).filter((key) => !shared.includes(key));
  const isOpen = answers?.kind === "number" || answers?.kind === "choice";
  return !turns && !isOpen && own.length > 0 && own.every((key) => OF_LABELS.includes(key));
}

/** The right label is all that each case asks for, and on average each comes at least twice. */
export function hasLabels(all: readonly Case[]): boolean {
  const cases = withoutCopies(all);
  if (!cases.every(expectsLabel)) return false;
  const { size } = new Set(cases.map(expectedOf));
  return size > 1 && (cases[0]!.answers?.kind === "label" || 2 * size <= cases.length);
}
