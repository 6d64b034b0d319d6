import { writeFileSync } from "node:fs";
import { labsFromZip, zipOf } from "../../src/core/exchange/zip.ts";
import { filesOf } from "../../tests/support/core.js";
import { ALL, exerciseOn, handInOf, obeying, SEEN } from "../../tests/support/exercise.js";
import { lastMessage, systemOf } from "../../tests/support/mock-engine.js";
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

const WITH_INSTRUCTIONS = {
  ...exerciseOn(ALL, { variants: [{ name: "mine", prompt: "prompt.txt", instructions: "more.md" }] }),
  "more.md": "Be brief.",
};

test("a change that the goal does not allow is named, and the goal is judged without it", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = obeying;
  await app.open(engine.url);
  await app.drop(folder(WITH_INSTRUCTIONS).path);
  const goal = app.region("Goal");
  await app.write("System prompt of mine", "apple");
  await app.view("Files");
  await app.button("more.md").click();
  await app.write("more.md", ALL.join(" "));
  await app.bench();
  await expect(app.score("mine")).toContainText("4/4");
  await expect(goal).toContainText("Your changes to the instructions are not handed in.");
  await expect(goal).not.toContainText(/goal met|100%/);

  await app.button("Score it without them").click();
  await expect(goal).toContainText(/25%.*not yet/);
  await app.reload();
  await app.button("Hand in").click();
  await expect(app.dialog).toContainText("It scores 25% here");
  await page.keyboard.press("Escape");

  await app.tab("Class");
  await app.button("Goal").click();
  await app.button("Start the exercise from the lab as it is now").click();
  await page.keyboard.press("Escape");
  await app.tab("Bench");
  await expect(goal).toContainText(/100%.*goal met/);
  await expect(goal).not.toContainText("not handed in");
});

test("an exercise in a folder follows the disk, but for what the page has changed", async ({ app, engine, folder }) => {
  const course = folder(WITH_INSTRUCTIONS);
  const setScore = (score) =>
    writeFileSync(course.at("lab.lab.yaml"), JSON.stringify({ ...WITH_INSTRUCTIONS["lab.lab.yaml"], goal: { score } }));
  await course.serve();
  await app.open(engine.url);
  const goal = app.region("Goal");
  await app.view("Files");
  await app.button("more.md").click();
  await app.write("more.md", "apple");
  await expect.poll(() => course.read("more.md")).toBe("apple");
  setScore(0.5);
  await expect(goal).toContainText(/Reach 50%.*Your changes to the instructions are not handed in/);
  await app.reload();
  await expect(goal).toContainText(/Reach 50%.*Your changes to the instructions are not handed in/);
});

test("Class names the engine's error, and has its verdicts back after a reload", async ({
  app,
  page,
  engine,
  folder,
}) => {
  const isLost = (body) => lastMessage(body) === "quince" && systemOf(body) === "apple";
  engine.reply = (body) => (isLost(body) ? { status: 400, body: "out of memory" } : obeying(body));
  const files = [handInOf("Ana", "apple"), handInOf("Ben", "apple pear plum")];
  const inbox = folder({});
  for (const [at, each] of files.entries())
    writeFileSync(inbox.at(`${at}.zip`), Buffer.from(await (await zipOf(filesOf(each))).arrayBuffer()));
  await app.open(engine.url);
  await app.drop(folder(exerciseOn(ALL)).path);
  await expect(app.region("Goal")).toBeVisible();
  await app.drop(inbox.at("0.zip"), inbox.at("1.zip"));
  await app.button("Grade").click();
  const row = (name) => app.region("Class").getByRole("row", { name });
  await expect(row("Ben")).toContainText("goal met");
  await expect(row("Ana")).toContainText(/1 run failed.*out of memory/);

  await app.reload();
  await expect(page.getByText("Drop the class's hand-ins on this page")).toBeVisible();
  engine.requests = [];
  await app.drop(inbox.at("0.zip"), inbox.at("1.zip"));
  await expect(row("Ben")).toHaveText(/Ben100%75%.*3✓ goal met/);
  await page.getByLabel("Hide names").check();
  await expect(row(/1 run failed.*out of memory/)).toContainText(/^Learner \d/);
  expect(engine.requests).toEqual([]);
});
