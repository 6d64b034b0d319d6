// What scores rest on, and the forms that edit it.
import { counter } from "../format/numbers";

const count = counter("en");
const and = (names: readonly string[]) => new Intl.ListFormat("en-GB").format(names);
const quoted = (name: string) => `\`${name}\``;

export const scoring = {
  checkScore: (share: string) => `${share} of checks`,
  everyRunFails: (names: string[]) => `Every run of ${and(names.map(quoted))} fails in the same way.`,
  callsKeepFailing: (names: string[]) =>
    `The tools of ${and(names.map(quoted))} keep failing, so the score says little about the model.`,
  toolGives: (tool: string, reason: string) => `\`${tool}\` fails with “${reason}”.`,
  failedCalls: (calls: number) => count(calls, "failed call"),
  failedCallsTo: (tool: string, calls: number, reason: string) =>
    `${count(calls, "failed call")} to ${tool}: “${reason}”`,
  alwaysGives: (check: string, value: string) => `For \`${check}\`, the model always gives “${value}”.`,
  alwaysFails: (check: string, example: string) => `\`${check}\` never passes. For example: ${example}.`,
  floor: (answer: string, score: string) => `Always answering “${answer}” scores ${score}.`,
  lookup: (score: string) => `Looking up the most similar case, with no model, scores ${score}.`,
  notAbove: (names: string[]) => `${and(names.map(quoted))} ${names.length === 1 ? "does" : "do"} no better.`,
  notClearlyAbove: (names: string[]) =>
    `${and(names.map(quoted))} ${names.length === 1 ? "is" : "are"} not clearly better.`,
  looser: (field: string, failures: number, aside: string[]) =>
    `${failures === 1 ? "The one failure" : `All ${failures} failures`} of \`${field}\` would pass, but for ${and(aside)}.`,
  rounding: (tolerance: string) => `rounding (within ${tolerance})`,
  order: "the order of items",
  letterCase: "letter case, accents or spacing",
  allow: "Allow this",
  loosened: (rules: string) => `Now comparing with ${rules}.`,
  addToCompare: (rules: string) => `To allow this, add to \`compare\`: ${rules}`,
  differenceColumns: ["Path", "Expected", "Answered"],
  differences: { different: "differs", missing: "missing", extra: "extra" },
  moreDifferences: (more: number) => `and ${more} more`,
  keys: { right: "R", wrong: "W" },
  mark: { right: "Mark right", wrong: "Mark wrong" },
  marks: { right: "marked right", wrong: "marked wrong" },
  marked: (runs: number) => `${runs} decided by your marks`,
  judge: "Judge",
  judgeNotChecked: "judge not checked",
  unchecked: (model: string, right: number, wrong: number, needed: { all: number; ofEachKind: number }) =>
    `The score rests on ${model}: judge not checked. That takes ${needed.all} marks, at least ${needed.ofEachKind} of each kind. There are ${right} right and ${wrong} wrong.`,
  agreement: (model: string, right: string, wrong: string) =>
    `The judge, ${model}, passed ${right} of the replies marked right, and failed ${wrong} of those marked wrong.`,
  rate: (agreed: number, total: number, interval: string[]) => `${agreed}/${total} (${interval.join(" to ")})`,
  checkJudge: "Check the judge",
  criterion: (text: string) => `Does it meet this? ${text}`,
  disagreements: (replies: number) => count(replies, "disagreement"),
  disagrees: { right: "marked right, but the judge failed", wrong: "marked wrong, but the judge passed" },
};

export const forms = {
  remove: (name: string) => `Remove ${name}`,
  field: "Field",
  item: "Item",
  another: "Another",
  check: "Check",
  addCheck: "Add a check",
  tolerance: "tolerance",
  fails: "The call must fail",
  newScript: "New script",
  caseInput: "The case's input",
  history: "Earlier messages",
  turn: (turn: number) => `Turn ${turn}`,
  addTurn: "Later turn",
  thenSays: "What the user says next",
  roles: { system: "System", user: "User", assistant: "Model", tool: "Result" },
  adds: { user: "User's message", assistant: "Model's reply", call: "Tool call" },
  mendJson: "The form cannot show this. Choose JSON to mend it.",
  parameter: (number: number) => `parameter ${number}`,
  newParameter: "name",
  addParameter: "Parameter",
  needsNames: "Give each parameter a name of its own, and this is saved.",
  type: "Type",
  types: {
    string: "text",
    number: "number",
    integer: "whole number",
    boolean: "yes or no",
    array: "list",
    object: "object",
  },
  required: "required",
  setAside: (name: string) => `This type cannot hold the rules that \`${name}\` had. Undo brings them back.`,
  choices: "Choices",
  choicesHint: "Any value, or a list with commas",
  choicesInJson: "These choices can be changed only as JSON.",
  choicesMisfit: "Not saved: each choice must be of this parameter’s type.",
  sharedChecks: "Every case gets these checks on its first reply, unless it has its own of that kind.",
  compare: "Comparing expected values",
  addRule: "Looser rule",
  within: "within ±",
  looseText: "loose text",
  looseTextHint: "Ignores letter case, accents, spacing and kinds of quote",
  anyOrder: "any order",
  currentModel: "The current model",
  variables: "Variables",
};

export const suggest = {
  title: "Suggest cases",
  hint: "The current model writes new cases, with the answers that it thinks right. None is scored until you confirm it.",
  forTools: (cases: number) => `${cases} for each tool, and ${cases} that need none`,
  needsBench: "After a bench, new cases can be modelled on those that fail, or on which two variants disagree.",
  confirmAll: (cases: number) => `Confirm ${count(cases, "suggested case")}`,
  confirmed: (cases: number) => `Confirmed ${count(cases, "case")}.`,
  like: {
    failing: (cases: number) => `Like the failing ones (${cases})`,
    changed: (cases: number) => `Like those on which variants disagree (${cases})`,
  },
  writing: "The model is writing…",
  added: (cases: number) =>
    cases === 0
      ? "No new case came of it. A larger model may do better."
      : `Added ${count(cases, "case")} at the end of the table, to confirm.`,
};
