import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, scratchFolder } from "../../tests/support/command.js";
import { deadAddress } from "../../tests/support/mock-engine.js";
import { TICKETS, TRIAGE } from "../support/labs.js";
import { makeModel } from "../support/make-model.js";
import { program, SCRIPTS, serve, startLlama } from "../support/real-engines.js";
import { bench, expect, test } from "./fixtures.js";

const withoutTimes = (variants) => JSON.stringify(variants, (key, value) => (/^ms$|Ms$/.test(key) ? undefined : value));

const tokensMade = async ({ url }) =>
  Number(/^llamacpp:tokens_predicted_total (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())[1]);

test("a bench through nginx and two llama-servers gives the same report, even if one is stopped", async () => {
  test.slow();
  const models = scratchFolder({ "json.gguf": makeModel(SCRIPTS.json) });
  const start = () => startLlama(join(models.path, "json.gguf"), ["-t", "1", "--metrics"]);
  const [first, second, url] = [await start(), await start(), await deadAddress()];
  const ports = { 8080: url, 8081: first.url, 8082: second.url };
  const proxy = scratchFolder({
    "nginx.conf": readFileSync("docs/nginx.conf", "utf8").replace(
      /:(808\d)\b/g,
      (_, port) => `:${new URL(ports[port]).port}`,
    ),
  });
  const nginx = program("nginx", "NGINX_PATH", "nginx");
  // Started by root, nginx changes to a user that may not exist.
  const user = process.getuid?.() === 0 ? ["-g", "user root;"] : [];
  let stopProxy;
  // Each request differs, so that no reply is shared and the bench lasts until the server is stopped.
  const cases = Array.from({ length: 10 }, (_, day) =>
    TICKETS.map((each) => ({ ...each, message: `Day ${day}: ${each.message}` })),
  );
  const lab = scratchFolder({ ...TRIAGE, "cases.jsonl": jsonLines(...cases.flat()) });
  const run = (address, ...flags) =>
    bench(lab.path, { url: address, model: "json.gguf" }, "--variant", "rules", ...flags);
  try {
    stopProxy = await serve(
      nginx,
      ["-e", "stderr", "-p", proxy.path, "-c", "nginx.conf", ...user],
      {},
      `${url}/health`,
    );
    const direct = await run(first.url);
    expect([direct.status, direct.variants[0].counts.pass]).toEqual([0, 10]);
    const before = await tokensMade(first);
    expect(withoutTimes((await run(url, "--concurrency", "2")).variants)).toBe(withoutTimes(direct.variants));
    const shared = await tokensMade(second);
    expect(Math.min(shared, (await tokensMade(first)) - before)).toBeGreaterThan(0);

    const running = run(url, "--concurrency", "2");
    await expect.poll(() => tokensMade(second), { intervals: [10] }).toBeGreaterThan(shared);
    await second.stop("SIGKILL");
    const { variants } = await running;
    // A reply that was under way is cut, and reported as an error. No other run differs.
    const runsOf = (all) => all.flatMap(({ results }) => results);
    const differing = runsOf(variants).filter(
      (result, at) => withoutTimes(result) !== withoutTimes(runsOf(direct.variants)[at]),
    );
    expect(runsOf(variants)).toHaveLength(200);
    expect(differing.length).toBeLessThanOrEqual(2);
    expect(differing.map(({ error }) => error?.code)).toEqual(differing.map(() => "stream-cut"));
  } finally {
    await Promise.all([stopProxy?.(), first.stop(), second.stop()]);
    for (const folder of [models, proxy, lab]) folder.remove();
  }
});
