import { released, RELEASED } from "../../tests/support/released.js";
import { expect, test } from "../support/workbench.js";

test.use({
  storageState: ({ served }, provide) =>
    provide({
      cookies: [],
      origins: [{ origin: new URL(served.url).origin, ...JSON.parse(released("browser.json")) }],
    }),
});

test("what release af8063c left in the browser opens whole, and its results are fresh", async ({
  app,
  page,
  engine,
}) => {
  engine.routes = { "/v1/models": { data: [{ id: "scripted", owned_by: "llamacpp", meta: { size: 1 } }] } };
  await app.open(engine.url);
  await expect(app.engineButton).toHaveText("llama-server · scripted");
  await expect(app.score("a")).toContainText("6/9");
  await app.button("Run bench").click();
  await expect(page.getByText("Every result is up to date")).toBeVisible();
  await app.tab("Run");
  await expect(app.runOf("a").getByRole("status")).toHaveText(/pass$/);
  await expect(app.runOf("a")).not.toContainText("since");
  await app.tab("Experiments");
  await expect(app.editor("System prompt of a").locator(".gutter-mark")).toContainText(["±0", "−33", "±0", "±0"]);
  await app.button("Tuner").click();
  await expect(app.button("Accept as a new variant")).toBeEnabled();
  await app.tab("Notebook");
  await expect(app.region("Run 1")).toContainText("a 67%");
  await app.labMenu("Calculator");
  await app.tab("Bench");
  await app.cells("1234").first().click();
  await expect(app.runOf("brief")).toContainText("Program runs add");
  await page.keyboard.press("Escape");
  await expect(page.getByText("stale")).toHaveCount(0);
  await app.button("Run bench").click();
  await expect(page.getByText("Every result is up to date")).toBeVisible();
  expect(engine.requests).toEqual([]);
});

test("its lessons keep their results, and need a live model, while today's open beside them", async ({ app, page }) => {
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
