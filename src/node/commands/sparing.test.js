// The ways in which the command spends less of the model's time.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { lastMessage, says, systemOf } from "../../../tests/support/mock-engine.js";

const cases = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `${n}`, fields: { ok: true } }));
const FILES = { "s.json": { type: "object" }, "good.txt": "good", "bad.txt": "bad", "also.txt": "also bad" };
const byPrompt = (body) => says({ ok: systemOf(body) === "good" });
const slots = (count, context = 4096) => ({
  "/props": { total_slots: count, default_generation_settings: { n_ctx: context } },
});

async function labOn(variants, options, rows = cases(40)) {
  const manifest = { version: 1, cases: "c.json", defaults: { schema: "s.json", prompt: "good.txt" }, variants };
  const folder = scratchFolder({ ...FILES, "x.lab.yaml": manifest, "c.json": rows });
  onTestFinished(folder.remove);
  const engine = await engineForTest({ reply: byPrompt, ...options });
  async function bench(...flags) {
    engine.requests = [];
    const json = join(folder.path, "report.json");
    const ended = await etabli(["bench", folder.path, "--engine", engine.url, "--json", json, ...flags]);
    return {
      ...ended,
      ...JSON.parse(readFileSync(json, "utf8")),
      prompts: engine.requests.map(({ body }) => systemOf(body)),
    };
  }
  return { bench, engine, file: (name) => join(folder.path, name) };
}

const [BAD, GOOD, ALSO] = ["bad", "good", "also"].map((name) => ({ name, prompt: `${name}.txt` }));

test("a variant stops at its verdict, in blocks, and the baseline with the last of them", async () => {
  const { bench } = await labOn([BAD, GOOD]);
  const { status, stdout, variants, prompts } = await bench("--until-decided");
  expect([status, prompts]).toEqual([0, [...Array(10).fill("bad"), ...Array(9).fill("good")]]);
  expect(variants[1]).toMatchObject({ casesNotRun: 31, versusBaseline: { verdict: "better", stoppedEarly: true } });
  expect(variants[1].results.map(({ input }) => Number(input)).at(-1)).toBeGreaterThan(10);
  expect(stdout).toMatch(
    /bad: stopped early, with 30 cases[^]*good: better than bad.*stopped early, with 31 cases not run/,
  );
});

test("a variant with no verdict runs every case, and the others need more evidence", async () => {
  const reply = (body) =>
    systemOf(body) === "also bad" && /^[123]$/.test(lastMessage(body)) ? says({ ok: true }) : byPrompt(body);
  const { stdout, variants } = await (await labOn([BAD, GOOD, ALSO], { reply })).bench("--until-decided");
  expect(variants.map(({ results }) => results.length)).toEqual([40, 11, 40]);
  expect(variants[2].versusBaseline).toMatchObject({ verdict: "undecided", stoppedEarly: false, moreCases: 100 });
  expect(stdout).toContain("a difference of this size needs about 100 more cases");
});

/** Keeps each request a moment, and fails all those that are more than `room` at once. */
function crowd(room = Infinity) {
  const seen = { now: 0, most: 0 };
  async function reply(body) {
    seen.most = Math.max(seen.most, ++seen.now);
    await sleep(40);
    const isOver = seen.now-- > room;
    return isOver ? { raw: 'data: {"error":{"message":"Context size has been exceeded."}}\n\n' } : byPrompt(body);
  }
  return { seen, reply };
}

test.each([
  ["--min-score", "0"],
  ["--record", "r.json"],
])("%s runs every case, one at a time", async (flag, value) => {
  const { seen, reply } = crowd();
  const { bench, file } = await labOn([BAD, GOOD], { reply, routes: slots(4) }, cases(12));
  const { variants, stderr } = await bench(
    "--until-decided",
    "--concurrency",
    "auto",
    flag,
    value === "0" ? value : file(value),
  );
  expect([seen.most, variants[1].casesNotRun, variants[1].versusBaseline.stoppedEarly]).toEqual([1, 0, false]);
  expect(stderr).toMatch(/needs every case[^]*one at a time/);
});

