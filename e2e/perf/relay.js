// What watching costs a program, and what a log costs the page.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { jsonLines, scratchFolder, watch } from "../../tests/support/command.js";
import { logOf } from "../../tests/support/loop.js";
import { says, startEngine } from "../../tests/support/mock-engine.js";
import { withPage } from "./browser.js";
import { quantile, report } from "./measure.js";

const CALLS = 300;
const agent = new Agent({ keepAlive: true });

async function timed(base, body) {
  const began = performance.now();
  const [response] = await once(request(`${base}/chat/completions`, { method: "POST", agent }).end(body), "response");
  await text(response);
  return performance.now() - began;
}

export async function relay() {
  const [engine, folder] = [await startEngine({ reply: () => says("One token".repeat(200)) }), scratchFolder()];
  const served = await watch("--engine", engine.url, "--log", `${folder.path}/log.jsonl`);
  for (const [what, stream, size] of [
    ["whole", false, 2000],
    ["streamed", true, 2000],
    ["whole, 200 kB sent", false, 200_000],
  ]) {
    const body = JSON.stringify({ stream, messages: [{ role: "user", content: "word ".repeat(size / 5) }] });
    const pairs = [];
    for (let call = 0; call < CALLS; call++)
      pairs.push([await timed(served.base, body), await timed(`${engine.url}/v1`, body)]);
    const added = (share) =>
      quantile(
        pairs.map(([relayed, direct]) => relayed - direct),
        share,
      );
    report(`Relay, ${what}: ms added to a call`, 5, added(0.5), `p95 ${added(0.95).toFixed(1)}`);
  }
  agent.destroy();
  await Promise.all([served.close(), engine.close()]).finally(folder.remove);
}

async function opening(conversations) {
  const logs = await Promise.all(Array.from({ length: conversations }, (_, index) => logOf(`In city${index}`)));
  const folder = scratchFolder({ "log.jsonl": jsonLines(...logs.flat()) });
  return withPage([], async (app) => {
    await app.open();
    await app.button("Present").waitFor();
    const began = performance.now();
    await app.drop(`${folder.path}/log.jsonl`);
    await app.button("Make a lab of these").click({ timeout: 0 });
    await app.region("The reply").waitFor({ timeout: 0 });
    return performance.now() - began;
  }).finally(folder.remove);
}

export async function largeLog() {
  const [small, large] = [await opening(1000), await opening(10_000)];
  report(
    "Page, a log of 10,000 conversations to Replies: against 1,000",
    12,
    large / small,
    `${Math.round(large)} against ${Math.round(small)} ms`,
  );
}
