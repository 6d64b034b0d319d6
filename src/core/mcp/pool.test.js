// Each edge of a server's life, with a real process.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ROOT, scratchFolder } from "../../../tests/support/command.js";
import { never, problemOf, services } from "../../../tests/support/core.js";
import { fixtureServer, survivors } from "../../../tests/support/mcp.js";
import { until } from "../../../tests/support/wait.js";
import { platformIn } from "../../node/host/platform";
import { ServerPool } from "./pool";
import { World } from "./world";

vi.setConfig({ testTimeout: 60_000 });

function poolOf(env, config) {
  const folder = scratchFolder();
  const pids = join(folder.path, "pids");
  const states = [];
  const survey = { canCopy: false, outside: null, digest: "" };
  const pool = new ServerPool({
    name: "s",
    config: { ...fixtureServer({ PIDS: pids, ...env }), cwd: "", legacy: false, ...config },
    values: {},
    platform: { ...platformIn(ROOT), survey: async () => survey },
    survey,
    validator: services.validator,
    timeoutSeconds: 600,
    onLife: ({ state }) => states.at(-1) !== state && states.push(state),
  });
  onTestFinished(() => pool.close().then(folder.remove));
  async function call(tool, watcher) {
    const world = new World(async () => pool, [{ runner: { kind: "mcp", server: "s" } }]);
    await world.enter([], never);
    return world.call({ server: "s", tool, args: {} }, { signal: never, ...watcher }).finally(() => world.end());
  }
  const launched = () => (existsSync(pids) ? readFileSync(pids, "utf8").trim().split("\n").length / 2 : 0);
  return { pool, states, call, launched, left: () => survivors(pids) };
}

test("a server is started, and stopped with its children", async () => {
  const { pool, states, left } = poolOf();
  await pool.list();
  expect(left()).toHaveLength(2);
  await pool.close();
  expect([states, left()]).toEqual([["starting", "started", "stopped"], []]);
});

test("Stop in a call that hangs ends the process, and the next call gets a new one", async () => {
  const { states, call, left } = poolOf();
  const stop = new AbortController();
  await expect(
    call("hang", { signal: stop.signal, onFrame: () => setTimeout(() => stop.abort(), 100) }),
  ).rejects.toThrow();
  await until(() => expect(left()).toEqual([]));
  expect((await call("count")).text).toBe("1");
  expect(states).toEqual(["starting", "started", "stopped", "starting", "started"]);
});

test.each(["the run", "the server"])(
  "a start that hangs shows its progress, and ends when %s is stopped",
  async (what) => {
    const { pool, states, left, launched } = poolOf({ FAULT: "stuck" });
    const stop = new AbortController();
    const listing = pool.list(stop.signal).catch(() => "given up");
    await until(() => expect(pool.life).toEqual({ state: "starting", said: "Installing 3 packages" }));
    if (what === "the run") stop.abort();
    else await pool.close();
    expect(await listing).toBe("given up");
    await until(() => expect(left()).toEqual([]));
    expect([states, launched()]).toEqual([["starting", "stopped"], 1]);
  },
);

test("a server that exits while idle has failed, and the next run starts another", async () => {
  const { pool, states, call } = poolOf();
  process.kill(Number((await call("pid")).text), "SIGKILL");
  await until(() => expect(pool.life).toMatchObject({ state: "failed", problem: { code: "server-exited" } }));
  await pool.list();
  expect(states).toEqual(["starting", "started", "failed", "starting", "started"]);
});

test("a server that dies in a call has failed", async () => {
  const { states, call } = poolOf();
  expect(await problemOf(call("die"))).toMatchObject({ code: "server-exited" });
  expect(states).toEqual(["starting", "started", "failed"]);
});

test("a command that cannot start has failed", async () => {
  const { pool, states } = poolOf({}, { command: "not-a-command" });
  const problem = await problemOf(pool.list());
  expect([states, pool.life.problem]).toEqual([["starting", "failed"], problem]);
});
