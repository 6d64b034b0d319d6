import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { ALL, exerciseOn, obeying } from "../../tests/support/exercise.js";
import { RELEASED } from "../../tests/support/released.js";
import { expect, test } from "../support/workbench.js";

/** Starts each story with what a release left in the browser. */
function afterRelease(commit) {
  const stored = JSON.parse(readFileSync(`tests/fixtures/${commit}/browser.json`, "utf8"));
  test.use({
    storageState: ({ served }, provide) =>
      provide({ cookies: [], origins: [{ origin: new URL(served.url).origin, ...stored }] }),
  });
  // Any program may now have the port of the engine that made the sample.
  const { connections } = JSON.parse(stored.localStorage.find(({ name }) => name === "etabli.engines").value).state;
  test.beforeEach(({ page }) => page.route(`${connections.at(-1).address}/**`, (route) => route.abort()));
}

test.describe("after release af8063c", () => {
  afterRelease("af8063c");

  test("what it left in the browser opens whole, and its results are stale beside an engine", async ({
    app,
    page,
    engine,
  }) => {
    await app.open();
    await expect(app.score("a")).toContainText("6/9");
    await app.tab("Run");
    await expect(app.runOf("a").getByRole("status")).toHaveText(/pass$/);
    await expect(app.runOf("a")).not.toContainText("since");
    await app.tab("Experiments");
    await app.button("Ablation").click();
    await expect(app.editor("System prompt of a").locator(".gutter-mark")).toContainText(["±0", "−33", "±0", "±0"]);
    await app.button("Improve").click();
    await expect(app.button("Accept as a new variant")).toBeEnabled();
    await app.tab("Notebook");
    await expect(app.region("Run 1")).toContainText("a 67%");
    await app.labMenu("Calculator");
    await app.tab("Bench");
    await app.cells("1234").first().click();
    await expect(app.runOf("brief")).toContainText("Program runs add");
    await page.keyboard.press("Escape");
    await expect(page.getByText("stale")).toHaveCount(0);

    // That release did not store where a run was made, so even a model of the same name may be another.
    const [score] = /\d+\/\d+/.exec(await app.score("brief").innerText());
    engine.routes = { "/v1/models": { data: [{ id: "scripted", owned_by: "llamacpp", meta: { size: 1 } }] } };
    await app.connect(engine.url);
    await expect(app.engineButton).toHaveText("llama-server · scripted");
    await expect(app.score("brief")).toContainText("stale");
    await expect(app.score("brief")).toContainText(score);
    expect(engine.requests).toEqual([]);
  });

  test("its lessons keep their results, and need a live model, while today's open beside them", async ({
    app,
    page,
  }) => {
    const recordings = [];
    page.on("request", (request) => recordings.push(...(/recordings\/.*/.exec(request.url()) ?? [])));
    await page.addInitScript(() => localStorage.removeItem("etabli.engines"));
    await app.open(null, "Calculator");
    await expect(app.engineButton).toHaveText("No engine");
    await expect(app.lines("System prompt of brief")).toHaveText("You answer questions about sums and word counts.");
    await expect(app.score("brief")).toContainText(/\d\/\d/);
    const [score] = /\d+\/\d+/.exec(await app.score("brief").innerText());
    await app.run();
    await expect(app.runOf("brief")).toContainText("No engine");
    expect(recordings).toEqual([]);

    await app.labMenu("The tool loop");
    await app.bench();
    await expect(app.score("with-tool")).toContainText("23/28");
    expect(recordings).toEqual(["recordings/calculator.json"]);
    await app.labMenu("Calculator");
    await expect(app.engineButton).toHaveText("No engine");
    await expect(app.score("brief")).toContainText(score);
  });

  test("its recording replays, and says that it has no times", async ({ app, page }) => {
    await app.open(null, "Calculator");
    await app.engineButton.click();
    await page.getByLabel("Replay a recording").setInputFiles(`${RELEASED}/recording.json`);
    await expect(app.engineButton).toHaveText("Recording · scripted");
    await page.keyboard.press("Escape");
    await app.run();
    await expect(app.runOf("brief")).toContainText(
      /time not recorded.*scripted on recording of llama-server.*Program runs add/s,
    );
  });
});

test.describe("after release 97e811d", () => {
  afterRelease("97e811d");

  test("every result, mark, note, run and earlier state is still there", async ({ app, page }) => {
    await app.open();
    await expect(app.lines("System prompt of mine")).toHaveText("apple pear plum quince");
    await expect(app.score("mine")).toContainText("3/4");
    for (const fruit of ["apple", "pear", "plum"]) await expect(app.cells(fruit)).toContainText("pass");
    await expect(app.cells("quince")).toContainText("marked wrong");
    await app.cells("plum").click();
    await app.button("Raw").click();
    await expect(app.region("Response")).toContainText('"content":"yes"');
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await app.tab("Run");
    await expect(app.runOf("mine")).toContainText(/Your message\s*pear.*Model replies.*yes/s);

    await app.tab("Notebook");
    await expect(app.region("Run 2")).toContainText("mine 25% → 100%");
    await page.getByRole("button", { name: /^Run 1/ }).click();
    await expect(page.getByLabel("Your note")).toHaveValue("Only the apple.");
    await app.button("Undo history").click();
    await page
      .getByRole("button", { name: /System prompt of/ })
      .first()
      .click();
    await expect(app.lines("System prompt of mine")).toHaveText("apple");
    await app.tab("Bench");
    await app.cells("pear").click();
    await expect(app.runOf("mine")).toContainText(/Model replies.*no/s);
  });

  test("its hand-in is graded", async ({ app, engine }) => {
    engine.reply = obeying;
    await app.open(engine.url, exerciseOn([...ALL, "fig"]));
    await app.drop(resolve("tests/fixtures/97e811d/hand-in.zip"));
    await app.button("Grade").click();
    await expect(app.region("Class").getByRole("row", { name: "Ana" })).toHaveText(/Ana75%80%.*goal met/);
  });
});
