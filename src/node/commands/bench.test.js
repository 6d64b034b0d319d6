import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { etabli, scratchFolder, servePage, start } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { fixtureServer, labWith, obedient } from "../../../tests/support/mcp.js";
import { CASES, sorter, SORTING } from "../../../tests/support/sorting.js";
import { writeWhole } from "../host/output";

function folderWith(files) {
  const folder = scratchFolder({ ...SORTING, ...files });
  onTestFinished(folder.remove);
  return { path: folder.path, report: join(folder.path, "report.json") };
}

async function stoppedBy(signal) {
  const { path, report } = folderWith({ "report.json": "earlier" });
  const engine = await engineForTest({
    reply: (body) => ({ ...sorter(body), until: engine.requests.length > 5 && new Promise(() => {}) }),
  });
  const child = start(["bench", path, "--engine", engine.url, "--json", report]);
  await vi.waitUntil(() => engine.requests.length === 6, 20_000);
  child.kill(signal);
  const [status] = await once(child, "exit");
  return { status, written: readFileSync(report, "utf8") };
}

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s ends a bench with a report of what had finished", async (signal) => {
  const { status, written } = await stoppedBy(signal);
  expect([status, JSON.parse(written).variants[0]]).toMatchObject([130, { casesNotRun: 22, results: { length: 5 } }]);
});

test("a bench that is killed leaves the earlier report", async () => {
  expect((await stoppedBy("SIGKILL")).written).toBe("earlier");
});

test("the earlier report stays whole while the next is written, and if that fails", () => {
  const { path, report } = folderWith({ "report.json": "earlier" });
  const before = readdirSync(path);
  function* pieces() {
    yield "half";
    throw new Error(readFileSync(report, "utf8"));
  }
  expect(() => writeWhole(report, pieces())).toThrow(/^earlier$/);
  expect([readFileSync(report, "utf8"), readdirSync(path)]).toEqual(["earlier", before]);
});

test("sixteen runs at once print no warning, and a baseline of other cases is refused in a short message", async () => {
  const engine = await engineForTest({ reply: (body) => ({ ...sorter(body), gapMs: 50 }) });
  const { path, report } = folderWith();
  const { stderr } = await etabli(["bench", path, "--engine", engine.url, "--json", report, "--concurrency", "16"]);
  expect(stderr).not.toMatch(/warning/i);
  const other = folderWith({ "c.json": [{ ...CASES[0], id: "new" }] });
  const refused = await etabli(["bench", other.path, "--engine", engine.url, "--baseline", report]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("7 more") });
  expect(refused.stderr).not.toContain("lunch-8");
});

test("what a killed save left in the lab is removed when it is next opened", async () => {
  const gone = start(["--version"]);
  await once(gone, "exit");
  const { path } = folderWith({ [`.p.txt.etabli-${gone.pid}`]: "half" });
  onTestFinished((await servePage(path)).close);
  expect(readdirSync(path).toSorted()).toEqual(Object.keys(SORTING).toSorted());
});

test("failed calls are named as the cause, and a variant may forbid a tool of another's server", async () => {
  const engine = await engineForTest({ reply: obedient });
  const servers = { desk: fixtureServer({ ONLY: "refuse" }), shop: fixtureServer({ ONLY: "pid" }) };
  const cases = [1, 2, 3].map((n) => ({ input: `refuse {} `.padEnd(10 + n), contains: "lent", never: "pid" }));
  const variants = Object.keys(servers).map((name) => ({ name, servers: [name] }));
  const folder = scratchFolder(labWith(servers, cases, variants));
  onTestFinished(folder.remove);
  const json = join(folder.path, "report.json");
  const { stdout } = await etabli([
    "bench",
    folder.path,
    "--engine",
    engine.url,
    "--variant",
    "desk",
    "--trust",
    "--json",
    json,
  ]);
  expect(stdout).toMatch(/`refuse` fails with “no such thing”[^]*desk: 3 failed calls to refuse: “no such thing”/);
  expect(JSON.parse(readFileSync(json, "utf8")).variants[0].failedCalls).toEqual([
    { tool: "refuse", count: 3, reason: "no such thing" },
  ]);
}, 60_000);

test("a sheet that would replace another output or the cases is refused before any run", async () => {
  const engine = await engineForTest({ reply: sorter });
  const { path, report } = folderWith();
  for (const [cause, ...flags] of [
    ["Two outputs would go to standard output", "--json", "-", "--csv", "-"],
    ["Two outputs would go to", "--json", report, "--csv", `${path}/./report.json`],
    ["holds the lab's cases", "--csv", join(path, "c.json")],
    ["cannot be written", "--csv", path],
  ]) {
    const refused = await etabli(["bench", path, "--engine", engine.url, ...flags]);
    expect(refused).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(engine.requests).toEqual([]);
});
