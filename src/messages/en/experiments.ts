import { counter } from "../numbers";

const count = counter("en");

export const experiments = {
  kinds: { ablation: "Ablation", tuner: "Tuner" },
  start: { ablation: "Run ablation", tuner: "Run tuner" },
  place: (tool: string | null, line: number) => `${tool ?? "prompt"}, line ${line}`,
  cost: (calls: number, time: string, isMost: boolean) =>
    `${isMost ? "Up to" : "About"} ${count(calls, "model call")}, ${time}`,
  costUnknown: (runs: number, isMost: boolean) =>
    `${isMost ? "At most " : ""}${count(runs, "run")}. Bench this variant on a live model to know the time.`,
  suffixes: { trimmed: "trimmed", moved: "moved", tuned: "tuned" },

  ablationHint:
    "Each ticked line is removed in turn, and the cases are run again without it. After a Stop, it goes on where it was.",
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

  tunerTitle: "One change at a time",
  tunerHint:
    "A model reads failing cases and proposes one small edit, which is kept only if the score rises. A third of the cases is held out, to say at the end whether anything was really gained.",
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
    `${count(cases, "seen case")}: ${before} → ${after}. Edits were chosen on these, so this flatters them.`,
  heldOutScore: (cases: number, before: string, after: string) =>
    `${count(cases, "held-out case")}: ${before} → ${after}.`,
  heldOutVerdicts: {
    better: "Better on the held-out cases",
    worse: "Worse on the held-out cases",
    unclear: "Too few held-out cases to tell",
  },
  nothingKept: "No edit was kept.",
  earlierTuning: (number: number) => `Earlier tuning ${number}`,
  unfinished: "It ended before the held-out cases were scored again, so there is no verdict.",
  accept: "Accept as a new variant",
};
