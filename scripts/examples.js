// Plays a shipped lab as the page would: its bench, and each case in the Run panel, where a loop goes on to its end.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bench } from "../src/core/bench/bench";
import { planCells, variantForCell } from "../src/core/bench/cells";
import { exchangesOf } from "../src/core/bench/recorder";
import { editsIn, everyEditOf } from "../src/core/lab/guide-edits";
import { needsJudge } from "../src/core/cases/task";
import { openingMessages } from "../src/core/run/conversation";
import { runLoop } from "../src/core/run/loop";
import { JUDGE } from "../src/core/score/judge";
import { withPreparedLab } from "../src/node/host/prepare-lab";
import { nodeSandbox } from "../src/node/host/services";
import { filesUnder, labsIn } from "./shipped-files.ts";

export { writeCompactRecording } from "../src/core/bench/recorder";
export { parseRecording } from "../src/core/recordings/read-recording";
export { replayTarget } from "../src/core/recordings/recording";
export { connectVariants } from "../src/node/host/engines";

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

function play(folder, entrantsOf, keep) {
  return withPreparedLab(folder, { variant: [], timeout: 60, trust: true }, async (lab, given) => {
    const services = { ...given, sandbox, signal: new AbortController().signal };
    const [judge] = lab.cases.some(needsJudge) ? await entrantsOf([JUDGE]) : [];
    async function onEvent({ type, cell, run }) {
      if (type !== "finished" && type !== "judged") return;
      keep(cell, run);
      if (run.events.at(-1).reason !== "first-reply") return;
      const whole = { ...cell, case: { ...cell.case, expect: {} } };
      const variant = variantForCell(whole);
      const messages = openingMessages(variant, cell.case);
      keep(whole, await runLoop({ ...services, variant, target: cell.target, messages }));
    }
    const cells = planCells(await entrantsOf(lab.variants), lab.cases, 1, true);
    await bench({ cells, concurrency: 1 }, { ...services, judge: judge?.target, onEvent });
  });
}

/** `entrantsOf(variants)` says what answers. Gives each exchange once, and the problems that runs ended in. */
export async function playExample(name, entrantsOf) {
  const exchanges = new Map();
  const problems = [];
  function keep(cell, { events }) {
    const source = { engine: cell.target.engine.label, model: cell.target.model, date: new Date().toISOString() };
    for (const exchange of exchangesOf(cell, events, source)) {
      const key = JSON.stringify([exchange.variant, exchange.request]);
      if (!exchanges.has(key)) exchanges.set(key, exchange);
    }
    if (events.at(-1).problem) problems.push(events.at(-1).problem);
  }
  for (const files of statesOf(name)) await inFolder(name, files, (folder) => play(folder, entrantsOf, keep));
  return { exchanges: [...exchanges.values()], problems };
}
