import { expect, test } from "vitest";
import { openTab } from "../support/session.js";
import { CASES, PROMPT, sorter, SORTING } from "../support/sorting.js";
import { addVariant } from "../../src/core/edits/edit";
import { removeVariant } from "../../src/core/edits/references";
import { readAblation } from "../../src/core/improve/ablation";

async function benched(files = SORTING) {
  const tab = await openTab(files, { reply: sorter });
  await tab.session.startBench();
  return tab;
}
const passes = async (tab, name = "a") => (await tab.standings())[name].summary.counts.pass;

/** Does `act` while the engine has this request in hand. */
function during(tab, count, act) {
  const from = tab.engine.requests.length;
  tab.engine.reply = (body) => (tab.engine.requests.length === from + count && act(), sorter(body));
}

test("running all again on a failing engine keeps the good results, and says why", async () => {
  const tab = await benched();
  tab.engine.reply = () => ({ status: 400, body: "broken" });
  await tab.session.startBench(true);
  expect(tab.session.job.getState().failure.problem.code).toBe("http-error");
  await tab.reload();
  expect((await tab.standings()).a.summary.counts).toMatchObject({ pass: 18, error: 0 });
  expect(tab.entries()).toHaveLength(1);
});

test("a second run of all that is stopped early is recorded as partial, and no entry is renumbered", async () => {
  const tab = await benched();
  during(tab, 4, tab.session.job.stop);
  await tab.session.startBench(true);
  tab.session.notebook.remove(tab.entries()[0]);
  await tab.reload();
  expect(tab.entries()).toMatchObject([{ number: 2, isPartial: true, variants: [{ results: { length: 3 } }] }]);
  expect(await passes(tab)).toBe(18);
});

test("an expected answer that is edited during a bench is scored again, with no new call", async () => {
  const tab = await openTab(SORTING);
  during(tab, 20, () => tab.type("c.json", JSON.stringify(CASES.map((each) => ({ ...each, equals: "calm" })))));
  await tab.session.startBench();
  await expect
    .poll(async () => (await tab.standings()).a.summary.counts, { timeout: 10_000 })
    .toMatchObject({ pass: 18, wrong: 9 });
  expect((await tab.standings()).a.results[0]).toMatchObject({ case: "fire-0", outcome: "wrong" });
  expect(tab.engine.requests).toHaveLength(27);
});

test("another file under the same model's name makes results stale, and the first brings them back", async () => {
  const props = (file) => ({ "/props": { default_generation_settings: {}, model_path: `/models/${file}` } });
  const tab = await openTab(SORTING, { reply: sorter, routes: props("m-Q8_0.gguf") });
  await tab.session.startBench();
  tab.engine.routes = props("m-Q4_0.gguf");
  expect((await tab.bench()).report.variants).toMatchObject([{ stale: true }]);
  tab.engine.routes = props("m-Q8_0.gguf");
  expect((await tab.standings()).a.isStale).toBe(false);
});

test("a score follows a rename, and is not inherited by a new variant of a deleted one's name", async () => {
  const tab = await benched();
  const { lab } = tab.session;
  tab.type("p.txt", "Edited.");
  tab.session.renameVariant("a", "b");
  expect((await tab.standings()).b).toMatchObject({ isStale: true, results: { length: 27 } });
  lab.edit((files) => addVariant(files, "b", "other", true).lab);
  lab.edit((files) => removeVariant(files, "b"));
  lab.edit((files) => addVariant(files, "other", "b", true).lab);
  await tab.reload();
  expect((await tab.standings()).b.results).toEqual([]);
});

test("an export begins with the variant that was chosen as the baseline, also after a reload", async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  tab.session.lab.edit((files) => addVariant(files, "a", "b", true).lab);
  await tab.session.startBench();
  tab.session.results.setBaseline("b");
  await tab.reload();
  expect((await tab.bench()).report.variants.map(({ name }) => name)).toEqual(["b", "a"]);
});

test("an ablation is of the prompt and answers as they are, and outlives the next one", async () => {
  const tab = await openTab({ ...SORTING, "c.json": CASES.filter(({ id }) => /[01]$/.test(id)) }, { reply: sorter });
  const differences = () => {
    const { variants, cases } = tab.session.lab.view();
    const { variant, hash } = variants[0].read;
    const { effects } = readAblation(
      tab.session.results.getState().results,
      variant,
      { variantHash: hash },
      { cases: cases.cases, repeats: 1 },
    );
    return effects.map(({ difference }) => Math.round(difference * 100));
  };
  tab.session.experiments.setState({ kind: "ablation" });
  await tab.session.experiments.start("a");
  expect(differences()).toEqual([0, -33, 0, 0]);
  tab.type("p.txt", "Answer in one word.\n");
  expect(differences()).toEqual([]);
  await tab.session.experiments.start("a");
  tab.type("p.txt", PROMPT);
  await tab.reload();
  expect(differences()).toEqual([0, -33, 0, 0]);
  tab.type("c.json", tab.text("c.json").replaceAll("urgent", "calm"));
  await tab.session.results.rescore();
  expect(differences()).toEqual([0, 33, 0, 0]);
});

test("a new tuning leaves the last one", async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  for (const seed of [0, 1]) {
    tab.session.experiments.setState({ seed });
    await tab.session.experiments.start("a");
  }
  await tab.reload();
  expect(tab.session.experiments.getState().tunings).toMatchObject([
    { steps: { length: 2 } },
    { steps: { length: 2 } },
  ]);
});
