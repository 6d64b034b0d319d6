// Runs on the stage, and calls by hand, on a server whose tools write.
import { openTab } from "../support/session.js";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { checksFor, changesBetween } from "../../src/core/explain/changes";
import { callTool } from "../../src/core/mcp/pool";
import { messagesOf } from "../../src/core/run/conversation";
import { continued } from "../../src/core/run/fork";
import { platformIn } from "../../src/node/host/platform";
import { never } from "../support/core.js";
import { BOOKS, deskFolder, deskLab, folderWith, LEND } from "../support/desk.js";
import { obedient } from "../support/mcp.js";

let lab;
vi.setConfig({ testTimeout: 60_000 });
vi.mock("../../src/app/platform/command", () => ({ served: {}, reconnect: async () => undefined }));
vi.mock("../../src/app/platform/server-bridge", () => ({ platformFor: () => platformIn(lab.path) }));

async function deskTab(desk) {
  lab = folderWith(deskLab(desk));
  const tab = await openTab(deskLab(desk), { reply: obedient });
  const { trust, servers, runs } = tab.session;
  trust.decide("desk", tab.session.lab.view().manifest.servers.desk, true);
  await servers.startAll(["desk"], never);
  for (const tool of ["checkout", "checkin"]) trust.setAlways("desk", tool, true);
  await runs.start();
  async function say(from, text, continues = true) {
    await tab.session.runs.fork(from, continued(from.events.flatMap(messagesOf), text), continues);
    return tab.stageRuns().at(-1);
  }
  const byHand = async (tool, args) =>
    (await servers.poolOf("desk", { isByHand: true })).byHand((lease) =>
      callTool(lease, tool, args, { signal: never }),
    );
  return { tab, say, byHand, first: tab.stageRuns()[0] };
}

const CHECKIN = 'checkin {"title":"Dune"}';
const IS_BACK = /^Got \{"title":"Dune","borrower":null/;

test("a conversation keeps its server, and a fork or a reload repeats its calls in a fresh copy", async () => {
  const { tab, say, first } = await deskTab();
  expect(tab.stageRuns().map(({ score }) => score.outcome)).toEqual(["pass", "pass"]);
  const second = await say(first, CHECKIN);
  expect(second.score.reply).toMatch(IS_BACK);
  expect((await say(first, CHECKIN, false)).score.reply).toMatch(IS_BACK);
  const third = await say(second, LEND.replace("Nora", "Tom"));
  await tab.reload();
  expect((await say(third, 'get_book {"title":"Dune"}')).score.reply).toContain('"borrower":"Tom"');
  expect(lab.read("books.json")).toBe(BOOKS);
});

test("the stage has what a call gave before the run and after it, and a check is made of the difference", async () => {
  const { tab, first } = await deskTab();
  const looked = first.events.filter(({ type }) => type === "looked");
  expect(looked.map(({ when, seen }) => [when, JSON.parse(seen[0].result.text).borrower])).toEqual([
    ["before", null],
    ["after", "Nora"],
  ]);
  const { before, after } = await tab.session.runs.look(first, { tool: "lookup", args: { text: "" } }, never);
  const changed = changesBetween(before.result, after.result).filter(({ isChanged }) => isChanged);
  expect(checksFor(changed)).toEqual({ fields: { "[0].borrower": "Nora", "[0].days_left": 21 } });
});

test("a call by hand changes the real folder, which the next run starts from", async () => {
  const { tab, byHand } = await deskTab();
  expect((await byHand("checkout", { title: "Dune", member: "Tom" })).ok).toBe(true);
  expect(lab.read("books.json")).toContain("Tom");
  await tab.session.runs.start();
  expect(tab.stageRuns()[0].score.reply).toContain("already lent to Tom");
});

test("outside a copy, a fork repeats nothing, and the screen names a leak", async () => {
  const desk = deskFolder();
  const { tab, say, byHand, first } = await deskTab({ command: "node", args: [join(desk.path, "server.mjs")] });
  await byHand("checkin", { title: "Dune" });
  const fork = await say(first, 'get_book {"title":"Dune"}', false);
  expect([fork.score.reply, fork.score.warnings]).toEqual([
    expect.stringMatching(IS_BACK),
    [{ code: "not-repeated", server: "desk" }],
  ]);

  const benching = tab.session.startBench();
  const question = await vi.waitUntil(() => tab.session.host.getState().question, 20_000);
  expect(question.lasting).toMatchObject([{ server: "desk", reason: "script" }]);
  question.answer(true);
  await benching;
  const { standings, report } = await tab.bench();
  const codes = (side) => side.results.map(({ error }) => error?.code);
  expect([...standings, ...report.variants].flatMap(codes)).toEqual(Array(4).fill("state-leaked"));
});

test("a conversation is told when another has been through its server's reset", async () => {
  const desk = deskFolder();
  const [script, books] = ["server.mjs", "books.json"].map((name) => join(desk.path, name));
  const reset = [{ command: "node", args: ["-e", "fs.writeFileSync(...process.argv.slice(1))", books, BOOKS] }];
  const { tab, say } = await deskTab({ command: "node", args: [script], reset });
  const [earlier, later] = tab.stageRuns().toSorted((a, b) => a.events.at(-1).time - b.events.at(-1).time);
  expect((await say(later, CHECKIN)).score).toMatchObject({ reply: expect.stringMatching(IS_BACK), warnings: [] });
  expect((await say(earlier, CHECKIN)).score.warnings).toEqual([{ code: "not-repeated", server: "desk" }]);
});
