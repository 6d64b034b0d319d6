import { expect, test } from "vitest";
import { openTab } from "../support/session.js";
import { sorter, SORTING } from "../support/sorting.js";
import { freshEngines } from "../../src/app/state/engines";
import { notices, notifyProblem } from "../../src/app/state/notices";
import { currentWords } from "../../src/app/state/words";

const askAgain = () => freshEngines([{}]);

test.each([
  ["is down", { before: (request) => request.socket.destroy() }],
  ["is loading", { loading: true }],
  ["wants a key", { key: "secret" }],
])("Run and Bench say that the engine %s for just as long as that is so", async (_, fault) => {
  const tab = await openTab(SORTING, { reply: sorter, ...fault });
  const { runs, job, startBench } = tab.session;
  const shown = () => [runs.getState().blocked.get("a"), job.getState().failure?.problem].filter(Boolean);
  await runs.start();
  await startBench();
  await askAgain();
  expect(shown()).toHaveLength(2);
  Object.assign(tab.engine, { before: undefined, loading: false, key: undefined });
  await askAgain();
  expect(shown()).toEqual([]);
});

test("a fault that stays on the page is told as past while that engine answers, and its notice goes", async () => {
  const { session, engine } = await openTab(SORTING, { before: (request) => request.socket.destroy() });
  await session.runs.start();
  const fault = session.runs.getState().blocked.get("a");
  const said = (problem) => currentWords().problem(problem);
  notifyProblem(fault);
  expect(said(fault)).toMatch(/^Nothing is running/);
  engine.before = undefined;
  await askAgain();
  expect([said(fault), notices.getState()]).toEqual([expect.stringContaining("It has answered since"), null]);
  expect(said({ ...fault, address: "http://elsewhere.invalid" })).toMatch(/^Nothing is running/);
  await engine.close();
  await askAgain();
  expect(said(fault)).toMatch(/^Nothing is running/);
});
