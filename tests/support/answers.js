// Scores given replies to a sheet of cases, by the path that a bench takes.
import { emptyReply } from "../../src/core/engines/engine";
import { NO_INTROSPECTION } from "../../src/core/engines/introspection";
import { sourceOf } from "../../src/core/files/files";
import { checkLab } from "../../src/core/lab/check-lab";
import { readLab } from "../../src/core/lab/read-lab";
import { openingMessages } from "../../src/core/run/conversation";
import { runLoop } from "../../src/core/run/loop";
import { scoreRun } from "../../src/core/score/score";
import { validator } from "../../src/node/host/services";

/** `manifest` is laid over one with a lone variant, and `files` are beside it. */
export function readSheet(rows, manifest = {}, files = {}) {
  const all = {
    "x.lab.yaml": JSON.stringify({ version: 1, cases: "cases.jsonl", variants: [{ name: "a" }], ...manifest }),
    "cases.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
    ...files,
  };
  return checkLab(readLab(sourceOf(new Map(Object.entries(all))), "x.lab.yaml"), validator);
}

/** The first variant gives each reply to the case in the same place. */
export async function scoreSheet(rows, replies, manifest, files) {
  const { cases, variants } = await readSheet(rows, manifest, files);
  const services = { validator, signal: new AbortController().signal };
  const scores = [];
  for (const [at, content] of replies.entries()) {
    const engine = { ...NO_INTROSPECTION, warnings: () => [], chat: async () => ({ ...emptyReply(), content }) };
    const messages = openingMessages(variants[0], cases[at]);
    const { events } = await runLoop({ ...services, variant: variants[0], target: { engine }, messages });
    scores.push(await scoreRun(events, cases[at], { ...services, hasSchema: variants[0].schema !== null }));
  }
  return scores;
}
