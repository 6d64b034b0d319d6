import { writeFileSync } from "node:fs";
import { labsFromZip } from "../../src/core/exchange/zip.ts";
import { ALL, exerciseOn, obeying, SEEN } from "../../tests/support/exercise.js";
import { violations } from "../support/axe.js";
import { expect, test } from "../support/workbench.js";

const byName = (a, b) => a.localeCompare(b);

test("learners hand in, and the instructor regrades them on cases that they never saw", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = obeying;
  const inbox = folder({ "torn.zip": "PK" });
  await app.open(engine.url);
  await app.drop(folder(exerciseOn(SEEN)).path);
  const goal = app.region("Goal");
  await expect(goal).toContainText("Reach 75%, with 30 tokens of prompt at most. You may edit the prompt.");
  await app.bench();
  await expect(goal).toContainText("not yet");

  async function handIn(name, prompt) {
    await app.write("System prompt of mine", prompt);
    await expect(goal).toContainText("needs a whole bench");
    await app.bench();
    await expect(goal).toContainText("goal met");
    await app.button("Hand in").click();
    await page.getByLabel("Your name").fill(name);
    writeFileSync(inbox.at(`${name}.zip`), await app.download(() => app.button("Save the file").click()));
    return inbox.at(`${name}.zip`);
  }
  const files = [await handIn("Ana", "apple pear"), await handIn("Ben", "apple pear plum"), inbox.at("torn.zip")];

  await app.drop(folder(exerciseOn(ALL)).path);
  await expect(page.getByRole("button", { name: /^Lab:/ })).toHaveText("Fruit 2");
  engine.requests = [];
  await app.drop(...files);
  const row = (name) => app.region("Class").getByRole("row", { name });
  await expect(row("torn.zip")).toContainText("zip");
  expect(engine.requests).toEqual([]);
  await app.button("Grade").click();
  await expect(row("Ana")).toHaveText(/Ana100%50%.*not met/);
  await expect(row("Ben")).toHaveText(/Ben100%75%.*goal met/);
  await expect(app.region("Cases that most of the class fails").getByRole("listitem")).toHaveText(["2 of 2quince"]);
  expect(String(await app.download(() => app.button("Download the grades as CSV").click()))).toContain(
    "Ana,Ana.zip,1,0.5,",
  );

  for (const name of ["Ana", "Ben"]) await page.getByRole("checkbox", { name }).check();
  expect(await violations(page, (axe) => axe.include(".class-view"))).toEqual([]);
  await app.button("Side by side", app.region("Results")).click();
  await expect(app.region("Ben")).toContainText(/apple pear plum.*Notebook.*mine 0%/);
  await page.keyboard.press("Escape");

  await app.button("On the stage").click();
  await app.run("plum");
  await app.button("Next →").click();
  await expect(page.getByRole("listitem", { name: /^Run of (Ana|Ben)/ })).toHaveCount(2);
  await app.button("Leave").click();
  await app.labMenu("Share");
  const [shared] = await labsFromZip(new Blob([await app.download(() => app.button("Download a zip").click())]));
  expect([...shared.files.keys()].toSorted(byName)).toEqual(Object.keys(exerciseOn(ALL)).toSorted(byName));
  expect(JSON.stringify([[...shared.files], await page.context().storageState({ indexedDB: true })])).not.toMatch(
    /\b(Ana|Ben)\b/,
  );
  await page.keyboard.press("Escape");
  await app.tab("Class");
  await page.getByLabel("Hide names").check();
  await expect(app.region("Results")).not.toContainText(/Ana|Ben(?!ch)|torn/);

  await app.button("On the stage").click();
  await app.run("plum");
  await expect(page.getByRole("listitem", { name: /^Run of Learner/ })).toHaveCount(2);
  await app.button("Reset").click();
  await expect(page.getByText(/Learner \d/)).toHaveCount(0);
});
