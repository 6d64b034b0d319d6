// Measured between the command and a real llama-server, with a trained model.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { etabli, scratchFolder } from "../../tests/support/command.js";
import { releasedLab } from "../../tests/support/released.js";
import { startLlama } from "../support/real-engines.js";
import { bareLoop } from "./bare-loop.js";
import { report } from "./measure.js";
import { labFiles } from "./workload.js";

/** The same each time, since a stored run is reused only for the address that made it. */
let relayPort = 0;

/** A fresh engine behind a relay. Gives each chat request that `work` made, with its times and its answer. */
export async function watched(model, work, flags = []) {
  const engine = await startLlama(model, ["-t", "2", ...flags]);
  const calls = [];
  async function relay(request, response) {
    const body = await text(request);
    const call = { body, began: performance.now(), answer: "" };
    if (request.url.endsWith("/chat/completions")) calls.push(call);
    const { method, headers } = request;
    const [answer] = await once(
      forward(engine.url + request.url, { method, headers, agent: false }).end(body),
      "response",
    );
    // A reply that is cut must stop the engine too.
    response.on("close", () => answer.destroy());
    answer.on("data", (part) => Object.assign(call, { ended: performance.now(), answer: call.answer + part }));
    answer.pipe(response.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] }));
  }
  const server = createServer((request, response) => void relay(request, response)).listen(relayPort, "127.0.0.1");
  await once(server, "listening");
  relayPort = server.address().port;
  try {
    await work(`http://127.0.0.1:${relayPort}`);
    return calls;
  } finally {
    server.close().closeAllConnections();
    await engine.stop();
  }
}

export async function command(...args) {
  const { status, stdout, stderr } = await etabli(args);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}
const bench = (...args) => command("bench", ...args);

export const skipped = (what) => console.log(`--    ${what}: needs --model FILE.gguf`);

/** A lesson of release af8063c, with every `nth` case. */
export function copyOf(lab, nth = 1) {
  const folder = scratchFolder(releasedLab(lab));
  const cases = join(folder.path, "cases.jsonl");
  const rows = readFileSync(cases, "utf8").split(/(?<=\n)/);
  writeFileSync(cases, rows.filter((_, at) => at % nth === 0).join(""));
  return folder;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

export async function engineWait({ model }) {
  const what = "Triage on llama-server: the engine waits, % of the time";
  if (!model) return skipped(what);
  // Every sixth case, since all of them take too long on a small computer.
  const folder = copyOf("triage", 6);
  const calls = await watched(model, (url) => bench(folder.path, "--engine", url)).finally(folder.remove);
  const whole = calls.at(-1).ended - calls[0].began;
  const waited = whole - sum(calls.map(({ began, ended }) => ended - began));
  report(what, 2, (100 * waited) / whole, `${Math.round(waited)} of ${Math.round(whole)} ms, ${calls.length} calls`);
}

const rules = (count, subject) =>
  Array.from({ length: count }, (_, at) => `${subject} rule ${at + 10} says to be brief.\n`).join("");

export async function promptCache({ model }) {
  const what = "Prompt tokens recomputed, against case-by-case order";
  if (!model) return skipped(what);
  const cases = 10;
  const folder = scratchFolder(
    labFiles(cases, 4, (index) => rules(64, "The") + rules(27, ["One", "Our", "My", "This"][index])),
  );
  const ours = await watched(model, (url) => bench(folder.path, "--engine", url)).finally(folder.remove);
  const bodies = ours.map((_, at) => ours[(at % 4) * cases + Math.floor(at / 4)].body);
  const byCase = await watched(model, (url) => bareLoop({ url, bodies, concurrency: 1 }));
  const recomputed = (calls) => sum(calls.map(({ answer }) => Number(/"prompt_n":(\d+)/.exec(answer)[1])));
  const detail = `${recomputed(ours)} against ${recomputed(byCase)}; a prompt has ${recomputed(ours.slice(0, 1))}`;
  report(what, 0.333, recomputed(ours) / recomputed(byCase), detail);
}
