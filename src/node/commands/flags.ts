// The flags that several commands share. The `bench` function's options are read by the same definitions.
import { InvalidArgumentError, Option, type Command } from "commander";
import { APIS } from "../../core/base/chat";
import { LIMITS } from "../../core/base/limits";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/engines/connection";
import { tell } from "../host/terminal";

export function numberFrom(least: number, most: number, kind: "whole number" | "number" = "whole number") {
  return (text: string): number => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (value >= least && value <= most && (kind === "number" || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind} from ${least} to ${most}.`);
  };
}

const collect = (value: string, earlier: string[]): string[] => [...earlier, value];

function lastModel(name: string, earlier: string | undefined): string {
  if (earlier !== undefined)
    tell(`warning: --model is repeated, so "${name}" replaces "${earlier}". To compare models, use bench --models.`);
  return name;
}

function modelList(text: string, earlier: string[] = []): string[] {
  const names = [...earlier, ...text.split(",").map((name) => name.trim())];
  if (names.includes("") || new Set(names).size < names.length || names.length > LIMITS.models)
    throw new InvalidArgumentError(`Give up to ${LIMITS.models} different names, with commas between them.`);
  return names;
}

export const withRunningFlags = (command: Command): Command =>
  command
    .addOption(
      new Option("--engine <[name=]url>", "an engine; repeat it to name several")
        .argParser(collect)
        .default([], "look on ports 8080, 11434 and 9931"),
    )
    .addOption(new Option("--api <kind>", "the engine's API (default: detect)").choices(APIS))
    .option("--model <name>", "the model (default: the engine's first local one)", lastModel)
    .option("--repeats <n>", "runs of each case, each with its own seed", numberFrom(1, 1000), 1)
    .option(
      "--concurrency <n|auto>",
      "requests at a time; auto goes by the engine's slots and context",
      (text): number | "auto" => (text === "auto" ? text : numberFrom(1, 1000)(text)),
      1,
    )
    .option("--cache <dir>", "keep each finished run there, and reuse it")
    .option(
      "--timeout <seconds>",
      "the silence allowed in one attempt",
      numberFrom(0.01, 86_400, "number"),
      DEFAULT_TIMEOUT_SECONDS,
    )
    .option("--judge-model <name>", "the model that judges a rubric (default: the lab's judge, or the current model)")
    .option("--judge-engine <name>", "the --engine that the judge is on")
    .option("--trust", "approve the lab's MCP servers, and the calls of tools that may change something")
    .option("--allow-lab-models", "let the lab choose the model on an engine that has a key, or a cloud model")
    .addHelpText(
      "after",
      "\nThe key of --engine NAME=URL is in ETABLI_API_KEY_NAME, and that of the only or the unnamed one in ETABLI_API_KEY.\nExit status: 2 bad input or usage, 3 engine failure, 1 a gate failed, 0.",
    );

export const withBenchFlags = (command: Command): Command =>
  command
    .addOption(
      new Option("--variant <name>", "run only this variant; may be repeated").argParser(collect).default([], "all"),
    )
    .addOption(
      new Option("--models <a,b>", "run each variant on each of these models").argParser(modelList).conflicts("model"),
    )
    .addOption(
      new Option(
        "--program <command>",
        "run your own program, in place of the variants or beside those named",
      ).conflicts(["models", "record", "replay"]),
    )
    .option("--until-decided", "stop a variant once it is surely better or worse than the first")
    .option("--json <file>", "write the report; - for standard output")
    .option("--min-score <0..1>", "exit with 1 if a variant scores lower", numberFrom(0, 1, "number"))
    .option("--baseline <report>", "exit with 1 if a case that always passed in this report no longer does")
    .option("--csv <file>", "write the results as a sheet, with your own columns; - for standard output")
    .option("--html <file>", "write the report as one page that needs nothing else; - for standard output")
    .option("--markdown <file>", "write a short summary, for a pull request; - for standard output")
    .option("--junit <file>", "write JUnit XML")
    .option("--record <file>", "save the exchanges with the engine")
    .addOption(new Option("--replay <file>", "answer from a recording, with no engine").conflicts("record"));
