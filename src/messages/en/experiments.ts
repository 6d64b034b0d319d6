import { counter } from "../format/numbers";

const count = counter("en");

export const experiments = {
  kinds: { improve: "Improve", ablation: "Ablation" },
  start: { improve: "Run Improve", ablation: "Run ablation" },
  place: (tool: string | null, line: number) => `${tool ?? "prompt"}, line ${line}`,
  cost: (calls: number, time: string, isMost: boolean) =>
    `${isMost ? "Up to" : "About"} ${count(calls, "model call")}, ${time}${isMost ? " at its last speed" : ""}`,
  costUnknown: (runs: number, isMost: boolean) =>
    `${isMost ? "At most " : ""}${count(runs, "run")}. Bench this variant on a live model to know the time.`,
  suffixes: { trimmed: "trimmed", moved: "moved", improved: "improved" },

  ablationHint:
    "The ticked lines are removed, first in groups and then one by one where a case changes. After a Stop, it goes on where it was.",
  changesNeeded: (needed: number, cases: number) =>
    `For a verdict, a line must change ${count(needed, "case")} the same way. The lab has ${cases}.`,
  outOfReach: {
    any: "No line can reach a verdict on so few cases. Add cases, or choose fewer lines.",
    needed: "The variant passes too few cases for any line to prove needed. Add cases, or choose fewer lines.",
  },
  inGroup: (lines: number) => `in a group of ${lines}`,
  cut: "cut once it had failed",
  columns: ["Where", "Line or sentence", "Tokens", "Points without it", "Verdict", "Move"],
  wholeScore: (score: string) => `With every line: ${score}`,
  verdicts: {
    needed: "needed",
    harmful: "harmful",
    unclear: "too few cases to tell",
    unseen: "no effect seen on these cases",
    partial: "not finished",
  },
  withoutIt: (broke: number, fixed: number) =>
    `without it, ${count(broke, "case breaks", "cases break")} and ${count(fixed, "heals", "heal")}`,
  withLine: "With it",
  withoutLine: "Without it",
  gutterHint: "The score's change in points without this line, and its tokens. Click for the cases.",
  caveat:
    "“No effect seen” is not “no effect”: these cases may never test the line. And two lines that cover for each other both look useless, so bench a prompt that lacks both before you trust it.",
  trim: (lines: number, tokens: string) => `Trim ${count(lines, "line")} (${tokens} tokens)`,
  trimHint: "Makes a new variant without the lines that changed no case, and benches it",
  move: "Move this rule",
  moveTo: (tool: string | null) =>
    `To ${tool === null ? "the system prompt" : `the description of ${tool}`}, as a new variant`,

  nextStep: "Next step",
  nextStepFor: (variant: string) => `Next step for “${variant}”`,
  inCases: (cases: number, all: number, what: string) => `In ${cases} of ${count(all, "case")}, ${what}.`,
  anotherStep: (nth: number, all: number) => `Another step (${nth} of ${all})`,
  tryAs: (letter: string) => `Try it as ${letter}`,
  needsLiveModel: "A recording has no replies for a new variant. Connect a model to try it.",
  improveAll: "Improve: try every step for me",
  openCases: (cases: number): string => (cases === 1 ? "Open that case" : "Open those cases"),
  takeCode: "Take the code",
  addCases: "Add cases",
  compareModel: "Compare a larger model",
  connectModel: "Connect another model…",
  holdsToSchema: "The engine holds the reply to the schema.",
  switched: (isOn: boolean): string => (isOn ? "on" : "off"),
  oneOf: (values: number) => `one of ${values}`,
  addsExamples: (examples: number) => `${count(examples, "example")}, from your own cases.`,
  wouldAddExamples: "Your cases as examples, as many as fit. A third of them is held out.",

  improveTitle: "Every step, tried for you",
  improveHint:
    "A third of your cases is held out. On the others, Improve tries the likeliest step, keeps it if it helps, and looks again. The held-out cases then say whether the gain is real. The result is a new variant.",
  budget: "Most model calls",
  seedHint: "Decides which cases are held out",
  proposer: "Edits proposed by",
  proposerHint: "A stronger model can read the mistakes and reword a line. A small one seldom helps.",
  noProposer: "no model",
  copy: "Copy for an assistant",
  phases: { start: "Scoring the variant as it is…", verdict: "Scoring the held-out cases…" },
  trying: (step: string) => `${step}…`,
  heldBack: (cases: number) => `${count(cases, "case is", "cases are")} held out for the verdict.`,
  climb: "The climb",
  climbHint: "The climb, on the other cases. The steps were chosen on those, so these scores flatter them.",
  asItIs: (variant: string) => `“${variant}” as it is`,
  zeroAfter: (cases: number) => `none of the first ${cases} passes`,
  proposedEdit: "A proposed edit",
  outcomes: {
    kept: "kept",
    "no-gain": "no clear gain",
    "no-examples": "skipped: no case makes an example",
    "no-room-for-examples": "skipped: no room in the context",
    unreadable: "skipped: not a proposal",
    "no-such-line": "skipped: no such line",
    "too-large": "skipped: more than one small edit",
    "no-change": "skipped: changes nothing",
    "pasted-input": "rejected: pastes a case",
    repeated: "skipped: already tried",
  },
  shownExamples: (examples: number) => `The ${count(examples, "example")} that it shows`,
  callsMade: (calls: number) => `${count(calls, "model call")} made`,
  heldOutScore: (cases: number, before: string, after: string) =>
    `${count(cases, "held-out case")}: ${before} → ${after}.`,
  heldOutAlone: (cases: number, score: string) =>
    `The variant scores ${score} on ${count(cases, "held-out case")}. A bench shows the steps that need a word from you.`,
  stoppedAtZero: (cases: number, fixed: number) =>
    `The first variant failed ${cases} in a row, and was not asked the others. The new one passes ${fixed} of those ${cases}.`,
  heldOutVerdicts: {
    better: "Better on the held-out cases.",
    worse: "Worse on the held-out cases.",
    unclear: "Too few held-out cases to tell.",
    identical: "No different on the held-out cases.",
  },
  heldOutOpen: (replies: number) =>
    `No verdict: code cannot judge ${count(replies, "reply", "replies")} to the held-out cases.`,
  nothingKept: "No step was kept.",
  noVerdict: "No verdict.",
  unfinished: "It ended before the held-out cases were scored, so a gain below may be chance.",
  added: (name: string) => `The lab has it as “${name}”.`,
  copiedWithChange: (from: string) => `Added a variant made from “${from}”.`,
  tooFewHeldOut: (heldOut: number, least: number) =>
    `A verdict needs ${least} held-out cases, and there are ${heldOut}. That takes ${3 * least} cases or more, and enough calls.`,
  openAdded: "Open it",
  accept: "Accept as a new variant",
  earlierTuning: (number: number) => `Earlier run ${number}`,
};
