import { openTab } from "../support/session.js";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ROOT, scratchFolder } from "../support/command.js";
import { fixtureServer, obedient, survivors } from "../support/mcp.js";
import { platformIn } from "../../src/node/host/platform";

vi.mock("../../src/app/platform/command", () => ({ served: {}, reconnect: async () => undefined }));
vi.mock("../../src/app/platform/server-bridge", () => ({
  platformFor: () => platformIn(ROOT),
}));

test("a server that is edited during a call shows as started until the call ends, and then no process is left", async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const pids = join(folder.path, "pids");
  const manifest = (env) =>
    JSON.stringify({
      version: 1,
      mcpServers: { s: fixtureServer({ PIDS: pids, ...env }) },
      variants: [{ name: "a", servers: ["s"] }],
    });
  const tab = await openTab({ "lab.lab.yaml": manifest() }, { reply: obedient });
  const { lab, trust, runs, servers } = tab.session;
  const now = () => [servers.getState().lives.get("s").state, survivors(pids).length];
  trust.decide("s", lab.view().manifest.servers.s, true);
  runs.setInput("ask");
  const running = runs.start();
  const question = await vi.waitUntil(() => tab.stageRuns()[0]?.pause, 20_000);
  tab.type("lab.lab.yaml", manifest({ WORDING: "Edited." }));
  expect(now()).toEqual(["started", 2]);
  question.resume({ action: "accept", content: { size: 3 } });
  await running;
  expect(tab.stageRuns()[0].score.reply).toContain('"size":3');
  await expect.poll(now, { timeout: 20_000 }).toEqual(["stopped", 0]);
});
