// `npm run regress -- LAB`: a lab's bench in the real page, through the same helper that other projects use.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { Command } from "commander";

const fromCaller = (path) => resolve(process.env.INIT_CWD ?? ".", path);

const command = new Command("npm run regress --")
  .argument("<lab>", "a NAME.lab.yaml or its folder, or a cases file in a course folder", fromCaller)
  .option("--engine <url>")
  .option("--api <kind>")
  .option("--model <name>")
  .option("--replay <file>", "a recording, in place of an engine", fromCaller)
  .option("--variant <name...>")
  .option("--repeats <n>", "", Number)
  .option("--min-score <0..1>", "", Number)
  .option("--baseline <report>", "", fromCaller)
  .option("--timeout <seconds>", "", Number)
  .option("--trust")
  .option("--allow-lab-models")
  .option("--shard <k/n>", "passed to Playwright", "1/1")
  .parse();
const { shard, variant: variants, ...options } = command.opts();

const env = { ...process.env, ETABLI_REGRESS: JSON.stringify({ lab: command.processedArgs[0], variants, ...options }) };
const args = ["node_modules/@playwright/test/cli.js", "test", "--project", "regress", "--shard", shard];
process.exit(spawnSync(process.execPath, args, { stdio: "inherit", env }).status ?? 1);
