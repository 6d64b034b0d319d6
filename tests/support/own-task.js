// A small lab, read and benched as the command would, on an engine in memory.
import { bench } from "../../src/core/bench/bench";
import { planRuns } from "../../src/core/bench/plan";
import { jsonLines } from "./command.js";
import { load, never, scriptedTarget, services } from "./core.js";
import { says } from "./mock-engine.js";

/** `manifest` is laid over one variant and a cases file, which is `rows` or the text of a CSV. */
export const labFiles = (rows, manifest, files) => ({
  "x.lab.yaml": {
    version: 1,
    cases: Array.isArray(rows) ? "c.jsonl" : "c.csv",
    variants: [{ name: "a" }],
    ...manifest,
  },
  ...(Array.isArray(rows) ? { "c.jsonl": jsonLines(...rows) } : { "c.csv": rows }),
  ...files,
});

/** `reply` is a text, a value to send as JSON, or a function of the request. */
export async function benched(files, reply, more) {
  const lab = await load(files);
  const target = scriptedTarget(typeof reply === "function" ? reply : () => says(reply));
  const runs = lab.variants.flatMap((variant) => planRuns({ variant, target }, lab.cases, 1, false));
  const end = await bench({ runs, concurrency: 1, marked: lab.cases }, { ...services, signal: never, ...more });
  return { ...end, lab, results: end.resultsOf(runs), requests: target.requests };
}

export const outcomeOf = async (...given) => (await benched(...given)).results[0].outcome;
