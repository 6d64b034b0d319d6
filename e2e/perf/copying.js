import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import { scratchFolder, servePage } from "../../tests/support/command.js";
import { quantile, report } from "./measure.js";

const LAB_BYTES = 20 * 1024 * 1024;
const RUNS = 21;

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

/** Through the bridge, as the page does it. In each run a server writes to a file, which is not timed. */
async function runTimes(files) {
  const lab = scratchFolder({
    "x.lab.yaml": { version: 1, variants: [{ name: "a" }] },
    ".venv/pyvenv.cfg": "",
    ...many(3000, (index) => [`.venv/lib/python3/site-packages/p${index % 60}/${index}.py`, ""]),
    ...many(files, (index) => [`data/${index % 40}/${index}.bin`, randomBytes(LAB_BYTES / files)]),
  });
  const page = await servePage(lab.path);
  const proof = await page.proof();
  const { labs } = (await (await fetch(`${page.root}api/labs`, { headers: { "x-etabli-proof": proof } })).json()).value;
  async function open(opening) {
    const socket = new WebSocket(`${page.root.replace("http", "ws")}api/bridge`, proof);
    await once(socket, "open");
    socket.send(JSON.stringify(opening));
    return socket;
  }
  const write = { command: "node", args: ["-e", 'fs.appendFileSync("data/0/0.bin", "x")'], env: {}, cwd: "" };
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const began = performance.now();
    const socket = await open({ copy: true, lab: { id: labs[0].id } });
    const { value: copy, problem } = JSON.parse((await once(socket, "message"))[0]);
    if (problem) throw new Error(JSON.stringify(problem));
    const copied = performance.now();
    await once(await open({ launch: write, lab: { copy } }), "close");
    const ran = performance.now();
    socket.send("null");
    await once(socket, "close");
    times.push(copied - began + performance.now() - ran);
  }
  await page.close();
  lab.remove();
  return times;
}

export async function copying() {
  for (const files of [4, 2000]) {
    const times = await runTimes(files);
    const what = `Copy and removal, 20 MB in ${files} files: a run's share (ms)`;
    report(what, 50, quantile(times, 0.5), `the first takes ${Math.round(times[0])}`);
  }
}
