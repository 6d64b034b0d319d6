// Reading replies, and what the user's choices come to.
import { counter } from "../format/numbers";

const count = counter("en");
const and = (names: readonly string[]) => new Intl.ListFormat("en-GB").format(names);
const quoted = (name = "") => `“${name}”`;
const sentence = (lead: string, rest: string) => [lead, rest] as const;
const times = (choices: number) => ["never", "once", "twice"][choices] ?? `${choices} times`;

export const replies = {
  topic: "How to read",
  topics: { pairs: "Side by side", each: "One at a time", unsure: "Unsure", judge: "Check the judge" },
  makeBaseline: (name: string) => `Compare the others with ${name}`,
  against: (name: string, base: string) => `${name} against ${base}`,
  hidden: "names hidden until you choose",
  theMessage: "The message",
  theReply: "The reply",
  sides: ["Left", "Right"],
  calls: (tools: string[]) => `${count(tools.length, "tool call")}: ${[...new Set(tools)].join(", ")}`,
  yourAnswer: "Your answer",
  choices: {
    first: "Left is better",
    "both-good": "Both are good",
    "both-bad": "Both are bad",
    second: "Right is better",
  },
  meets: { right: "It does", wrong: "It does not" },
  keys: { skip: "S", check: "C" },
  back: "Back",
  skip: "Skip",
  next: "Next",
  takeBack: "Take it back",
  readSkipped: "Read those that you skipped",
  expectThis: "Make it the expected answer",
  exampleFor: "For the variant",
  states: {
    notRun: sentence("No replies yet", "Run bench has each variant answer your cases. You can read while it runs."),
    waiting: sentence("Waiting for the next replies…", "They appear here as soon as the model has written them."),
    partly: sentence("Nothing more to read for now", "Some cases have no reply yet. Run bench makes them."),
    alike: sentence("Nothing to choose between", "These variants gave the same replies. Read them one at a time."),
    done: sentence(
      "Nothing is left to read",
      "Edit a prompt and bench again: only the replies that change are asked about.",
    ),
  },
  stale: (names: string[]) =>
    `The replies of ${and(names.map(quoted))} are from before a change. Run bench brings them up to date.`,
  soFar: "So far",
  noChoiceYet: sentence(
    "No verdict yet.",
    "Say which reply is better, with one key. You will be told when you can stop.",
  ),
  newReplies: sentence(
    "No verdict on these replies yet.",
    "Your earlier choices were between other replies. They are kept, and count again if those come back.",
  ),
  noScoreYet: sentence("No score yet.", "Mark each reply right or wrong. Only those that you mark will count."),
  noVerdictYet: "No verdict yet.",
  noVerdict: (name: string, base: string) => `Your choices do not tell ${quoted(name)} from ${quoted(base)}.`,
  preferred: (name: string, won: number, base: string, lost: number) =>
    won + lost === 0
      ? "You preferred neither."
      : `You preferred ${quoted(name)} ${times(won)} and ${quoted(base)} ${times(lost)}.`,
  preferredBriefly: (won: number, lost: number) => `preferred in ${count(won, "case")}, against ${lost}`,
  bothGood: (cases: number) => `Both were good in ${count(cases, "case")}.`,
  bothBad: (cases: number) => `Both were bad in ${count(cases, "case")}.`,
  alike: (cases: number) => `They gave the same reply in ${count(cases, "case")}.`,
  unread: (cases: number) => `${count(cases, "case is", "cases are")} unread.`,
  couldSettle: (choices: number, name: string) => `${choices} more for ${quoted(name)} could settle it.`,
  cannotSettle: "The cases that are left could not settle it.",
  mayStop: "You can stop here.",
  byChecks: (name: string, fixed: number, broke: number) =>
    `By the checks, ${quoted(name)} fixes ${count(fixed, "case")} and breaks ${broke}.`,
  last: {
    first: ([left]: string[]) => `In the last case you preferred ${quoted(left)}, on the left.`,
    second: ([, right]: string[]) => `In the last case you preferred ${quoted(right)}, on the right.`,
    "both-good": ([left]: string[]) => `In the last case both were good, with ${quoted(left)} on the left.`,
    "both-bad": ([left]: string[]) => `In the last case both were bad, with ${quoted(left)} on the left.`,
    right: ([name]: string[]) => `The reply that you have just passed was from ${quoted(name)}.`,
    wrong: ([name]: string[]) => `The reply that you have just failed was from ${quoted(name)}.`,
  },
  whatIsWrong: "What is wrong?",
  faultHint: "Such as “too long”",
  passage: "Where it shows",
  passageHint: "A quote, if you like",
  notInReply: "The reply does not have these words.",
  newFault: (name: string) => `Add ${quoted(name)}`,
  faults: "What goes wrong",
  fault: "Fault",
  repliesRead: "Replies read",
  missedByChecks: "missed by the checks",
  noFaults:
    "Under a reply, say what is wrong with it. Faults are counted here by variant, and each can become a check.",
  faultCounts: (name: string, faults: string[]) => `You found in \`${name}\`: ${faults.join(", ")}.`,
  rename: "Rename or merge…",
  renameTitle: "Rename, or give it another fault's name to merge",
  renamed: (fault: string, name: string) => `${quoted(fault)} is now ${quoted(name)}.`,
  merged: (fault: string, name: string) => `Merged ${quoted(fault)} into ${quoted(name)}.`,
  read: "Read the replies",
  markThis: "Mark it in Replies",
  noScore: sentence(
    "No score, since nothing checks these replies.",
    "Read them, to say what is good and what is wrong.",
  ),
  leftOut: (name: string, runs: number) =>
    `The score of \`${name}\` leaves out ${count(runs, "unchecked reply", "unchecked replies")}.`,
  onlyKnown: {
    valid: (cases: number) =>
      `${count(cases, "case expects", "cases expect")} no answer. There, a reply counts if it is valid, which does not make it right.`,
    noFault: (cases: number) =>
      `${count(cases, "case expects", "cases expect")} no answer. There, a reply counts if the checks find no fault, which does not make it right.`,
  },
  alone: {
    valid: (name: string, score: string) => `${score} of the replies of ${quoted(name)} are valid.`,
    noFault: (name: string, score: string) => `No fault found in ${score} of the replies of ${quoted(name)}.`,
  },
};
