// How much of the model's time is spared, on a real llama-server with its default four slots. Each side gets a fresh one.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../tests/support/command.js";
import { bareLoop } from "./bare-loop.js";
import { command, copyOf, skipped, watched } from "./engine.js";
import { report } from "./measure.js";

const SLOTS = ["-np", "4", "--kv-unified", "-c", "8192"];

async function timed(model, work, flags = []) {
  let [seconds, value] = [0, undefined];
  async function time(url) {
    const began = performance.now();
    value = await work(url);
    seconds = (performance.now() - began) / 1000;
  }
  const bodies = (await watched(model, time, [...SLOTS, ...flags])).map(({ body }) => body);
  return { seconds, value, bodies };
}

const reportOf = (args) => async (url) => JSON.parse(await command(...args, "--engine", url, "--json", "-"));
const ours = (model, ...args) => timed(model, reportOf(args));
const bare = (model, bodies) => timed(model, (url) => bareLoop({ url, bodies, concurrency: 1 }));

function compare(what, most, now, before, more = "") {
  const [a, b] = [now, before].map(({ seconds, bodies }) => `${Math.round(seconds)} s, ${bodies.length} calls`);
  report(what, most, now.seconds / before.seconds, `${a} against ${b}${more}`);
}

const messagesIn = (body) => JSON.parse(body).messages;

export async function allVariants({ model, nth }) {
  const what = "Triage, all variants: time, against the bare loop";
  if (!model) return skipped(what);
  const folder = copyOf("triage", Number(nth));
  const rules = readFileSync(join(folder.path, "prompts/rules.txt"), "utf8");
  const now = await ours(model, "bench", folder.path, "--concurrency", "auto").finally(folder.remove);
  // `repair` borrowed the replies of `rules`. The bare loop asks for them again, each followed by its repair.
  const firsts = now.bodies.filter((body) => messagesIn(body).length === 2);
  const repair = firsts
    .filter((body) => messagesIn(body)[0].content === rules && !JSON.parse(body).response_format)
    .flatMap((first) => [
      first,
      ...now.bodies.filter(
        (body) => messagesIn(body).length > 2 && messagesIn(body)[1].content === messagesIn(first)[1].content,
      ),
    ]);
  const scores = now.value.variants.map(({ name, counts }) => `${name} ${counts.pass}`).join(", ");
  compare(what, 0.5, now, await bare(model, [...firsts, ...repair]), `; ${scores}`);
}

export async function editVerdict({ model }) {
  const what = "Triage, from vague to rules: time to a verdict";
  if (!model) return skipped(what);
  const folder = copyOf("triage");
  const args = [
    "bench",
    folder.path,
    "--variant",
    "vague,rules",
    "--until-decided",
    "--cache",
    join(folder.path, "cache"),
  ];
  // Stores as much of the baseline as a verdict needs. Another seed then makes the stored runs of `rules` stale.
  await ours(model, ...args);
  const manifest = join(folder.path, "triage.lab.yaml");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace("{ name: rules }", "{ name: rules, seed: 1 }"));
  const now = await ours(model, ...args);
  const request = JSON.parse(now.bodies[0]);
  const bodies = readFileSync(join(folder.path, "cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((row) => ({ role: "user", content: JSON.parse(row).message }))
    .map((message) => JSON.stringify({ ...request, messages: [request.messages[0], message] }));
  folder.remove();
  const { verdict, fixed, broke } = now.value.variants[1].versusBaseline;
  compare(what, 0.333, now, await bare(model, bodies), `; ${verdict}, fixes ${fixed.length}, breaks ${broke.length}`);
}

export async function ablation({ model, nth }) {
  const what = "Ablation of rules: time, against --one-by-one";
  if (!model) return skipped(what);
  const folder = copyOf("triage", Number(nth));
  const args = ["ablate", folder.path, "--variant", "rules"];
  const now = await ours(model, ...args, "--concurrency", "auto");
  const before = await ours(model, ...args, "--one-by-one").finally(folder.remove);
  const same = now.value.units.filter(({ verdict }, at) => verdict === before.value.units[at].verdict);
  compare(what, 0.5, now, before, `; ${same.length} of ${now.value.units.length} verdicts are the same`);
  for (const { value } of [now, before])
    console.log(
      `      ${value.units.map(({ verdict, broke, fixed }) => `${verdict} ${broke.length}/${fixed.length}`).join(", ")}`,
    );
}

/** A copy of today's lesson, in which `defaults` are added to those of the manifest. */
function lesson(name, defaults = "") {
  const folder = scratchFolder({});
  cpSync(new URL(`../../bench/${name}`, import.meta.url), folder.path, { recursive: true });
  const manifest = join(folder.path, `${name}.lab.yaml`);
  const edit = (from, to) => writeFileSync(manifest, readFileSync(manifest, "utf8").replace(from, to));
  edit("defaults:\n", `defaults:\n${defaults}`);
  return { ...folder, edit };
}

const answersIn = ({ results }) => results.flatMap(({ checks }) => checks.map(({ actual }) => actual));

/** For each variant. */
const changed = (one, other) =>
  one.value.variants.map((variant, nth) => {
    const others = answersIn(other.value.variants[nth]);
    return answersIn(variant).filter((answer, at) => answer !== others[at]).length;
  });

export async function deciding({ model, lesson: name }) {
  if (!model) return skipped("Deciding");
  const [written, decided] = [lesson(name), lesson(name, "  decide: true\n")];
  const whole = await ours(model, "bench", written.path, "--concurrency", "1");
  const [vague, rules] = whole.value.variants.map((variant) => variant.name);
  const ofRules = whole.bodies.slice(whole.bodies.length / 2);
  const everyCase = await ours(model, "bench", decided.path, "--concurrency", "1");
  const scores = [whole, everyCase].map(({ value }) => value.variants.map(({ counts }) => counts.pass).join(" and "));
  const loop = await bare(model, whole.bodies);
  compare("Deciding every case: time, against the bare loop", 0.5, everyCase, loop, `; ${scores.join(", then ")} pass`);

  const [counts, total] = [changed(whole, everyCase), whole.value.variants.flatMap(answersIn).length];
  // Another way to do the same sums shows how many answers are close calls.
  const noise = changed(whole, await timed(model, reportOf(["bench", written.path]), ["-fa", "off"]));
  const detail = `${counts.join(" and ")} of ${total}; whole replies under -fa off change ${noise.join(" and ")}`;
  report("Deciding: % of answers changed", 2, (100 * (counts[0] + counts[1])) / total, detail);

  // As in `editVerdict`, the baseline is stored, and another seed makes the runs of the other variant stale.
  const args = ["bench", decided.path, "--variant", `${vague},${rules}`, "--until-decided", "--concurrency", "1"];
  args.push("--cache", join(decided.path, "cache"));
  await ours(model, ...args);
  decided.edit(`{ name: ${rules},`, `{ name: ${rules}, seed: 1,`);
  const now = await ours(model, ...args);
  const { verdict, fixed, broke } = now.value.variants[1].versusBaseline;
  const found = `; ${verdict}, fixes ${fixed.length}, breaks ${broke.length}`;
  compare("Deciding: time to a verdict, against the bare loop", 0.2, now, await bare(model, ofRules), found);
  for (const folder of [written, decided]) folder.remove();
}
