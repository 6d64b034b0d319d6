import { counter } from "../format/numbers";

const count = counter("en");

export const experiments = {
  kinds: { examples: "Examples", ablation: "Ablation", tuner: "Tuner" },
  start: { examples: "Improve", ablation: "Run ablation", tuner: "Run tuner" },
  place: (tool: string | null, line: number) => `${tool ?? "prompt"}, line ${line}`,
  cost: (calls: number, time: string, isMost: boolean) =>
    `${isMost ? "Up to" : "About"} ${count(calls, "model call")}, ${time}`,
  costUnknown: (runs: number, isMost: boolean) =>
    `${isMost ? "At most " : ""}${count(runs, "run")}. Bench this variant on a live model to know the time.`,
  suffixes: { trimmed: "trimmed", moved: "moved", tuned: "tuned", improved: "improved" },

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

  examplesTitle: "Let your own cases teach the model",
  examplesHint:
    "Improve turns your cases into example messages: each answer in turn, as many as fit the context. Held-out cases then say whether they help, and if so they become a new variant.",
  budget: "Budget, in calls",
  callsMade: (calls: number) => `${count(calls, "model call")} made`,
  phases: {
    before: "Scoring the variant as it is…",
    writing: "Turning cases into examples…",
    after: "Testing the examples on the held-out cases…",
  },
  shownExamples: (examples: number) => `The ${count(examples, "example")} that it shows`,
  noExampleKept: "No examples were kept.",
  added: (name: string) => `Added as “${name}”.`,
  openAdded: "Open it",

  tunerTitle: "One change at a time",
  tunerHint:
    "A model reads the commonest mistakes and picks or writes one small edit, which is kept only if the score rises. A third of the cases is held out, to say at the end whether anything was really gained.",
  proposer: "Proposer",
  sameModel: "the model under test",
  rounds: "Rounds",
  seedHint: "Decides which cases are held out",
  copy: "Copy for an assistant",
  copyHint: "Needs failing cases from an up-to-date bench of this variant",
  stepColumns: ["Round", "Edit", "What it blames", "On the seen cases", "Outcome"],
  outcomes: {
    kept: "kept",
    "no-gain": "no gain",
    unreadable: "skipped: not a proposal",
    "no-such-line": "skipped: no such line",
    "too-large": "skipped: more than one small edit",
    "no-change": "skipped: changes nothing",
    "pasted-input": "rejected: pastes a case",
    repeated: "skipped: already tried",
  },
  seenScore: (cases: number, before: string, after: string) =>
    `${count(cases, "seen case")}: ${before} → ${after}. The choice was made on these, so this flatters it.`,
  heldOutScore: (cases: number, before: string, after: string) =>
    `${count(cases, "held-out case")}: ${before} → ${after}.`,
  heldOutVerdicts: {
    better: "Better on the held-out cases",
    worse: "Worse on the held-out cases",
    unclear: "Too few held-out cases to tell",
  },
  heldOutOpen: (replies: number) =>
    `No verdict: code cannot judge ${count(replies, "reply", "replies")} to the held-out cases`,
  nothingKept: "No edit was kept.",
  earlierTuning: (number: number) => `Earlier tuning ${number}`,
  unfinished: "It ended before the held-out cases were scored again, so there is no verdict.",
  accept: "Accept as a new variant",
};