test.each([
  [slots(4), 4],
  [slots(4, 600), 2],
  [{}, 1],
])("auto goes by the slots and the context: %j", async (routes, most) => {
  const { seen, reply } = crowd();
  const { variants } = await (await labOn([GOOD], { reply, routes }, cases(12))).bench("--concurrency", "auto");
  expect([seen.most, variants[0].score]).toEqual([most, 1]);
});

test("requests that overflow a shared context are sent again, fewer at a time, and one that is alone fails", async () => {
  const { status, stderr, variants } = await (await labOn([GOOD], crowd(1), cases(12))).bench("--concurrency", "4");
  expect([status, variants[0].counts.pass]).toEqual([0, 12]);
  expect(stderr).toMatch(/2 at a time[^]*1 at a time/);
  const hopeless = await (await labOn([GOOD], crowd(0), cases(2))).bench("--concurrency", "2");
  expect([hopeless.status, hopeless.variants[0].counts.error]).toEqual([3, 2]);
});

test("variants share the requests that are the same, and repeats share none", async () => {
  const reply = (body) => says(lastMessage(body) === "0" ? "no" : { ok: true });
  const { bench, file } = await labOn([{ name: "plain" }, { name: "repair", repairs: 1 }], { reply }, cases(5));
  const { prompts, variants } = await bench("--concurrency", "8", "--repeats", "2", "--record", file("r.json"));
  expect([prompts.length, ...variants.map(({ counts }) => counts.pass)]).toEqual([2 * (5 + 1), 8, 10]);
  const replayed = await bench("--repeats", "2", "--replay", file("r.json"));
  expect(replayed.variants.map(({ counts }) => counts.pass)).toEqual([8, 10]);
});

test("a cache keeps what finished, scores it again, and reruns only errors, edits and damage", async () => {
  const { bench, engine, file } = await labOn([BAD, GOOD], {}, cases(4));
  const cached = () => bench("--cache", file("cache"));
  engine.reply = (body) => ({ ...byPrompt(body), cut: lastMessage(body) === "3" });
  expect((await cached()).status).toBe(3);
  engine.reply = byPrompt;
  expect((await cached()).prompts).toEqual(["bad", "good"]);

  writeFileSync(file("c.json"), JSON.stringify(cases(4).map((each) => ({ ...each, fields: { ok: false } }))));
  const rescored = await cached();
  expect([rescored.prompts, rescored.variants.map(({ score }) => score)]).toEqual([[], [1, 0]]);
  expect(rescored.stderr).toContain("8 run(s) were reused");

  const run = readdirSync(file("cache"), { recursive: true }).find((name) => name.endsWith(".json"));
  writeFileSync(join(file("cache"), run), '{"version": 1, "ev');
  const mended = await cached();
  expect([mended.status, mended.prompts.length, mended.stderr]).toEqual([0, 1, expect.stringContaining("is damaged")]);

  writeFileSync(file("bad.txt"), "worse");
  expect((await cached()).prompts).toEqual(Array(4).fill("worse"));
});

test("a variant that only copies its examples is not found better", async () => {
  const shown = cases(12).flatMap(({ input }) => [
    { role: "user", content: input },
    { role: "assistant", content: '{"ok":true}' },
  ]);
  const reply = (body) => says({ ok: body.messages.slice(0, -1).some(({ content }) => content === lastMessage(body)) });
  const { bench, file } = await labOn([BAD, { name: "copier", examples: "e.json" }], { reply }, cases(14));
  writeFileSync(file("e.json"), JSON.stringify(shown));
  const { variants, stdout } = await bench("--until-decided");
  expect(variants[1]).toMatchObject({ casesNotRun: 0, versusBaseline: { verdict: "undecided", fixed: [] } });
  expect(stdout).toContain("12 case(s) are among its examples");
});
