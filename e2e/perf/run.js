// npm run perf -- [--model FILE.gguf] [--nth N] [--lesson triage-fr] [PART…]: prints each figure beside its target. It is a benchmark, and never fails.
import { parseArgs } from "node:util";
import { manyCases, oneCase } from "./command.js";
import { copying } from "./copying.js";
import { engineWait, promptCache } from "./engine.js";
import { inPage } from "./in-page.js";
import { ablation, allVariants, deciding, editVerdict } from "./model-time.js";
import { largeLog, relay } from "./relay.js";
import { firstScreen, installed } from "./size.js";
import { largeBench, pageBench, reading, stage, typing } from "./page.js";

const PARTS = {
  manyCases,
  oneCase,
  relay,
  largeLog,
  copying,
  pageBench,
  largeBench,
  reading,
  typing,
  stage,
  firstScreen,
  installed,
  engineWait,
  promptCache,
  allVariants,
  editVerdict,
  ablation,
  deciding,
  inPage,
};

const { values, positionals } = parseArgs({
  options: {
    model: { type: "string" },
    nth: { type: "string", default: "1" },
    lesson: { type: "string", default: "triage" },
  },
  allowPositionals: true,
});
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[name](values);
}
