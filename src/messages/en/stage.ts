import { counter } from "../format/numbers";

const count = counter("en");
const sentence = (lead: string, rest: string) => [lead, rest] as const;
const all = (messages: number) =>
  messages === 1 ? "the message" : messages === 2 ? "both messages" : `all ${messages} messages`;

export const stage = {
  label: "Stage",
  parties: {
    tools: sentence("Tools", "run by the program"),
    program: sentence("Program", "keeps the list of messages"),
    model: sentence("Model", "remembers nothing between calls"),
  },
  wholeList: "whole list",
  reply: "reply",
  call: "call",
  result: "result",
  again: "retry",
  held: "on hold",
  refused: "refused",
  notRun: "not run",
  cap: "step cap",
  nthCall: (nth: number) => `call ${nth}`,
  checks: "The case's checks, which the model never sees",
  cached: (tokens: string) => `${tokens} cached, so reread faster`,
  landsHere: "The reply will land here.",
  leftOut: {
    reply: "Not in the list: only a reply that has ended joins it.",
    call: "Left out of the next request: engines refuse a call with no result.",
    result: "Left out of the next request, with its call.",
    arguments: "In the list, broken arguments become {}: engines refuse them.",
    reasoning: "Reasoning, which is not sent back",
  },
  withTools: (tools: number) => `+ ${count(tools, "tool")} described`,
  everyRun: "Every variant's run",
  watch: (name: string, isFork: boolean) => `Watch ${isFork ? "the fork of " : ""}${name}`,
  beside: (name: string, isFork: boolean) => `Share the stage with ${isFork ? "the fork of " : ""}${name}`,
  theSame: "the same as on the stage",
  partsHere: "Here it parts from the run on the stage",
  cannotRun: "cannot run",
  legs: { failed: "error", "sent-back": "sent back" },
  says: {
    ready: (messages: number) => sentence("The program starts a list", `with ${count(messages, "message")}.`),
    send: (messages: number, tools: number) =>
      sentence(
        `The program sends ${all(messages)} to the model${tools > 0 ? "," : "."}`,
        tools > 0 ? `with a description of ${tools === 1 ? "the tool" : "each tool"}.` : "",
      ),
    sendAgain: (messages: number) =>
      sentence(`The program sends ${all(messages)} again,`, "because the model remembers nothing."),
    constrain: (messages: number) =>
      sentence(
        `The program sends ${all(messages)} again,`,
        "this time with no tools, and asks the engine to enforce the format.",
      ),
    repair: (messages: number) =>
      sentence(`The program sends ${all(messages)},`, "so that the model can repair its reply."),
    retry: (wait: string) => sentence("The engine fails to answer,", `so the program waits ${wait} and tries again.`),
    asks: (tool: string) => sentence(`The model asks for ${tool},`, "since it cannot run a tool itself."),
    asksSeveral: (calls: number) =>
      sentence(`The model asks for ${calls} calls at once,`, "and the program takes them one by one."),
    answers: sentence("The model writes its answer,", "which joins the list."),
    setAside: sentence(
      "The model needs no more tools,",
      "so this free reply is set aside for one in the enforced format.",
    ),
    unusable: (fault: string) => sentence("The program cannot use this reply:", `${fault}.`),
    runs: (tool: string, nth: number, of: number) =>
      sentence(`The program has checked ${of > 1 ? `call ${nth} of ${of}` : "the call"},`, `and runs ${tool}.`),
    ownRuns: (tool: string) => sentence(`The program runs ${tool}`, "with the model's arguments."),
    altered: sentence("The program builds another list,", "in place of the one that it had."),
    noticed: (fault: string) => sentence("A fault in the program:", `${fault}.`),
    held: (tool: string) => sentence(`The program holds the call to ${tool}`, "until you decide."),
    returns: (tool: string) => sentence(`The result of ${tool} joins the list,`, "but the model has not seen it yet."),
    fails: (tool: string) => sentence(`The tool ${tool} fails,`, "and its error joins the list."),
    refuses: (tool: string) =>
      sentence(`The program refuses the call to ${tool}:`, "nothing runs, and the reason joins the list."),
    declined: (tool: string) =>
      sentence(`You refused the call to ${tool}:`, "nothing runs, and your refusal joins the list."),
    typed: (tool: string) => sentence(`Your text stands in for the result of ${tool},`, "and the model cannot tell."),
    sentBack: sentence("The program adds the errors to the list,", "to ask for a repair."),
    userSaid: sentence("The user's next message", "joins the same list."),
    cap: (steps: number) =>
      sentence(`The program stops at its cap of ${count(steps, "step")},`, "although the model still asks for a tool."),
    done: sentence("The run is over:", "the model's last message is its answer."),
    ends: {
      answered: sentence("The loop ends,", "because the last reply asks for no tool."),
      cut: sentence("The reply was cut here,", "because it had already failed."),
      "first-reply": sentence("The run ends here,", "because this case judges only the first reply."),
      left: sentence("The program sends nothing more,", "although the model has asked for a tool."),
      aborted: sentence("The program hangs up", "before the reply has ended."),
      unanswered: sentence("The list ends here,", "with no reply from the model."),
      crashed: sentence("The program ends", "without a reply."),
      stopped: sentence("You stopped the run.", ""),
      "context-overflow": sentence("The list no longer fits the model's context,", "so the run ends."),
      error: sentence("The run ends in an error,", "which says nothing of the model's answers."),
    },
  },
};

export const afterwards = {
  title: "Check what it changed",
  hint: "Établi calls a tool once the run has ended. The model never sees that call.",
  tool: "A tool that reads",
  looking: "Calling…",
  callAnyway: "Call it on the real data",
  mayHarm: (tool: string) =>
    `Nothing says that ${tool} only reads, and no copy holds its data. If it changes something, that will last.`,
  isLook: "The case checks its result afterwards, and it does not claim to be read-only.",
  pick: "Tick what its result must hold after a good run.",
  result: "Its result must hold",
  value: "Value",
  before: "Before",
  after: "Afterwards",
  mustHold: "Check",
  holds: { fields: "must be this", contains: "must be there", excludes: "must be gone" },
  add: "Add to the case",
  saved: (row: number) => `Case ${row} now checks this afterwards. Run it again to score it.`,
  looked: (changed: number | null, hidden: number) =>
    `called by Établi, unseen by the model${changed === null ? "" : changed === 0 ? ": nothing changed" : `: ${count(changed, "change")}`}${hidden > 0 ? ` (${hidden} more not shown)` : ""}`,
};

export const replay = {
  label: "Playback",
  back: "Step back",
  play: "Play",
  pause: "Pause",
  position: "Position",
  speed: "Speed",
  atOnce: "at once",
  times: (speed: number) => `${speed}×`,
};
