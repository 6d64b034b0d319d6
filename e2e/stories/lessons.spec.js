// Today's lessons, with no engine.
import { LESSON_ORDER } from "../../src/app/state/shipped.ts";
import { violations } from "../support/axe.js";
import { Learner } from "../support/learner.js";
import { expect, test } from "../support/workbench.js";

test.use({ viewport: { width: 1366, height: 768 } });

test("the first screen is calm, and two presses show a loop, a difference and a verdict", async ({ app, page }) => {
  await app.open();
  await expect(app.engineButton).toHaveText("Recording · granite-4.0-350m-Q8_0");
  await expect(app.editor("System prompt of with-tool")).toBeVisible();
  const controls = page.locator(
    "button, a[href], input, select, textarea:not(.ime-text-area), summary, [role=textbox]",
  );
  expect(await controls.filter({ visible: true }).count()).toBeLessThanOrEqual(20);
  const promptLines = async () => (await app.editor("System prompt of with-tool").boundingBox()).height / 20;
  expect(await promptLines()).toBeLessThanOrEqual(6);
  await app.button("Run").last().click();
  await expect(app.runOf("with-tool")).toContainText(/Program runs calculate.*359904/s);
  await expect(app.summary("with-tool")).toContainText("pass");
  await expect(app.summary("alone")).toContainText("wrong");
  await app.bench();
  await expect(app.region("Scores")).toContainText("“with-tool” is better");
  await expect(app.button("Replies")).toBeVisible();

  await app.write("System prompt of with-tool", "One more rule.\n".repeat(60));
  await expect.poll(promptLines).toBeGreaterThanOrEqual(20);
  await expect(page.getByText("Calculates with two numbers.")).toBeInViewport({ ratio: 1 });
});

test("a guide keeps its place through a reload, and its figures follow the results", async ({ app, page }) => {
  await app.open();
  const learner = new Learner(app, "en");
  await learner.begin();
  await app.button("It makes up a number").click();
  await app.button("Step 3: Get a verdict").click();
  await app.bench();
  const before = await learner.guide.getByRole("status").innerText();
  expect(await app.score("with-tool").innerText()).toContain(/with-tool (\d+\/\d+)/.exec(before)[1]);
  expect(await violations(page)).toEqual([]);

  await app.button("Step 5: Exercise").click();
  await learner.guide.getByRole("link").click();
  await learner.reachGoal();
  await app.reload();
  await expect(app.button("Step 5: Exercise, done")).toHaveAttribute("aria-current", "step");
  await expect(app.button("Step 2: Watch the loop")).toBeVisible();
  await app.button("Step 3: Get a verdict, done").click();
  const [after] = /\d+\/\d+/.exec(await app.score("with-tool").innerText());
  await expect(learner.guide.getByRole("status")).toContainText(`with-tool ${after}`);
  expect(before).not.toContain(`with-tool ${after}`);
});

test("the first exercise can be done by hand, and only another edit asks for a live model", async ({ app, page }) => {
  await app.open();
  await page.getByRole("button", { name: /^calculate/ }).click();
  await app.button("Parameters").click();
  await expect(page.getByLabel("Choices of Parameter 1")).toHaveValue("add, subtract, multiply");
  await page.getByLabel("Choices of Parameter 1").fill("add, subtract, multiply,divide");
  await expect(page.getByText("No engine is connected, so a recording")).toBeVisible();
  await app.write("System prompt of with-tool", "Mine.");
  await expect(page.getByText("Your edit needs a live model.")).toBeVisible();
});

test.describe(() => {
  test.use({ isStageInstant: true });

  for (const [at, lesson] of LESSON_ORDER.entries())
    test(`lesson ${at + 1}, ${lesson}, can be followed to its end`, async ({ app, page }) => {
      await app.open();
      await page.getByRole("button", { name: /^Lab:/ }).click();
      await page.getByRole("region", { name: /^Lab:/ }).locator("[aria-pressed]").nth(at).click();
      await expect(page.getByText(`Lesson ${at + 1} of`)).toBeVisible();
      const learner = new Learner(app, "en");
      await learner.begin();
      await learner.follow(lesson);
      await expect(app.button("Next lesson")).toHaveCount(at + 1 < LESSON_ORDER.length ? 1 : 0);
    });
});
