// Plays a shipped lab as the page would: its bench, and each case in the Run panel, where a loop goes on to its end.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { variantForRun } from "../src/core/bench/plan";
import { situationOf, STEPS, suggestionsFor } from "../src/core/improve/steps";
import { prepareJob } from "../src/core/job/prepare";
import { runVariant } from "../src/core/job/run-variant";
import { NO_ENGINES } from "../src/core/job/targets";
import { exchangesOf } from "../src/core/bench/recorder";
import { readGuide } from "../src/core/lab/guide";
import { editsIn, everyEditOf } from "../src/core/lab/guide-edits";
import { variantHash } from "../src/core/lab/variant";
import { openingMessages } from "../src/core/run/conversation";
import { runLoop } from "../src/core/run/loop";
import { JUDGE } from "../src/core/score/judge";
import { withHost } from "../src/node/host/host";
import { nodeSandbox } from "../src/node/host/services";
import { filesUnder, labsIn } from "./shipped-files.ts";

export { writeCompactRecording } from "../src/core/bench/recorder";
export { parseRecording } from "../src/core/recordings/read-recording";
export { replayTarget } from "../src/core/recordings/recording";

export const EXAMPLES = labsIn("bench");

const sandbox = nodeSandbox(new URL("../dist/node/sandbox-worker.js", import.meta.url));

/** The lab's files as they are shipped, and then with each choice among the edits that its guide proposes. */
export function statesOf(name) {
  const folder = `bench/${name}`;
  const files = new Map(filesUnder(folder).map((path) => [path, readFileSync(join(folder, path), "utf8")]));
  return everyEditOf(files, editsIn(files.get("guide.md")));
}

export async function inFolder(name, files, work) {
  const folder = mkdtempSync(join(tmpdir(), "etabli-lesson-"));
  try {
    cpSync(`bench/${name}`, folder, { recursive: true });
    for (const [path, text] of files) writeFileSync(join(folder, path), text);
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** With `takesStep`, it also plays the variant that the next step makes of the first, and gives that. */
function play(folder, { replay, flags, wrap = (each) => each }, keep, takesStep) {
  const all = { engine: [], variant: [], repeats: 1, concurrency: 1, timeout: 600, trust: true, ...flags };
  return withHost(folder, all, async ({ lab, options, host }) => {
    const engines = replay ? async () => ({ ...NO_ENGINES, replay }) : host.engines;
    const job = await prepareJob(lab, options, { ...host, sandbox, engines, onEvent: undefined });
    const judge = job.services.judge && wrap({ variant: JUDGE, target: job.services.judge }).target;
    async function onEvent({ type, planned, run }) {
      if (type !== "finished" && type !== "judged") return;
      keep(planned, run);
      if (run.events.at(-1).reason !== "first-reply") return;
      const whole = { ...planned, case: { ...planned.case, expect: {} } };
      const variant = variantForRun(whole);
      const messages = openingMessages(variant, planned.case);
      keep(whole, await runLoop({ ...job.services, variant, target: planned.target, messages }));
    }
    const benched = (each) =>
      runVariant({ ...job, services: { ...job.services, judge, onEvent } }, wrap(each), job.cases);
    const scored = [];
    for (const each of job.variants) scored.push(await benched(each));
    if (!takesStep) return undefined;
    const [first] = job.variants;
    const [{ kind, derived }] = suggestionsFor(situationOf(job.lab, first.variant, job.cases, scored[0].results));
    const variant = { ...derived, name: STEPS[kind][derived.language ?? "en"].variantName };
    await benched({ ...first, variant });
    return variant;
  });
}

/**
 * What answers is a recording to `replay`, or the engine of these `flags`; `wrap` may stand in front of it. Gives each
 * exchange once, the problems that runs ended in, and what the page is to know of the recording.
 */
export async function playExample(name, answering) {
  const exchanges = new Map();
  const problems = [];
  function keep(planned, { events }) {
    const source = { engine: planned.target.engine.label, model: planned.target.model, date: new Date().toISOString() };
    for (const exchange of exchangesOf(planned, events, source)) {
      const key = JSON.stringify([exchange.variant, exchange.request]);
      if (!exchanges.has(key)) exchanges.set(key, exchange);
    }
    if (events.at(-1).problem) problems.push(events.at(-1).problem);
  }
  const states = statesOf(name);
  const takesStep = readGuide(states[0].get("guide.md")).steps.some(({ deed }) => deed === "variant");
  let next;
  for (const files of states) next = await inFolder(name, files, (folder) => play(folder, answering, keep, takesStep));
  const all = [...exchanges.values()];
  const entry = { file: `${name}.json`, model: all[0].model, ...(next && { nextVariant: variantHash(next) }) };
  return { exchanges: all, problems, next, entry };
}
