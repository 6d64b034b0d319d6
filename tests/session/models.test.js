// What answers in the page: the judge, and the models that a lab chooses.
import { openTab, secondTab } from "../support/session.js";
import { describe, expect, test } from "vitest";
import { lastMessage, says, systemOf } from "../support/mock-engine.js";
import { compareEntries, keyChange } from "../../src/core/report/notebook";
import { changeConnection, connecting } from "../../src/app/state/connections";
import { rememberApproval } from "../../src/app/state/model-approvals";

const manifest = (more) => JSON.stringify({ version: 1, cases: "c.json", variants: [{ name: "a" }], ...more });
const labOf = (more, checks) => ({
  "lab.lab.yaml": manifest(more),
  "c.json": [1, 2, 3].map((n) => ({ id: `c${n}`, input: `${n}`, ...checks })),
});
const isJudge = (body) => systemOf(body).startsWith("You check");
const reply = (body) =>
  says(isJudge(body) ? { reason: "So.", verdict: body.model === "kind" ? "yes" : "no" } : lastMessage(body));
const ENGINE = { api: "ollama", models: ["small", "kind", "harsh", "big:cloud"], reply };
const modelsAsked = ({ engine }) => engine.requests.splice(0).map(({ body }) => body.model);

describe("the judge", () => {
  const JUDGED = labOf({ judge: { model: "kind" } }, { expect: { rubric: "It is fine." } });

  test("makes scores stale when it changes, and only it is asked again", async () => {
    const tab = await openTab(JUDGED, ENGINE);
    await tab.session.startBench();
    modelsAsked(tab);
    tab.type("lab.lab.yaml", manifest({ judge: { model: "harsh" } }));
    expect((await tab.standings()).a).toMatchObject({ isStale: true, summary: { score: 1 } });
    await tab.session.startBench();
    expect((await tab.standings()).a).toMatchObject({ isStale: false, summary: { score: 0 } });
    expect(modelsAsked(tab)).toEqual(Array(3).fill("harsh"));
    expect([keyChange(...tab.entries()).hasNewJudge, compareEntries(...tab.entries()).get("a").broke]).toEqual([
      true,
      [],
    ]);
    tab.type("lab.lab.yaml", manifest({ judge: { model: "missing" } }));
    expect((await tab.standings()).a.isStale).toBe(true);
  });

  test("that fails in Run all again replaces no scored run, and the page says why", async () => {
    const tab = await openTab(JUDGED, ENGINE);
    await tab.session.startBench();
    tab.engine.reply = (body) => (isJudge(body) ? { status: 400, body: "No." } : reply(body));
    await tab.session.startBench(true);
    expect(tab.session.job.getState().failure.problem.code).toBe("judge-failed");
    await tab.reload();
    expect((await tab.standings()).a.summary.counts).toMatchObject({ pass: 3, error: 0 });
  });

  test("that gives no verdict in Run all again takes none of its earlier ones away", async () => {
    const tab = await openTab(JUDGED, ENGINE);
    await tab.session.startBench();
    tab.engine.reply = (body) => (isJudge(body) ? says("Hmm.") : reply(body));
    await tab.session.startBench(true);
    const stored = [...tab.session.results.getState().results.values()].flatMap(({ byCase }) =>
      [...byCase.values()].flat(),
    );
    expect(stored.map(({ result }) => result.outcome)).toEqual(Array(6).fill("pass"));
  });

  test("may never get its turn, and the runs are stored all the same", async () => {
    const tab = await openTab(JUDGED, ENGINE);
    tab.engine.reply = (body) => ({ ...reply(body), until: isJudge(body) ? new Promise(() => undefined) : undefined });
    void tab.session.startBench();
    await expect.poll(() => tab.engine.requests.length).toBe(4);
    await tab.session.results.flush();
    expect((await tab.standings()).a.summary.counts.error).toBe(0);
    expect((await (await secondTab(tab)).standings()).a.results.map(({ reply: text }) => text)).toEqual([
      "1",
      "2",
      "3",
    ]);
  });
});

describe("a lab that chooses its own model", () => {
  async function tabWith(more, key, checks = { equals: "1" }) {
    const tab = await openTab(labOf(more, checks), { ...ENGINE, key });
    changeConnection(connecting.getState().chosen, { key });
    tab.asked = [];
    tab.answering = (answer) =>
      tab.session.host.subscribe(({ question }) => {
        tab.asked.push(...(question?.models.map(({ target }) => target.model) ?? []));
        question?.answer(answer);
      });
    return tab;
  }
  const on = (model) => ({ variants: [{ name: "a", model }] });

  test.each([
    ["on an engine with a key", on("kind"), "sk-secret", undefined, "kind"],
    ["in the cloud", on("big:cloud"), "", undefined, "big:cloud"],
    ["for its judge", { judge: { model: "kind" } }, "sk-secret", { expect: { rubric: "Fine." } }, "kind"],
  ])("%s is asked nothing until the user allows it, once", async (_, more, key, checks, model) => {
    const tab = await tabWith(more, key, checks);
    const stopRefusing = tab.answering(false);
    await tab.session.startBench();
    await tab.session.runs.start();
    expect([tab.asked.splice(0), modelsAsked(tab)]).toEqual([[model, model], []]);
    expect(tab.session.job.getState().failure.problem).toMatchObject({ code: "model-unapproved", model });

    stopRefusing();
    tab.answering(true);
    await tab.session.startBench();
    await tab.reload();
    tab.answering(false);
    await tab.session.runs.start();
    expect([tab.asked.length, modelsAsked(tab)]).toEqual([1, expect.arrayContaining([model])]);
  });

  test("and is refused leaves Run to the other variants", async () => {
    const tab = await tabWith({ variants: [{ name: "a" }, { name: "b", model: "big:cloud" }] }, "");
    tab.answering(false);
    await tab.session.runs.start();
    expect([modelsAsked(tab), [...tab.session.runs.getState().blocked.keys()]]).toEqual([["small"], ["b"]]);
  });

  test("asks again for another model", async () => {
    const tab = await tabWith(on("kind"), "sk-secret");
    tab.answering(true);
    await tab.session.startBench();
    tab.type("lab.lab.yaml", manifest(on("harsh")));
    await tab.session.startBench();
    expect(tab.asked).toEqual(["kind", "harsh"]);
  });

  test.each([
    ["a local model with no key", "kind", "", false],
    ["the user's own choice", "small", "sk-secret", false],
    ["a lab that the user began", "kind", "sk-secret", true],
  ])("does not ask about %s", async (_, model, key, isOwn) => {
    const tab = await tabWith(on(model), key);
    if (isOwn) rememberApproval(tab.session.id, "any");
    tab.answering(false);
    await tab.session.startBench();
    expect([tab.asked, modelsAsked(tab)]).toEqual([[], Array(3).fill(model)]);
  });
});
