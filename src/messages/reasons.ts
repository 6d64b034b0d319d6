import { jsonText, plain } from "../core/base/json";
import { shorten } from "../core/base/text";
import { checkValue, type Check } from "../core/checks/expect";
import type { Dropped } from "../core/explain/dropped";
import type { TemplateEvidence } from "../core/explain/find-out";
import { shownOutcome, type Result } from "../core/score/score";
import type { Words } from "./languages";

/** What a reply's answer was taken to be. */
export const readingText = ({ read = null, unsure, actual }: Check, t: Words): string =>
  unsure ? t.answers.unsure(shorten(plain(actual), 80)) : t.answers.readAs(read);

/** Why a run has its outcome, in a few words. */
export const reasonOf = (result: Result, t: Words): string =>
  [wholeReasonOf(result, t) + (result.isCut ? ` (${t.experiments.cut})` : ""), replyText(result)]
    .filter(Boolean)
    .join(" · ");

/** Where nothing says that a reply is right, the reply itself says most. */
const replyText = (result: Result): string =>
  ["unchecked", "valid", "noFault"].includes(shownOutcome(result))
    ? shorten(result.reply, 400).replace(/\s+/g, " ") || result.calls.map(({ tool }) => plain(tool ?? "")).join(", ")
    : "";

function wholeReasonOf({ outcome, error, findings, checks, repaired, mark }: Result, t: Words): string {
  if (error) return t.problem(error).replaceAll("`", "");
  if (mark) return t.scoring.marks[mark];
  const decisive = findings.filter((finding) => finding.decisive);
  if (decisive.length > 0) return decisive.map((finding) => t.finding(finding).short).join("; ");
  // What the model recovered from, which a pass would otherwise hide.
  const survived = [...new Set(findings.map((finding) => t.finding(finding).short))].join("; ");
  if (outcome === "unchecked") return survived;
  if (outcome === "pass") {
    const despite = repaired ? `${t.bench.afterRepair}${t.colon}${survived}` : survived && t.bench.despite(survived);
    return [...checks.map(({ read }) => read), despite].filter(Boolean).join(" · ");
  }
  return checks
    .filter(({ pass }) => !pass)
    .map((check) => {
      const { key, actual, reason, read, mark: own } = check;
      if (read !== undefined) return readingText(check, t);
      return t.checks.got(
        t.checks.name(key),
        own ? t.scoring.marks[own] : (reason ?? checkValue(key, actual, t.checks)),
      );
    })
    .join("; ");
}

export function droppedText(dropped: Dropped, t: Words): string {
  if (dropped.kind === "system") return t.parts.prompt;
  if (dropped.kind === "tool") return `\`${dropped.tool}\``;
  const where = [
    dropped.tool,
    ...dropped.path.slice(0, -1).filter((step, index) => index % 2 === 1 || step !== "properties"),
  ].join(".");
  return `\`${where}\` · \`${dropped.path.at(-1)}: ${shorten(jsonText(dropped.value), 40)}\``;
}

export function templateText(evidence: TemplateEvidence, t: Words): string {
  const words = t.findOut.template;
  if (evidence.by === "nothing") return words.unknown;
  if (evidence.by === "refusal") return t.problem(evidence.problem);
  if (evidence.by === "tokens") return words.byTokens(t.number(evidence.withTool), t.number(evidence.without));
  return evidence.carries ? words.inPrompt : words.notInPrompt;
}
