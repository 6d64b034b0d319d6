// Reading a bench.
import type { FindingCode } from "../../core/run/findings/finding";
import { counter } from "../format/numbers";

const count = counter("en");
const sentence = (lead: string, rest: string) => [lead, rest] as const;

const findings: Record<FindingCode, string> = {
  "call-as-text": "call written as text",
  "engine-rejected-call": "unreadable call",
  "arguments-not-json": "arguments are not JSON",
  "arguments-invalid": "invalid arguments",
  "invented-parameter": "invented parameter",
  "unknown-tool": "unknown tool",
  "fenced-json": "code fence around the JSON",
  "text-around-json": "text around the JSON",
  "not-json": "not JSON",
  "schema-violation": "breaks the schema",
  "schema-echoed": "schema copied",
  truncated: "cut off",
  "empty-reply": "empty reply",
  "leaked-thinking": "reasoning in the reply",
  "context-overflow": "context overflow",
  "repeated-call": "repeated call",
  "step-limit": "step cap reached",
  "call-unanswered": "call with no result",
  "wrong-call-id": "wrong id",
  "result-misplaced": "result misplaced",
  "result-not-text": "result is not text",
  "reply-not-sent-back": "message not sent back",
  "history-dropped": "history dropped",
  "tools-dropped": "tools gone",
  "prompt-changed": "prompt changes",
  "result-too-long": "result too long",
  "endless-loop": "endless loop",
  "program-crashed": "program crashed",
  "program-hung": "program did not end",
  "program-flooded": "program wrote too much",
};

export const review = {
  label: "Scores",
  says: {
    notRun: sentence("No scores yet.", "Run bench tries every variant on every case."),
    running: sentence("The bench is running.", "The scores form as the cases come."),
    noneYet: (name: string, fixed: number, broke: number) =>
      sentence("No verdict yet.", `So far “${name}” fixes ${count(fixed, "case")} and breaks ${broke}.`),
    stopped: "The verdict is sure without the other cases. A partial score leans towards its verdict.",
    onlySeen: sentence("There is no score:", "every case is among the examples. Add cases that are not."),
    onlyErrors: sentence("Nothing could be scored:", "every run ended in an error."),
    stale: sentence("These scores are from before a change.", "Run bench brings them up to date."),
    alone: (name: string, score: string, low: string, high: string) =>
      sentence(`“${name}” scores ${score}.`, `On more cases like these, expect ${low} to ${high}.`),
    better: (name: string, base: string) => `“${name}” is better than “${base}”.`,
    worse: (name: string, base: string) => `“${name}” is worse than “${base}”.`,
    unclear: (name: string, base: string) => `Too few cases to tell “${name}” from “${base}”.`,
    open: (name: string, base: string) => `No verdict yet between “${name}” and “${base}”.`,
    identical: (name: string, base: string) =>
      sentence(`“${name}” and “${base}” are identical.`, "They send the model the same requests."),
    changes: (fixed: number, broke: number, isSure: boolean) =>
      `It fixes ${count(fixed, "case")} and breaks ${broke}${isSure || fixed === broke ? "" : ", which may be chance"}.`,
  },
  stoppedEarly: (left: number) =>
    `stopped early, with ${count(left, "case")} not run: a partial score leans towards its verdict`,
  moreCases: (more: number | null) =>
    more === null
      ? "At this rate, only a very large bench could tell them apart."
      : `A difference of this size needs about ${count(more, "more case")}.`,
  dependsOn: (replies: number) => `It depends on ${count(replies, "reply", "replies")} that code cannot judge.`,
  markThem: (replies: number): string => `Mark ${replies === 1 ? "it" : "them"} right or wrong.`,
  leftOpen: (replies: number) => `left open by ${count(replies, "unsure reply", "unsure replies")}`,
  showUnsure: "Show the unsure replies",
  range: (low: string, high: string) => `${low} to ${high}`,
  rangeHint: "The low score counts the unsure replies as wrong, and the high one as right",
  finish: "Run the rest",
  partial: "partial",
  partlyAgainst: (other: string) => `On some cases only, against ${other}:`,
  sinceChange: "Since its last change:",
  changed: { fixed: "fixed", broke: "broken" },
  findings,
  causes: { error: "ended in an error", marked: "marked wrong", failedCall: "a tool failed" },
  wrongField: (field: string) => `wrong ${field}`,
  inTurn: (cause: string, turn: number) => `${cause}, turn ${turn}`,
  failedChecks: (failed: number) => `${failed} checks`,
  failsOn: (letter: string, cases: number) => `${letter} fails ${count(cases, "case")}:`,
  brokenBy: (letter: string) => `broken by ${letter}`,
  select: (name: string) => `Read the failures of ${name}`,
  place: (nth: number, all: number) => `Case ${nth} of ${all}`,
  previous: "Previous case",
  next: "Next case",
  noMatch: "No case is left by this filter.",
  takeReply: (letter: string) => `${letter} is right: expect this`,
  takeReplyHint: "Changes the case's expected answer, for every variant",
  interval: "where the true score likely lies (95%)",
  tookReply: "The case now expects what the model answered.",
  editCase: "Edit the case",
  useAsExample: "Use as an example",
  exampleHint: (name: string) => `These messages go before every input of ${name}. Make the answer the right one.`,
  addExample: "Add the example",
  addedExample: (name: string) => `Added an example to ${name}.`,
  seen: "seen",
  seenHint: "This case is among the variant's examples",
  seenRemark: (names: readonly string[], cases: number) =>
    `\`${names.join("`, `")}\` ${names.length > 1 ? "each have" : "has"} ${count(cases, "case")} among ${names.length > 1 ? "their" : "its"} examples, marked “seen”. A pass there proves little, so it counts in neither score nor verdict.`,
};
