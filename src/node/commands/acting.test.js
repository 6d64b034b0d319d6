// Benches of a server whose tools write.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { etabli } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { BOOKS, DESK, deskFolder, deskLab, folderWith, IS_LENT, LEND } from "../../../tests/support/desk.js";
import { fixtureServer, obedient } from "../../../tests/support/mcp.js";

vi.setConfig({ testTimeout: 60_000 });

async function benchOf(files, reply = obedient) {
  const [lab, out, engine] = [folderWith(files), folderWith(), await engineForTest({ reply })];
  async function bench(...flags) {
    const json = join(out.path, "report.json");
    const from = flags.includes("--replay") ? [] : ["--engine", engine.url];
    const ended = await etabli(["bench", lab.path, "--trust", ...from, "--json", json, ...flags]);
    const { variants } = JSON.parse(readFileSync(json, "utf8"));
    const results = variants.flatMap((variant) => variant.results);
    return { ...ended, variants, results, outcomes: results.map(({ outcome }) => outcome) };
  }
  return { lab, out, engine, bench };
}

const outside = (desk, more) => ({ command: "node", args: [join(desk.path, "server.mjs")], ...more });

describe("a server in the lab", () => {
  test("starts each run in the same world, live or replayed, and keeps its data", async () => {
    const { lab, out, bench } = await benchOf(deskLab());
    const recording = join(out.path, "recording.json");
    const live = await bench("--repeats", "2", "--concurrency", "2", "--record", recording);
    expect(live.outcomes).toEqual(["pass", "pass", "pass", "pass"]);
    expect(live.stderr).not.toContain("will last");
    expect((await bench("--replay", recording)).outcomes).toEqual(["pass", "pass"]);
    expect(lab.read("books.json")).toBe(BOOKS);
  });

  test("is looked at after each turn, unseen by the model", async () => {
    const isBack = [{ tool: "get_book", args: { title: "Dune" }, excludes: "Nora" }];
    const conversation = (then) => ({
      input: LEND,
      expect: { afterwards: IS_LENT },
      turns: [{ input: then, expect: { afterwards: isBack } }],
    });
    const { engine, bench } = await benchOf(
      deskLab(undefined, ['checkin {"title":"Dune"}', 'checkin {"title":"Emma"}'].map(conversation)),
    );
    const { results } = await bench("--variant", "a");
    expect(results.map(({ checks }) => checks.map(({ key, pass }) => [key, pass]))).toEqual(
      [true, false].map((pass) => [
        ["afterwards", true],
        ["turn2.afterwards", pass],
      ]),
    );
    const called = engine.requests.at(-1).body.messages.flatMap(({ tool_calls: calls = [] }) => calls);
    expect(called.map((call) => call.function.name)).toEqual(["checkout", "checkin"]);
  });

  test("shares its copy with the run's other servers", async () => {
    const viewer = { command: "node", args: ["server.mjs", "again"] };
    const afterwards = [{ ...IS_LENT[0], tool: "viewer_get_book" }];
    const cases = [`desk_${LEND}`, 'viewer_get_book {"title":"Dune"}'].map((input) => ({
      input,
      expect: { afterwards },
    }));
    const { lab, bench } = await benchOf(deskLab(undefined, cases, { viewer }));
    expect((await bench()).outcomes).toEqual(["pass", "wrong", "pass", "wrong"]);
    expect(lab.read("books.json")).toBe(BOOKS);
  });

  test("that starts only in the real folder runs there, and says so", async () => {
    const files = deskLab();
    const { lab, bench } = await benchOf(files);
    const inode = `import { statSync } from "node:fs"; if (statSync(".").ino !== ${statSync(lab.path).ino}) statSync("no" + "where");`;
    writeFileSync(join(lab.path, "server.mjs"), `${inode}\n${DESK}`);
    const { outcomes, stderr } = await bench("--variant", "a");
    expect([outcomes, /will last.*does not start in one/.test(stderr)]).toEqual([["pass"], true]);
  });

  test("that crashes is not tried in the real folder", async () => {
    const lab = folderWith({
      ...deskLab(),
      "server.mjs": '(await import("node:fs")).writeFileSync("books.json", "[]"); typo();',
    });
    expect([(await etabli(["lint", lab.path, "--trust"])).status, lab.read("books.json")]).toEqual([3, BOOKS]);
  });

  test("whose writing tool is stood in for is not blamed for what was not done", async () => {
    const variants = [{ name: "a" }, { name: "b", describe: "d.json" }];
    const files = deskLab();
    const manifest = { ...JSON.parse(files["lab.lab.yaml"]), variants };
    const { bench } = await benchOf({
      ...files,
      "lab.lab.yaml": manifest,
      "d.json": { checkout: { result: "Done." } },
    });
    expect((await bench()).results.map(({ outcome, error }) => error?.code ?? outcome)).toEqual(["pass", "stood-in"]);
  });

  test("is not scored from a cache once its data has changed", async () => {
    const { lab, out, bench } = await benchOf(deskLab());
    expect((await bench("--cache", out.path)).outcomes).toEqual(["pass", "pass"]);
    writeFileSync(join(lab.path, "books.json"), BOOKS.replace("null", '"Tom"'));
    expect((await bench("--cache", out.path)).outcomes).toEqual(["wrong", "wrong"]);
  });
});

