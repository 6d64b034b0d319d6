// Whether a search for examples earns its calls: its held-out score, beside that of as many examples picked at random.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { command, copyOf, skipped, watched } from "./engine.js";

const WEAKEST = { triage: "vague", notes: "terse" };
const SEEDS = [0, 1, 2];
const DRAWS = 3;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const points = (score) => Math.round(100 * score);

/** From the examples that the search had to choose from, and on the cases that it held out. */
async function atRandom(lab, url, { variant, seed, written, candidates, heldOut }, ids) {
  const folder = copyOf(lab);
  const [manifest, cases] = [`${lab}.lab.yaml`, "cases.jsonl"].map((name) => join(folder.path, name));
  const rows = readFileSync(cases, "utf8").split(/(?<=\n)/);
  writeFileSync(cases, rows.filter((_, at) => heldOut.cases.includes(ids[at])).join(""));
  const { length } = candidates[0].examples;
  const draws = fc.sample(fc.shuffledSubarray(written, { minLength: length, maxLength: length }), {
    seed,
    numRuns: DRAWS,
    unbiased: true,
  });
  const spec = parse(readFileSync(manifest, "utf8"));
  const own = spec.variants.find(({ name }) => name === variant);
  const variants = draws.map((draw, at) => {
    writeFileSync(join(folder.path, `${at}.json`), JSON.stringify(draw.flatMap(({ messages }) => messages)));
    return { ...own, name: `random-${at}`, examples: `${at}.json` };
  });
  writeFileSync(manifest, stringify({ ...spec, variants }));
  const report = JSON.parse(await command("bench", folder.path, "--engine", url, "--json", "-").finally(folder.remove));
  return report.variants.map(({ score }) => score);
}

async function improveLab(lab, variant, url) {
  const folder = copyOf(lab);
  const run = async (...args) =>
    JSON.parse(
      await command(
        ...args,
        folder.path,
        "--variant",
        variant,
        "--engine",
        url,
        "--cache",
        join(folder.path, "cache"),
        "--json",
        "-",
      ),
    );
  const ids = (await run("bench")).variants[0].results.map((result) => result.case);
  const trials = [];
  for (const seed of SEEDS) {
    const tuning = await run("tune", "--method", "examples", "--seed", String(seed));
    const { before, after, verdict } = tuning.heldOut;
    const random = await atRandom(lab, url, tuning, ids);
    trials.push({ gain: after - before, random: mean(random) - before });
    console.log(
      `      ${lab}, seed ${seed}: ${points(before)} → ${points(after)} (${verdict}); at random ${random.map(points).join(", ")}`,
    );
  }
  folder.remove();
  const [gain, random] = ["gain", "random"].map((key) => points(mean(trials.map((trial) => trial[key]))));
  console.log(
    `${gain >= 15 ? "met " : "MISS"}  ${lab}, ${variant}: ${gain} points gained, at least 15; at random ${random}`,
  );
}

export async function improve({ model }) {
  if (!model) return skipped("Held-out points gained by examples");
  for (const [lab, variant] of Object.entries(WEAKEST)) await watched(model, (url) => improveLab(lab, variant, url));
}
