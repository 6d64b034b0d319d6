import type { CaveatCode } from "../../core/export/caveats";
import { counter } from "../format/numbers";

const count = counter("en");

export const share = {
  button: "Share",
  title: "Share this lab",
  holds: (files: number) => `It holds the lab's ${count(files, "file")}, and no results, engine or stored key.`,
  hideKeys: "Put variables in place of typed keys and home folders",
  serverData: (paths: string[]) => `A server's data goes with it, for anyone to read: \`${paths.join("`, `")}\`.`,
  outside: (server: string) =>
    `The server \`${server}\` needs a program, a path or an address outside this lab. Whoever opens it must have their own.`,
  homesIn: (paths: string[]) => `A home folder is named in \`${paths.join("`, `")}\`, and will be shared as it is.`,
  lock: "Lock the cases in the shared copy",
  link: "Link",
  copyLink: "Copy the link",
  linkHint: (length: number, isLocal: boolean) =>
    `The whole lab is in the link's ${count(length, "character")}.${isLocal ? " It opens for whoever runs Établi on this port; others paste it under “New lab”." : ""}`,
  zip: "Download a zip",
  zipHint: "Unzip it to edit it in place with `etabli FOLDER`, or host it and link to this page with `?lab=URL`.",
  dropHere: "Drop a sheet, PDFs, text files, a log or a lab",
  opened: (labs: number) =>
    labs === 1 ? "Opened as a copy in this browser." : `Opened ${labs} labs, as copies in this browser.`,
  requestVariant: "request",
  requestTitle: "Pasted request",
  replaced: (part: string) => `Replaced: ${part}.`,
  fromRequest: (leftOut: string[]) =>
    `Made a lab of the request.${leftOut.length > 0 ? ` Left out: \`${leftOut.join("`, `")}\`.` : ""}`,
  inFolder: (name: string) => `In the folder ${name}`,
  inBrowser: "In this browser",
  toFolder: "Copy this lab into the folder",
  movedAside: "This lab was deleted elsewhere. Your edits go on in a copy, in this browser.",
  changedElsewhere: (paths: string[]) =>
    `Changed elsewhere: ${paths.length > 3 ? count(paths.length, "file") : `\`${paths.join("`, `")}\``}.`,
  conflict: {
    title: "Changed here and elsewhere",
    explain: (path: string, copy: string) =>
      `\`${path}\` was changed by another program or tab while you edited it. That version (−) is in the file, and yours (+) is kept in \`${copy}\`.`,
    mine: "Keep mine",
    theirs: "Keep the other",
    both: "Keep both files",
  },
};

const quoted = (names: string[]): string => `\`${names.join("`, `")}\``;

const caveats: Record<CaveatCode, (names: string[]) => string> = {
  realData: (names) =>
    `The program acts on the real data of ${quoted(names)}, and changes last: it makes no copy, resets nothing, and stands in for no tool.`,
  standIns: (names) => `The program really calls ${quoted(names)}, where the bench gives a fixed result.`,
  variables: (names) => `Set ${quoted(names)} in the program's environment.`,
  serverFiles: (names) =>
    `Only the scripts and the notes are copied for ${quoted(names)}. Copy any other file that they read to \`servers/\`.`,
  missingFiles: (names) =>
    `Not copied: ${quoted(names)}. Copy what a server needs to \`servers/\`, or give its whole path in \`servers.json\`.`,
  unlistedPackages: (names) =>
    `The lab gives no version of ${quoted(names)}, so \`servers/package.json\` asks for the latest. Check it before you install.`,
  localPackages: (names) => `Install ${quoted(names)} in \`servers/\` yourself: the lab takes it from your disk.`,
  logins: (names) => `A login was taken out of an address in ${quoted(names)}. Give it again when you install.`,
  pythonServers: (names) =>
    `The Python packages of ${quoted(names)} are not installed with the program. Keep the Python that the bench used, or install them in another.`,
  needsEtabli: (names) => `The program needs Établi on the computer, to run ${quoted(names)}.`,
  unsandboxed: (names) =>
    `No sandbox or time limit holds ${quoted(names)}. Read \`tools/\` first if the lab is not yours.`,
  conversations: () =>
    "Some cases have several turns, and the program answers one input. Call its function `answer` for each.",
  unusableTools: (names) =>
    `If the bench leaves out a tool of ${quoted(names)}, correct its schema: the program may fail on it.`,
  exampleCalls: () =>
    "A hosted engine may refuse the calls in the examples. The bench then rewrites them, and the program does not.",
  repairs: () =>
    "The program does not recognise leaked reasoning, a copied schema or a call written as text, so its repairs may differ.",
  wholeReplies: () =>
    "The program has the model write whole replies, where the bench asks only for the choices. It is slower.",
  schemaWords: (names) => `Python tells the model of a broken ${quoted(names)} in other words than the bench.`,
  riskySchema: (names) =>
    `An older engine may crash on ${quoted(names)} in the schema. The bench checks for that, and the program does not.`,
};

export const code = {
  open: "Get code…",
  title: (variant: string) => `Take ${variant} with you`,
  form: "As",
  forms: { python: "Python", typescript: "TypeScript", server: "MCP server" },
  files: "The program's files",
  copy: (path: string) => `Copy ${path}`,
  hints: {
    python: "It sends what the bench sends. Unzip it, then follow the first lines of `main.py`.",
    typescript: "It sends what the bench sends. Unzip it, then follow the first lines of `main.ts`.",
  },
  caveats,
  inFolder:
    "The page has only some of this folder's files. `etabli export` also takes a server's `package.json`, `requirements.txt` and notes.",
  asks: (model: string, engine: string) => `It asks \`${model}\` at ${engine}, as \`settings.json\` says.`,
  noEngine:
    "The program needs an engine outside the page. Connect one before you download it, or start one with `llama-server -m model.gguf --jinja --port 8080`.",
  needsKey: "The engine's key is not in these files. Give it to the program in `ENGINE_KEY`.",
  noTools: "This variant has no tool to serve",
  noToolsHint: "Add a tool that runs a script, reads the notes or gives a fixed result.",
  serves: (tools: string[]) => `Another program can use \`${tools.join("`, `")}\`, with your wording.`,
  downloadLab: "Download the lab",
  onDisk: "This lab is only in the browser, and a server reads it from the disk.",
  folder: "The whole path of the folder that you unzipped it in",
  host: "Host",
  hosts: { common: "Claude, Cursor, LM Studio", vscode: "VS Code" },
  configuration: "Configuration",
  copyConfiguration: "Copy",
  where: {
    common: "Add it to the host's `mcp.json`, `.mcp.json` or `claude_desktop_config.json`, then restart the host.",
    vscode: "Add it to `.vscode/mcp.json`.",
  },
  needsCommand: "Replace `etabli` with the whole path of that command on your computer.",
};
