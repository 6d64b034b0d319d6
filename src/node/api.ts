// `import { bench } from "etabli"`.
import { Command, CommanderError } from "commander";
import { toProblem } from "../core/base/problem";
import type { RunEnded } from "../core/bench/services";
import { toJson } from "../core/report/exports";
import { wordedResult, type WordedReport as Report, type WordedResult as RunResult } from "../core/report/worded";
import { resultWithout } from "../core/score/unseen";
import { benchLab, type BenchFlags } from "./commands/bench";
import { withBenchFlags, withRunningFlags } from "./commands/flags";
import { writeFiles } from "./commands/outputs";
import type { ProgramFunction } from "./commands/program-function";
import { english } from "./host/english";
import { withHost } from "./host/host";
import { EXIT, ExitError, listener } from "./host/terminal";

export type { ProgramCall, ProgramTurn } from "../core/bench/program";
export type { ProgramFunction, ProgramInput } from "./commands/program-function";
export type { Report, RunResult };

export type BenchEvent =
  | { type: "started"; runs: number }
  | { type: "finished"; variant: string; result: RunResult }
  /** What the command would write to standard error, such as a warning. */
  | { type: "message"; text: string };

/** Apart from the first three, each is the flag of `etabli bench` that has the same name. */
export interface BenchOptions {
  /** Your own code, in place of the variants or beside those named. A text is a command, as for `--program`. */
  program?: ProgramFunction | string;
  /** Stops the bench, which then gives what had finished. */
  signal?: AbortSignal;
  onEvent?: (event: BenchEvent) => void;
  /** `URL` or `NAME=URL`. */
  engine?: string | readonly string[];
  api?: "llama" | "ollama" | "openai";
  model?: string;
  models?: readonly string[];
  variant?: string | readonly string[];
  repeats?: number;
  concurrency?: number | "auto";
  cache?: string;
  /** In seconds. */
  timeout?: number;
  judgeModel?: string;
  judgeEngine?: string;
  trust?: boolean;
  allowLabModels?: boolean;
  untilDecided?: boolean;
  /** From 0 to 1. The promise is rejected if this gate fails, as it is for `baseline`. */
  minScore?: number;
  baseline?: string;
  json?: string;
  csv?: string;
  junit?: string;
  html?: string;
  markdown?: string;
  record?: string;
  replay?: string;
}

export class BenchError extends Error {
  override readonly name = "BenchError";
  /** The exit status that the command would have. */
  readonly status: number;
  /** If the bench ran. */
  declare readonly report?: Report;

  constructor(message: string, status: number, report?: Report) {
    super(message);
    this.status = status;
    // A test runner prints an error's members, and this one may be very long.
    Object.defineProperty(this, "report", { value: report });
  }
}

/** By the command's own definitions, so that the two have the same defaults and limits. */
function flagsOf(given: BenchOptions): BenchFlags {
  const { program, signal, onEvent: _, ...options } = given;
  const command = withBenchFlags(withRunningFlags(new Command()));
  const args = Object.entries({ ...options, program: typeof program === "function" ? "" : program }).flatMap(
    ([key, value]) => {
      const flag = command.options.find((option) => option.attributeName() === key)?.long;
      if (!flag) throw new ExitError(EXIT.usage, `bench has no option "${key}".`);
      if (value === "-") throw new ExitError(EXIT.usage, `bench prints nothing, so "${key}" must name a file.`);
      if (value === undefined || value === false) return [];
      return value === true ? flag : [value].flat().flatMap((each) => [flag, String(each)]);
    },
  );
  command
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .parse(args, { from: "user" });
  return { ...command.opts<BenchFlags>(), program, signal: signal ?? new AbortController().signal };
}

/** If another run shows the program's calls, the report scores this one's checks on calls after all. */
const soFar = ({ result, planned }: RunEnded) =>
  planned.perform ? resultWithout(result.unseen, result, planned.case) : result;

function asBenchError(error: unknown): BenchError {
  if (error instanceof BenchError) return error;
  if (error instanceof ExitError) return new BenchError(error.message, error.status);
  const message = error instanceof CommanderError ? error.message : english.problem(toProblem(error));
  return new BenchError(message.replace(/^error: /, ""), EXIT.usage);
}

/**
 * Benches a lab, as `etabli bench` does, and gives the report that `--json` writes. It prints nothing and never exits.
 * It rejects with a `BenchError` if it cannot start, or if it was given a gate and does not pass it.
 */
export async function bench(lab: string, options: BenchOptions = {}): Promise<Report> {
  const { onEvent, signal, minScore, baseline } = options;
  const said: string[] = [];
  function tell(text: string): void {
    said.push(text);
    onEvent?.({ type: "message", text });
  }
  const work = () => {
    const flags = flagsOf(options);
    return withHost(lab, flags, async ({ host, ...hosted }) => {
      const follow: typeof host.onEvent = (event) => {
        if (event.type === "started") onEvent?.({ type: "started", runs: event.runs.flat().length });
        if (event.type === "finished")
          onEvent?.({
            type: "finished",
            variant: event.planned.variant.name,
            result: wordedResult(soFar(event), english),
          });
        return host.onEvent?.(event);
      };
      const { worded, outputs, status, reasons } = await benchLab(
        { ...hosted, host: { ...host, onEvent: follow } },
        flags,
      );
      const report: Report = JSON.parse([...toJson(worded)].join(""));
      if (!writeFiles(outputs)) throw new BenchError(said.at(-1)!, EXIT.usage, report);
      if (status !== EXIT.ok && (minScore ?? baseline) !== undefined)
        throw new BenchError(reasons.join("\n"), status, report);
      reasons.forEach(tell);
      return report;
    });
  };
  try {
    signal?.throwIfAborted();
    return await listener.run({ tell, said: new Set() }, work);
  } catch (error) {
    throw signal?.aborted && error === signal.reason ? error : asBenchError(error);
  }
}
