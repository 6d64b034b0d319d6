import type { Part } from "../../core/grading/own-hand-in";
import type { Editable } from "../../core/lab/goal";
import { counter } from "../format/numbers";

const count = counter("en");

const parts: Record<Part, string> = {
  prompt: "the prompt",
  message: "the message template",
  examples: "the examples",
  instructions: "the instructions",
  schema: "the schema",
  grammar: "the grammar",
  tools: "the tools",
  describe: "the tools' wording",
  skills: "the skills",
  schemaInPrompt: "whether the schema is shown",
  constrain: "whether the schema is enforced",
  repairs: "the number of repairs",
  maxSteps: "the step cap",
  temperature: "the temperature",
  maxTokens: "the reply's token limit",
  think: "whether the model thinks",
  model: "the model",
  notes: "the notes",
  servers: "the servers",
  cases: "the cases",
  marks: "the marks",
  judge: "the judge",
  goal: "the goal",
};
const listed = (edit: readonly Part[]) => new Intl.ListFormat("en-GB").format(edit.map((part) => parts[part]));

export const exercise = {
  parts,
  goal: "Goal",
  reach: (score: string, tokens: number | null) =>
    `Reach ${score}${tokens === null ? "" : `, with ${count(tokens, "token")} of prompt at most`}.`,
  mayEdit: (edit: readonly Editable[], starter: string | null) =>
    `${starter === null ? "" : `Start from ${starter}. `}You may edit ${listed(edit)}.`,
  benchFirst: "needs a whole bench",
  met: "goal met",
  notYet: "not yet",
  notMet: "not met",
  leftOut: (changed: readonly Part[]) => `Your changes to ${listed(changed)} are not handed in.`,
  gradeOwn: "Score it without them",
  undoServers: "Undo those to the servers to see your score.",
  startFromNow: "Start the exercise from the lab as it is now",
  failed: (runs: number, cause: string) => `${count(runs, "run")} failed. ${cause}`,
  handIn: "Hand in",
  yourName: "Your name",
  claims: (score: string, model: string) => `It scores ${score} here, on ${model}.`,
  claimsNothing: "This version has not run on every case, so the file claims no score.",
  holds: (edit: readonly Editable[]) =>
    `The file holds this lab, your name and your notebook's scores and notes. Your instructor takes ${listed(edit)} from it and runs the bench again, perhaps on other cases.`,
  save: "Save the file",

  isExercise: "This lab is an exercise",
  scoreToReach: "Score to reach, in %",
  mostTokens: "Most tokens of prompt",
  starter: "Start from",
  anyStarter: "any variant",
  editable: "Learners may edit",
  noGoal: "This lab is not an exercise",
  noGoalHint: "Give it a goal, and share it. Each learner can then hand in a file, which you grade here.",
  empty: "Drop the class's hand-ins on this page",
  emptyHint: "They are graded on this copy's cases. Nothing runs until you press Grade.",
  add: "Add hand-ins",
  grade: "Grade",
  csv: "Download the grades as CSV",
  hideNames: "Hide names",
  learnerNumber: (number: number) => `Learner ${number}`,
  columns: ["Learner", "Claimed", "Regraded", "95% interval", "Tokens", "Goal"],
  reached: (met: number, all: number) => `${met} of ${all} met the goal.`,
  received: (all: number, different: number, broken: number) =>
    `${count(all, "hand-in")}, with ${count(different, "different solution")}.${broken > 0 ? ` ${broken} cannot be read.` : ""}`,
  claimedOn: (cases: number, model: string) => `On ${count(cases, "case")}, with ${model}`,
  missing: (runs: number) => `${count(runs, "run")} to go`,
  notGraded: "Cannot be graded",
  hard: "Cases that most of the class fails",
  failedBy: (failed: number, all: number) => `${failed} of ${all}`,
  moreHard: (cases: number) => `And ${count(cases, "more case")}.`,
  pickHint: "Tick one or two learners to see their work",
  read: "Read",
  sideBySide: "Side by side",
  onStage: "On the stage",
  staged: "Hand-ins: shown, not saved",
  unstaged: "The hand-ins have left the stage, and your lab is as it was.",
  differ: (first: string, ofFirst: number, second: string, ofSecond: number, isSure: boolean) =>
    `Of the cases where they differ, ${first} passes ${ofFirst} and ${second} passes ${ofSecond}. ${isSure ? "That is more than chance." : "Too few cases to tell which is better."}`,
};
