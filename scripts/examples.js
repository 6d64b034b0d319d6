// Plays a shipped lab as the page would: its bench, and each case in the Run panel, where a loop goes on to its end.
import { bench } from "../src/core/bench/bench";
import { planCells, variantForCell } from "../src/core/bench/cells";
import { exchangesOf } from "../src/core/bench/recorder";
import { openingMessages } from "../src/core/run/conversation";
import { runLoop } from "../src/core/run/loop";
import { withPreparedLab } from "../src/node/prepare-lab";
import { nodeSandbox } from "../src/node/services";
import { labsIn } from "./shipped-files.ts";

export { writeCompactRecording } from "../src/core/bench/recorder";
export { parseRecording } from "../src/core/bench/read-recording";
export { replayTarget } from "../src/core/bench/recording";
export { connectVariants } from "../src/node/engines";

export const EXAMPLES = labsIn("bench");

const sandbox = nodeSandbox(new URL("../dist/node/sandbox-worker.js", import.meta.url));

/** `entrantsOf(variants)` says what answers. Gives the exchanges, and the problems that runs ended in. */
export function playExample(name, entrantsOf) {
  return withPreparedLab(`bench/${name}`, { variant: [], timeout: 60, trust: true }, async (lab, given) => {
    const services = { ...given, sandbox, signal: new AbortController().signal };
    const exchanges = [];
    const problems = [];
    function keep(cell, { events }) {
      const source = { engine: cell.target.engine.label, model: cell.target.model, date: new Date().toISOString() };
      exchanges.push(...exchangesOf(cell, events, source));
      if (events.at(-1).problem) problems.push(events.at(-1).problem);
    }
    await bench(
      { cells: planCells(await entrantsOf(lab.variants), lab.cases, 1, true), concurrency: 1 },
      {
        ...services,
        async onEvent({ type, cell, run }) {
          if (type !== "finished") return;
          keep(cell, run);
          if (run.events.at(-1).reason !== "first-reply") return;
          const whole = { ...cell, case: { ...cell.case, expect: {} } };
          const variant = variantForCell(whole);
          const messages = openingMessages(variant, cell.case);
          keep(whole, await runLoop({ ...services, variant, target: cell.target, messages }));
        },
      },
    );
    return { exchanges, problems };
  });
}
