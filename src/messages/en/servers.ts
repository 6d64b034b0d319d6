import { counter } from "../format/numbers";

const count = counter("en");
const code = (names: string[]) => `\`${names.join("`, `")}\``;

export const servers = {
  open: "Open Servers",
  of: (name: string) => `Server ${name}`,
  none: "No servers",
  noneHint: "An MCP server brings tools of its own. Reword them here and measure, before you change the server.",
  add: "Add a server",
  addHint:
    "Paste another host's `mcpServers` configuration, or a server's address. Nothing starts until you approve it, and keys are kept out of the lab.",
  configuration: "Configuration",
  addThese: "Add",
  edit: "Edit the configuration",
  editHint:
    'Keys are kept out of the lab. To put its data back before each run, add `"reset": [{"tool": "NAME"}]`, or `{"command": "…", "args": []}` in that list.',
  replaces: (names: string[]) =>
    `This replaces ${code(names)}. Any \`reset\` is kept, and so are the variants and their wording.`,
  saved: (names: string[], moved: string[], leftOut: string[]) =>
    `Saved the configuration of ${code(names)}.${moved.length > 0 ? ` Kept in this browser, not in the lab: ${code(moved)}.` : ""}${leftOut.length > 0 ? ` Left out: ${code(leftOut)}.` : ""}`,
  secrets: {
    hint: "This is a guess: correct it. A secret stays in this browser and is blotted out of results. The rest goes into the lab.",
    secret: "Secret",
    setting: "Setting",
    inLab: "What the lab gets",
    argument: "argument",
    of: (name: string) => `${name} is a secret`,
  },
  waitingFor: (name: string) => `Starting the server “${name}”…`,
  giveUp: "Give up",
  asks: (name: string) => `The server “${name}” asks you, not the model:`,
  answer: "Answer",
  decline: "Decline",
  instructionsFor: (tokens: number) => `Add these ≈ ${count(tokens, "token")} to the system message of`,
  dropWording: "Remove this wording",
  start: "Start",
  restart: "Restart",
  states: { stopped: "stopped", starting: "starting…", started: "started", failed: "failed" },
  via: { stdio: "stdio", http: "HTTP", bridge: "HTTP through the bridge" },
  tabs: {
    tools: "Tools",
    resources: "Resources",
    prompts: "Prompts",
    instructions: "Instructions",
    frames: "Frames",
    stderr: "stderr",
    trust: "Trust",
  },
  frames: { sent: "→ sent", received: "← received", noise: "noise on stdout", stderr: "stderr" },
  offeredTo: (users: number, all: number) => `Offered to ${users} of ${count(all, "variant")}`,
  notListedYet: "What it has will show here",
  unlisted: "Start it to see what it has",
  toolsOf: (name: string) => `The tools of the server “${name}” show once it is started.`,
  offersNone: "It offers none",
  nothingYet: "Nothing yet",
  read: "Read",
  get: "Get",
  useInRun: "Use in Run",
  withHistory: (messages: number) => `after ${count(messages, "message")} ×`,
  dropHistory: "These came with a server's prompt. Click to drop them.",
  progress: "The tool's progress",
  image: "An image from the tool, which the model is not sent",
  actsForReal: "A call made here acts on the server's own data, and not on the copy that a run gets.",
  always: "Always allow",
  hidden: "hidden",
  isHidden: "Hidden from the model.",
  revert: "Back to the original wording",
  badName: "Use letters, digits, _ and -, and a name that no other tool has.",
  keepsName: (name: string) => `Cases and examples still call it ${name}.`,
  standIn: "Never call it, and give this result",
  stoodIn: "stood in for",
  paste: {
    title: "Paste this wording into the server",
    copy: "Copy",
    hint: "Put these in place of the tools' definitions. Keep each tool's own code and whatever its listing does not show, such as its return type.",
    renamed: (names: string[]) =>
      `Once it is pasted, the old names are gone: replace ${code(names)} with the new ones in the cases, the examples and the \`describe\` files.`,
    hidden: (names: string[]) => `To do as this variant does, also take ${code(names)} out of the server.`,
  },
  approval: {
    title: (name: string) => `Start the server “${name}”?`,
    command:
      "This command will run on your computer with your rights. It is not sandboxed: approve it only if you trust where the lab came from.",
    isCopied: "A model's calls will act on a fresh copy of the lab, and leave its files as they are.",
    isReset: "The reset will be done before each run, without asking again.",
    address: "This address will be sent the arguments of each call, and what it answers will go to the model.",
    read: (path: string) => `Read ${path} first`,
    approve: "Approve and start",
  },
  lasting: {
    bring: "Bring it into the lab",
    reset: "Give it a reset",
    standIn: "Stand in for the tools that write",
    approveAndStandIn: "Approve, and stand in for the tools that write",
    resetHint:
      'A `reset` puts the data back before each run. Each step is a tool of the server, as `{"tool": "restore", "args": {}}`, or a command, as `{"command": "cp", "args": ["seed.db", "loans.db"]}`.',
    brought: (files: number, folder: string, leftOut: string[]) =>
      `Copied ${count(files, "file")} into \`${folder}\`. The originals are no longer used.${leftOut.length > 0 ? ` Left out, since they may hold secrets: ${code(leftOut)}.` : ""}`,
    stoodIn: (server: string) =>
      `A fixed text now answers for each tool of “${server}” that does not claim to be read-only. You can change or remove it under Tools.`,
  },
  undecided: "Not approved yet.",
  decided: (isApproved: boolean, date: string) => `${isApproved ? "Approved" : "Refused"} on ${date}.`,
  claims: {
    reads: "only reads",
    adds: "adds, and destroys nothing",
    destroys: "may change or destroy",
    open: "may reach outside",
    closed: "keeps to its own data",
  },
  sheet: {
    title: (name: string) => `Trust sheet: ${name}`,
    version: "Version",
    decision: "Decision",
    claims: "What it claims",
    calls: "Calls",
    asked: "Asked each time",
    unasked: "Not asked",
    changed: "New or changed since the approval",
    caveat: "These are the server's own claims, which nothing checks. A tool that makes none counts as the worst case.",
    withdraw: "Withdraw the approval",
    export: "Export as Markdown",
    accept: "Accept these changes",
  },
};

export const skills = {
  instructions: "Instructions",
  instructionsHint: "An AGENTS.md: standing rules, appended to the system prompt.",
  toInstructions: "Edit instructions (AGENTS.md)",
  append: (path: string) => `Append ${path} as it is`,
  leaveOut: (path: string) => `Leave ${path} out`,
  offeredTo: "Offered to",
  files: {
    title: "Skills",
    add: "Add a skill",
    newName: "my-skill",
    none: "No skills",
    noneHint: "The model sees only a skill's name and description, and loads the rest when it needs it.",
  },
  template: (name: string) =>
    `---\nname: ${name}\ndescription: What it does, and when to use it.\n---\n\nThe steps to follow.\n`,
  sizes: (always: number, loaded: number) => `≈ ${always} tokens on every turn, ≈ ${loaded} more once loaded`,
  saved: "Saved by loading on demand",
  savings: (loaded: number, all: number, tokens: number) =>
    `${loaded} of ${count(all, "skill")} loaded: ≈ ${count(Math.abs(tokens), "token")} ${tokens < 0 ? "more" : "fewer"} a turn than with all in the prompt.`,
};
