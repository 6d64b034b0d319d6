import { CommanderError } from "commander";
import { toProblem } from "../core/base/problem";
import { english } from "./host/english";
import { EXIT, ExitError, tell } from "./host/terminal";
import { program } from "./program";

// A reader that leaves early, such as `head` or a closed terminal, is no failure of ours.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  else {
    tell(error instanceof ExitError ? error.message : english.problem(toProblem(error)));
    process.exitCode = error instanceof ExitError ? error.status : EXIT.usage;
  }
}
