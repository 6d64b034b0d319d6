// The ways in which the page spends less of the model's time.
import { openTab } from "../support/session.js";
import { expect, test } from "vitest";
import { BANK, clerk } from "../support/bank.js";
import { lastMessage, says, systemOf } from "../support/mock-engine.js";
import { prefer } from "../../src/app/state/preferences";

const labOf = (variants) => ({
  "lab.lab.yaml": { version: 1, cases: "c.json", variants },
  "a.txt": "Be right.\nBe brief.\n",
  "b.txt": "Be wrong.\n",
  "c.json": Array.from({ length: 30 }, (_, n) => ({ id: `c${n}`, input: `${n}`, fields: { ok: true } })),
});
const [A, B] = ["a", "b"].map((name) => ({ name, prompt: `${name}.txt` }));
const obey = (body) => says({ ok: systemOf(body).includes("right"), why: "There is much more to say." });
const asked = ({ engine }) => engine.requests.splice(0).map(({ body }) => Number(lastMessage(body)));

test("a bench stops when it is sure, and the next one runs the rest", async () => {
  const tab = await openTab(labOf([A, B]), { reply: obey });
  await tab.session.startBench();
  expect([asked(tab).length, tab.entries()[0].isPartial]).toEqual([19, true]);
  await tab.reload();
  await tab.session.startBench();
  expect([asked(tab).length, (await tab.standings()).b.casesNotRun]).toEqual([41, 0]);
});

test.each([false, true])("after an edit the cases that failed go first (stopping early: %s)", async (untilDecided) => {
  const failing = [7, 19, 28];
  const reply = (body) => says({ ok: !failing.includes(Number(lastMessage(body))) || systemOf(body) === "Mended." });
  const tab = await openTab(labOf([A, B]), { reply });
  prefer({ untilDecided });
  await tab.session.startBench();
  asked(tab);
  tab.type("b.txt", "Mended.");
  await tab.session.startBench();
  const order = asked(tab);
  expect([order.length, new Set(order.slice(0, 3))]).toEqual([30, new Set(failing)]);
  expect((await tab.standings()).b.earlier.summary.counts.wrong).toBe(3);
});

test("a variant that is added later borrows the stored replies", async () => {
  const tab = await openTab(labOf([A, { ...A, name: "repair", repairs: 1 }]), { reply: obey });
  await tab.session.startBench(false, ["a"]);
  await tab.reload();
  await tab.session.startBench();
  const { repair } = await tab.standings();
  const run = await tab.session.results.loadRun(repair.scored[0].runKey);
  expect([asked(tab).length, repair.summary.score, run.exchanges.length]).toEqual([30, 1, 1]);
  expect(run.events.find(({ type }) => type === "replied").reply.recorded.sharedBy).toBe("a");
});

test("an ablation cuts replies that have failed, and reuses them, but the bench never takes one for a whole run", async () => {
  // A wrong reply never ends by itself.
  const endless = (body) => ({
    ...obey(body),
    until: systemOf(body).includes("right") ? undefined : new Promise(() => undefined),
  });
  const tab = await openTab(labOf([A, B]), { reply: endless });
  const ablate = () => (tab.session.experiments.setState({ kind: "ablation" }), tab.session.experiments.start("a"));
  await ablate();
  expect([asked(tab).length, tab.session.job.getState().failure]).toEqual([90, null]);
  await tab.reload();
  await ablate();
  expect(asked(tab)).toEqual([]);

  tab.type("b.txt", "Be brief.\n");
  expect((await tab.standings()).b.results).toEqual([]);
  tab.engine.reply = obey;
  // The first bench stops when it is sure, and the second runs the rest.
  await tab.session.startBench();
  await tab.session.startBench();
  const { b } = await tab.standings();
  expect([asked(tab).length, b.results.length, b.results[0].reply]).toEqual([
    30,
    30,
    expect.stringContaining("more to say"),
  ]);
});

test("Improve adds the very variant that it scored, once", async () => {
  const tab = await openTab(BANK, { reply: clerk });
  await tab.session.experiments.start("a");
  const [{ heldOut, calls }] = tab.session.experiments.getState().tunings;
  expect([heldOut.after, calls]).toEqual([1, asked(tab).length]);
  // Its new schema changes how the cases are read, so the stored runs are scored again.
  await tab.session.results.rescore();
  expect((await tab.standings())["a-improved"].results.length).toBeGreaterThanOrEqual(heldOut.cases.length);
  await tab.session.experiments.start("a");
  expect([asked(tab), Object.keys(await tab.standings())]).toEqual([[], ["a", "a-improved"]]);
});
