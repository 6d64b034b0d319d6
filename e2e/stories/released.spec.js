import { released } from "../../tests/support/released.js";
import { expect, test } from "../support/workbench.js";

test.use({
  hasTodaysLessons: true,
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