describe("a server outside the lab", () => {
  test("is warned of, and its leak makes errors and no verdict", async () => {
    const { variants, results, stderr } = await (await benchOf(deskLab(outside(deskFolder())))).bench();
    expect(stderr).toMatch(/What the tools of "desk" change will last.*server\.mjs/);
    expect(results.map(({ error }) => error?.code)).toEqual(["state-leaked", "state-leaked"]);
    expect(variants[1].versusBaseline).toMatchObject({ broke: [], verdict: "undecided" });
  });

  test("gives no pass to a variant that finds its work done", async () => {
    const lazy = (body) => (body.messages[0].role === "system" ? { content: "No." } : obedient(body));
    const { bench } = await benchOf(
      deskLab(outside(deskFolder()), [{ input: LEND, expect: { afterwards: IS_LENT } }]),
      lazy,
    );
    expect((await bench()).results.map(({ error }) => error?.code)).toEqual(["state-leaked", "state-leaked"]);
  });

  test.each([
    [
      "a tool",
      () => [
        { tool: "update", args: { title: "Emma" } },
        { tool: "checkin", args: { title: "Dune" } },
      ],
      '"Tom"',
    ],
    [
      "a command",
      ({ path }) => [
        {
          command: "node",
          args: ["-e", "fs.writeFileSync(...process.argv.slice(1))", join(path, "books.json"), BOOKS],
        },
      ],
      '"Tom"',
    ],
  ])("is reset by %s before each run, one run at a time", async (_, reset, borrower) => {
    const desk = deskFolder();
    writeFileSync(join(desk.path, "books.json"), BOOKS.replace("null", borrower));
    const { bench } = await benchOf(deskLab(outside(desk, { reset: reset(desk) })));
    const { outcomes, stderr } = await bench("--repeats", "2", "--concurrency", "4");
    expect(outcomes).toEqual(["pass", "pass", "pass", "pass"]);
    expect(stderr).not.toContain("will last");
  });

  test.each([
    [{ tool: "checkin", args: { title: "Dune" } }, /`checkin`.*not on loan/],
    [{ command: "node", args: ["-e", "console.error('no seed'); process.exit(4)"] }, /\(4\) no seed/],
  ])("whose reset fails is not called by the model", async (step, message) => {
    const desk = deskFolder();
    const { results } = await (await benchOf(deskLab(outside(desk, { reset: [step] })))).bench("--variant", "a");
    expect(results[0].error).toEqual({ code: "reset-failed", message: expect.stringMatching(message) });
    expect(desk.read("books.json")).toBe(BOOKS);
  });

  test("is run again after an edit of its script", async () => {
    const desk = deskFolder();
    const cases = [{ input: 'get_book {"title":"Nana"}', expect: { contains: "no book" } }];
    const { out, bench } = await benchOf(deskLab(outside(desk), cases));
    expect((await bench("--cache", out.path)).outcomes).toEqual(["pass", "pass"]);
    writeFileSync(join(desk.path, "server.mjs"), DESK.replace("no book is", "nothing is"));
    expect((await bench("--cache", out.path)).outcomes).toEqual(["wrong", "wrong"]);
  });
});

test("a tool that is announced during a run is offered in that run alone, and replays", async () => {
  const cases = [1, 2].map((id) => ({ id: `${id}`, input: "grow", expect: { contains: "Got new" } }));
  const reply = ({ messages, tools }) =>
    messages.at(-1).content === "done" && tools.some((tool) => tool.function.name === "grown")
      ? { calls: [["grown", "{}"]] }
      : obedient({ messages });
  const { out, engine, bench } = await benchOf(deskLab(fixtureServer(), cases), reply);
  const recording = join(out.path, "recording.json");
  expect((await bench("--variant", "a", "--record", recording)).outcomes).toEqual(["pass", "pass"]);
  const offered = engine.requests.map(({ body }) => body.tools.some((tool) => tool.function.name === "grown"));
  expect(offered).toEqual([false, true, true, false, true, true]);
  expect((await bench("--variant", "a", "--replay", recording)).outcomes).toEqual(["pass", "pass"]);
});

test("`describe` applies to a tool that is announced", async () => {
  const files = deskLab(fixtureServer(), [{ input: "grow", expect: { contains: "Got Not run" } }]);
  const manifest = { ...JSON.parse(files["lab.lab.yaml"]), variants: [{ name: "a", describe: "d.json" }] };
  const reply = (body) => (body.messages.at(-1).content === "done" ? { calls: [["grown", "{}"]] } : obedient(body));
  const { bench } = await benchOf(
    { ...files, "lab.lab.yaml": manifest, "d.json": { grown: { result: "Not run" } } },
    reply,
  );
  expect((await bench()).outcomes).toEqual(["pass"]);
});
