import { expect, test } from "vitest";
import { resultsIn } from "../../src/core/bench/results";
import { jsonLines } from "../support/command.js";
import { logOf } from "../support/loop.js";
import { openTab } from "../support/session.js";
import { until } from "../support/wait.js";

async function openWithLog() {
  const tab = await openTab({
    "lab.lab.yaml": "version: 1\ncases: c.jsonl\nlog: log.jsonl\nvariants: [{ name: a }]\n",
    "c.jsonl": jsonLines({ input: "In Oslo" }, { input: "In Bern" }),
    "log.jsonl": jsonLines(...(await logOf("In Oslo", "wrong-call-id")), ...(await logOf("In Rome"))),
  });
  const results = () =>
    [...tab.session.results.getState().results.values()].flatMap(resultsIn).map(({ result }) => result);
  return { tab, results };
}

test("a logged reply is a result to read, which follows the cases and asks no model", async () => {
  const { tab, results } = await openWithLog();
  expect(results()).toMatchObject([
    {
      outcome: "unchecked",
      reply: "It is sunny in Oslo.",
      calls: [{ tool: "weather" }],
      findings: [{ code: "wrong-call-id" }],
    },
  ]);
  tab.type(
    "c.jsonl",
    jsonLines({ input: "In Oslo", contains: "rain" }, { input: "In Rome", expect: { calls: ["weather"] } }),
  );
  await until(() => expect(results().map(({ outcome }) => outcome)).toEqual(["wrong", "pass"]));
  await tab.reload();
  expect([results().length, tab.engine.requests.length]).toEqual([2, 0]);
});

test("a log that cannot be read is named, and stops nothing else", async () => {
  const { tab } = await openWithLog();
  tab.type("log.jsonl", "{");
  await tab.reload();
  expect(tab.session.logged.getState()).toMatchObject({
    logged: null,
    problem: { at: { file: "log.jsonl", line: 1 } },
  });
  await tab.session.startBench();
  expect(tab.engine.requests).toHaveLength(2);
});
