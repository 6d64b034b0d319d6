import { existsSync, writeFileSync } from "node:fs";
import { says, systemOf } from "../../tests/support/mock-engine.js";
import { CALCULATOR } from "../support/labs.js";
import { expect, test, Workbench } from "../support/workbench.js";

const COURSE = {
  "prompts/triage.txt": "Sort it.\r\nBe brief.\r\n",
  "prompts/triage-fewshot.txt": "Like this.",
  "schemas/triage.json": { properties: { category: { enum: ["outage", "access"] } } },
  "bench/triage.csv": Buffer.from(
    'Semaine 3\r\nEntrée;Catégorie\r\n"Tout est cassé";Outage\r\nMot de passe;outage\r\n',
    "latin1",
  ),
  ".env": "KEY=hush",
};

test("a course folder is edited in place, and follows another editor", async ({ app, page, engine, folder }) => {
  engine.reply = () => says({ category: "outage" });
  const course = folder(COURSE);
  await course.serve();
  await app.open(engine.url);
  await app.editor("System prompt of triage").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("And kind.");
  await expect.poll(() => course.read("prompts/triage.txt")).toBe("Sort it.\r\nBe brief.\r\nAnd kind.");
  await app.view("Cases");
  await page.getByLabel("Catégorie, case 2").fill("access");
  await expect
    .poll(() => course.read("bench/triage.csv"))
    .toBe(`\ufeff${COURSE["bench/triage.csv"].toString("latin1").replace(";outage", ";access")}`);
  expect(existsSync(course.at("triage.lab.yaml"))).toBe(false);

  await app.view("One variant");
  writeFileSync(course.at("prompts/triage.txt"), "From an agent.");
  await expect(app.lines("System prompt of triage")).toHaveText("From an agent.");
  await app.button("Undo").click();
  await expect.poll(() => course.read("prompts/triage.txt")).toContain("And kind.");
  writeFileSync(course.at("prompts/triage-new.txt"), "A third.");
  await expect(page.locator(".variant-chip .clip")).toHaveText(["triage", "triage-fewshot", "triage-new"]);

  await app.view("Files");
  await app.button("prompts/triage-new.txt").click();
  await app.button("Delete prompts/triage-new.txt").click();
  await app.view("One variant");
  await expect(page.locator(".variant-chip")).toHaveCount(2);
  await app.button("Undo").click();
  await expect(page.locator(".variant-chip")).toHaveCount(3);

  await app.setSchema("Schema enforced", true);
  await app.bench();
  expect(course.read("triage.lab.yaml")).toContain("constrain: true");
  expect(engine.requests.map(({ body }) => systemOf(body))).toContain("A third.");
  await app.reload();
  await expect(app.score("triage")).toContainText("1/2");
  await expect(app.cells("Tout est cassé").first()).toContainText("pass");
});

test("a file changed on both sides is kept twice, and the user chooses", async ({ app, page, folder }) => {
  const course = folder(COURSE);
  await course.serve();
  await page.route("**/api/labs?id=folder*", (route) => route.abort());
  await app.open();
  await expect(app.lines("System prompt of triage")).toContainText("Sort it.");
  writeFileSync(course.at("prompts/triage.txt"), "Theirs.");
  await app.write("System prompt of triage", "Mine.");
  await expect(app.dialog).toContainText("- Theirs.+ Mine.");
  await page.keyboard.type(" \n");
  await expect.poll(() => course.read("prompts/triage.txt.conflict")).toBe("Mine.");
  expect(course.read("prompts/triage.txt")).toBe("Theirs.");
  await app.button("Keep mine").click();
  await expect.poll(() => existsSync(course.at("prompts/triage.txt.conflict"))).toBe(false);
  expect(course.read("prompts/triage.txt")).toBe("Mine.");
});

test("an edit made while the command is down is saved once it is back", async ({ app, page, folder }) => {
  const course = folder(COURSE);
  const server = await course.serve();
  await app.open();
  await expect(app.editor("System prompt of triage")).toBeVisible();
  await app.write("System prompt of triage", "Before.");
  await expect.poll(() => page.workers().some((worker) => worker.url().includes("json.worker"))).toBe(true);
  await server.close();
  await app.write("System prompt of triage", "Meanwhile.");
  await expect(page.getByText("The etabli command no longer answers")).toBeVisible();
  expect((await app.download(() => app.button("Export this lab").click())).toString()).toContain("prompts/triage.txt");
  await course.serve("--port", new URL(server.url).port);
  await expect.poll(() => course.read("prompts/triage.txt")).toBe("Meanwhile.");
  writeFileSync(course.at("prompts/triage.txt"), "Followed again.");
  await expect(app.lines("System prompt of triage")).toHaveText(/Followed.again/);
  await expect(page.getByText("Saved to the folder")).toBeVisible();
});

test("the cell being typed in stays with its case when another editor adds a row above", async ({
  app,
  page,
  folder,
}) => {
  const course = folder({ "prompts/a.txt": "Go.", "bench/a.csv": "input,contains\nfirst,1\nsecond,2\n" });
  const server = await course.serve();
  await app.open();
  await app.view("Cases");
  await page.getByLabel("input, case 2").press("End");
  await page.keyboard.type("+and");
  await expect.poll(() => course.read("bench/a.csv")).toContain("second+and");
  writeFileSync(course.at("bench/a.csv"), "input,contains\nnew,0\nfirst,1\nsecond+and,2\n");
  await expect(page.getByLabel("input, case 1")).toHaveValue("new");
  await page.keyboard.type("+more");
  await expect.poll(() => course.read("bench/a.csv")).toBe("\ufeffinput,contains\nnew,0\nfirst,1\nsecond+and+more,2\n");
  await expect(page.getByText("Saved to the folder")).toBeVisible();
  await server.close();
  await expect(page.getByText("Not following the folder")).toBeVisible();
});

test("a lab of the browser is copied into an empty folder, with its scores", async ({ app, page, engine, folder }) => {
  const empty = folder({});
  await empty.serve();
  await app.open(engine.url, CALCULATOR);
  await app.bench();
  const score = await app.score("brief").textContent();
  await app.labMenu("Copy this lab into the folder");
  await expect(page.getByText("Saved to the folder")).toBeVisible();
  await expect(app.score("brief")).toHaveText(score);
  await app.write("System prompt of brief", "On disk.");
  await expect.poll(() => empty.read("calculator/prompts/brief.txt")).toBe("On disk.");
});

test("a dropped folder opens as a copy", async ({ app, page, folder }) => {
  const course = folder(COURSE);
  await app.open();
  await expect(app.editor("System prompt of with-tool")).toBeVisible();
  await app.drop(course.path);
  await expect(page.locator(".variant-chip .clip")).toHaveText(["triage", "triage-fewshot"]);
  await app.reload();
  await app.view("Cases");
  await expect(page.getByLabel("Entrée, case 1")).toHaveValue("Tout est cassé");
  await app.view("Files");
  await expect(page.getByRole("navigation").locator("code")).toHaveCount(5);
  await app.drop(course.at("prompts"));
  await expect(app.dialog).toContainText("as the model will get them");
});

test("a keystroke reaches the folder though the tab closes at once", async ({ app, context, folder }) => {
  const course = folder(COURSE);
  await course.serve();
  const tab = new Workbench(await context.newPage(), app.url);
  await tab.open();
  await tab.write("System prompt of triage", "Las");
  await tab.page.keyboard.type("t!");
  await tab.page.close({ runBeforeUnload: true });
  await expect.poll(() => course.read("prompts/triage.txt")).toBe("Last!");
});
