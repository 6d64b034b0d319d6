import { openTab } from "../support/session.js";
import { expect, test, vi } from "vitest";
import { toMarkdown } from "../../src/messages/documents/report";
import { words } from "../../src/messages/english";
import { jsonLines } from "../support/command.js";
import { obedient } from "../support/mcp.js";

const files = (checks, more) => ({
  "lab.lab.yaml": { version: 1, cases: "c.jsonl", variants: [{ name: "a", tools: "t.json" }] },
  "t.json": [
    {
      name: "checkout",
      parameters: { type: "object", properties: { days: { default: 14 } } },
      result: "lent",
      ...more,
    },
  ],
  "c.jsonl": jsonLines({ id: "one", input: "checkout", expect: checks }),
});
const resultOf = async (tab) => (await tab.standings()).a.results[0];

test("a slip in a tool's name passes neither in Run nor on a stored run, and stops the bench", async () => {
  const tab = await openTab(files({ calls: ["checkout"] }), { reply: obedient });
  await tab.session.startBench(false);
  tab.type("c.jsonl", files({ never: ["check_out"] })["c.jsonl"]);
  await tab.session.results.rescore();
  expect((await resultOf(tab)).error).toMatchObject({ code: "no-such-tool", near: ["checkout"] });
  tab.session.runs.pick(tab.session.lab.view().cases.cases[0]);
  await tab.session.runs.start();
  expect(tab.stageRuns()[0].score.error.code).toBe("no-such-tool");
  await tab.session.startBench(true);
  expect(tab.session.job.getState().failure.problem.code).toBe("no-such-tool");
});

test("a stored run is scored again by the defaults that its tool had", async () => {
  const tab = await openTab(files({ calls: ["checkout"] }), { reply: obedient });
  await tab.session.startBench(false);
  tab.type("t.json", tab.text("t.json").replace("14", "7"));
  tab.type("c.jsonl", files({ calls: [{ tool: "checkout", args: { days: 14 } }] })["c.jsonl"]);
  await tab.session.results.rescore();
  expect((await resultOf(tab)).checks).toMatchObject([{ pass: true, actual: [{ args: { days: 14 } }] }]);
});

test("a case whose call was refused is run again once calls are approved", async () => {
  const tab = await openTab(files({ calls: ["checkout"] }, { confirm: true }), { reply: obedient });
  async function bench(isApproved) {
    const benching = tab.session.startBench(false);
    (await vi.waitUntil(() => tab.session.host.getState().question)).answer(isApproved);
    await benching;
    return resultOf(tab);
  }
  expect((await bench(false)).error.code).toBe("call-refused");
  expect((await bench(true)).outcome).toBe("pass");
});

test("the Markdown report names the failed calls", async () => {
  const failing = { "t.js": 'export default () => { throw "key expired"; }' };
  const tab = await openTab(
    { ...files({ calls: ["checkout"] }, { result: undefined, run: "t.js" }), ...failing },
    { reply: obedient },
  );
  await tab.session.startBench(false);
  const entry = { ...tab.session.lab.now(), time: 0, note: "" };
  expect(toMarkdown(entry, (await tab.bench()).report, words)).toContain("1 failed call to checkout: “key expired”");
});
