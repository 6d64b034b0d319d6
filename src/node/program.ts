// The commands and their flags. `--help` and the manual's tables are both made from this.
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { APIS, type Api } from "../core/base/chat";
import type { AblateFlags } from "./commands/ablate";
import type { BenchFlags } from "./commands/bench";
import type { ExportFlags } from "./commands/export";
import { numberFrom, withBenchFlags, withRunningFlags } from "./commands/flags";
import type { GradeFlags } from "./commands/grade";
import type { McpFlags } from "./commands/mcp";
import type { TuneFlags } from "./commands/tune";
import type { ServeFlags } from "./server/serve";

const DEFAULT_PORT = 4517;

const numberList = (text: string): number[] =>
  text.split(",").flatMap((part) => {
    const [from = 0, to = from] = part.split("-", 2).map(numberFrom(1, 10_000));
    if (to < from) throw new InvalidArgumentError("A range goes from the lower number to the higher.");
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  });

const withPageFlags = (command: Command): Command =>
  command
    .argument("[folder]", "a folder of labs, or a course folder, to edit in place")
    .option("--port <n>", "the port on 127.0.0.1; 0 takes a free one", numberFrom(0, 65_535), DEFAULT_PORT)
    .option("--no-open", "do not open a browser");

export const program = withPageFlags(new Command("etabli"))
  .description("A playground for system prompts, JSON Schemas and tool descriptions. With no command, serves the page.")
  .version(version)
  .exitOverride()
  .enablePositionalOptions()
  .option("--engine <url>", "the engine that the page starts with")
  .hook("preSubcommand", (root, command) => {
    // Otherwise the command would quietly run on whatever answers on a default port.
    if (root.opts().engine !== undefined) root.error(`error: write --engine after "${command.name()}"`);
  })
  .action(async (folder: string | undefined, flags: ServeFlags) => {
    process.exitCode = await (await import("./server/serve")).serveCommand(folder, flags);
  });

withPageFlags(program.command("watch"))
  .description("serve the page, and show there the calls that your own program makes to an engine")
  .requiredOption("--engine <url>", "the engine that the calls go to")
  .option("--log <file>", "add a line to this file for each call")
  .action(async (folder: string | undefined, flags: ServeFlags) => {
    process.exitCode = await (await import("./server/serve")).serveCommand(folder, { ...flags, isWatching: true });
  });

const labCommand = (name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .argument("<lab>", "a NAME.lab.yaml or its folder, or a cases file in a course folder");

const runningCommand = (name: string, description: string): Command => withRunningFlags(labCommand(name, description));

const experimentCommand = (name: string, description: string): Command =>
  runningCommand(name, description)
    .requiredOption("--variant <name>", "the variant to work on")
    .option("--json [file]", "write the report; with - or no file, to standard output");

withBenchFlags(runningCommand("bench", "run every variant of a lab over its cases, and print the scores")).action(
  async (lab: string, flags: BenchFlags) => {
    process.exitCode = await (await import("./commands/bench")).benchCommand(lab, flags);
  },
);

experimentCommand("ablate", "remove lines of a variant's wording, and print what each was worth")
  .option("--units <list>", "only these, as the table numbers them: 1,4-6", numberList)
  .option("--one-by-one", "remove every line alone, never in a group, and read every reply to its end")
  .option("--cases <n>", "only this many cases, spread over the file", numberFrom(1, 50_000))
  .action(async (lab: string, flags: AblateFlags) => {
    process.exitCode = await (await import("./commands/ablate")).ablateCommand(lab, flags);
  });

experimentCommand("tune", "try the steps that improve a variant, and test the result on cases that were held out")
  .option("--out <dir>", "write a copy of the lab that also has the variant NAME-improved")
  .option("--budget <calls>", "the most model calls (default: 200, and none for edits alone)", numberFrom(1, 1e6))
  .addOption(
    new Option("--method <name>", "every step (the default), only a proposer's edits, or only examples").choices([
      "steps",
      "edits",
      "examples",
    ]),
  )
  .option("--rounds <n>", "how many edits to try; alone, it means --method edits (default: 5)", numberFrom(1, 100))
  .option("--seed <n>", "decides which cases are held out", numberFrom(0, 1e9), 0)
  .option(
    "--proposer-model <name>",
    "a model that also proposes edits (for --method edits, default: the one under test)",
  )
  .option("--proposer-engine <name>", "the --engine that it is on")
  .action(async (lab: string, flags: TuneFlags) => {
    process.exitCode = await (await import("./commands/tune")).tuneCommand(lab, flags);
  });

runningCommand("grade", "bench each learner's hand-in on this lab's cases, and print the grades")
  .argument("<handins...>", "zips, files that hold a link, labs' folders, or a folder of these")
  .option("--json <file>", "write the grades; - for standard output")
  .option("--every-file", "also grade the hand-ins that a later one of the same name replaces")
  .option("--csv <file>", "write them for a spreadsheet; - for standard output")
  .action(async (lab: string, handIns: string[], flags: GradeFlags) => {
    process.exitCode = await (await import("./commands/grade")).gradeCommand(lab, handIns, flags);
  });

labCommand("lint", "check a lab without running it")
  .addOption(new Option("--api <kind>", "also check what this kind of engine leaves out").choices(APIS))
  .option("--trust", "start the lab's MCP servers, to check their tools too")
  .addHelpText("after", "\nExit status: 1 if there is an error, 0 otherwise.")
  .action(async (lab: string, flags: { api?: Api; trust?: boolean }) => {
    process.exitCode = await (await import("./commands/lint")).lintCommand(lab, flags);
  });

labCommand("export", "write a variant as a program that needs no Établi")
  .requiredOption("--variant <name>", "the variant to write")
  .addOption(new Option("--to <language>", "its language").choices(["python", "typescript"]).makeOptionMandatory())
  .requiredOption("--out <dir>", "the folder to write it in")
  .option("--engine <url>", "the engine that the program asks (default: port 8080)")
  .option("--model <name>", "the model that it asks for, unless the variant names one")
  .option("--force", "replace files that are there, and differ")
  .action(async (lab: string, flags: ExportFlags) => (await import("./commands/export")).exportCommand(lab, flags));

const overHttp = new Option(
  "--http <port>",
  "serve Streamable HTTP on 127.0.0.1 instead; 0 takes a free port",
).argParser(numberFrom(0, 65_535));

labCommand("mcp", "serve a variant's own tools as an MCP server, over stdio")
  .requiredOption("--variant <name>", "the variant whose tools and wording are served")
  .addOption(overHttp)
  .action(async (lab: string, flags: McpFlags) => (await import("./commands/mcp")).mcpCommand(lab, flags));

program
  .command("notes-server")
  .description("serve the notes in the folder NOTES_DIR as an MCP server, over stdio")
  .addOption(overHttp)
  .action(async ({ http }: { http?: number }) => (await import("./commands/notes-server")).notesServerCommand(http));
