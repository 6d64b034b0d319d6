import { LESSON_ORDER } from "../../src/app/state/shipped.ts";
import { calls, inTurn, says, systemOf } from "../../tests/support/mock-engine.js";
import { violations } from "../support/axe.js";
import { CALCULATOR, TRIAGE } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

test("editing a shared file changes one variant, and asks about the others", async ({ app, page }) => {
  await app.open(null, TRIAGE);
  await app.button("Compare").click();
  await app.write("System prompt of rules", "Mine.");
  await page.keyboard.type(" And more.");
  await expect(page.getByText("This file was shared with repair and constrained.")).toBeVisible();
  await expect(app.lines("System prompt of repair")).toContainText("Sort the help-desk");
  await expect(app.editor("System prompt of rules").locator(".line-added")).toHaveCount(1);

  await app.button("Change all").click();
  await expect(app.lines("System prompt of constrained")).toHaveText("Mine. And more.");
  await expect(page.getByText("Edits here also change repair and constrained.")).toBeVisible();
  await expect(app.lines("System prompt of examples")).toContainText("Sort the help-desk");

  await app.reload();
  await app.write("System prompt of repair", "Apart.");
  await app.button("Only repair").click();
  await app.reload();
  await expect(app.lines("System prompt of repair")).toHaveText("Apart.");
  await expect(app.lines("System prompt of rules")).toHaveText("Mine. And more.");
});

test("fast typing loses no key, and a half-typed schema is marked, kept and not sent", async ({
  app,
  page,
  engine,
}) => {
  const typed = "the quick brown fox jumps over the lazy dog ".repeat(3).trim();
  await app.open(engine.url, CALCULATOR);
  await app.write("System prompt of brief", ">");
  await page.keyboard.type(typed);
  await app.addPart("Add a reply schema");
  await app.write("Reply schema of brief", '{\n  "type": "obj');
  await app.reload();
  await expect(app.lines("Reply schema of brief")).toContainText('"type": "obj');
  await expect(app.region("Reply schema of brief").getByRole("alert").last()).toContainText(
    "schemas/brief.json:2: This is not valid JSON",
  );
  await expect(app.editor("Reply schema of brief").locator(".squiggly-error")).toBeVisible();
  await app.run();
  await expect(app.runOf("brief")).toContainText("not valid JSON");
  await expect(app.summary("guided")).toContainText("Hello.");

  await app.write("Reply schema of brief", '{"type": "string", "pattern": "^\\\\d+$"}');
  await app.setSchema("Schema enforced", true);
  await expect(app.region("Reply schema of brief")).toContainText("^[0-9]+$ accepts the same texts");
  await app.setSchema("Schema enforced", false);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.runOf("brief")).toContainText("not JSON");
  expect(engine.requests.map(({ body }) => systemOf(body)).filter((prompt) => prompt.startsWith(">"))).toEqual([
    `>${typed}`,
  ]);
});

test("variants and labs are added, duplicated, renamed, deleted and brought back", async ({ app, page }) => {
  await app.open(null, "Writing a prompt");
  const lessons = await app.labTitles();
  expect(lessons).toHaveLength(LESSON_ORDER.length);
  await app.labMenu("Duplicate this lab");
  await app.labMenu("Rename this lab");
  await app.giveName("Mine");
  await app.button("Copy of A").click();
  await app.variantMenu("vague-copy", "Rename");
  await app.dialog.getByLabel("Name").fill("rules");
  await expect(app.dialog).toContainText("used twice");
  await app.giveName("third");
  await expect(app.lines("System prompt of third")).toContainText("Sort the help-desk");
  await app.variantMenu("third", "New empty variant");
  await app.variantMenu("new", "Delete");
  await app.button("rules").click();
  await app.variantMenu("rules", "Delete");
  await app.button("Undo").click();
  await app.labMenu("Delete this lab");
  await app.button("Undo").click();
  await app.reload();
  const chips = page.locator(".variant-chip .clip");
  await expect(chips).toHaveText(["vague", "rules", "third"]);

  await app.labMenu("Writing a prompt");
  await expect(chips).toHaveText(["vague", "rules"]);
  await app.labMenu("Delete this lab");
  await expect(page.getByText("Deleted “Writing a prompt”.")).toBeVisible();
  await app.reload();
  expect(await app.labTitles()).toEqual(["Mine", ...lessons]);
});

test("a lab is built from nothing: a tool, its script, a note and cases", async ({ app, page, engine }) => {
  engine.reply = (body) =>
    body.messages.at(-1).role === "tool" ? says(body.messages.at(-1).content) : calls("shout", { name: "hours.md" });
  await app.open(engine.url, "New lab");
  await app.addPart("Add a tool");
  await app.region("new_tool").getByLabel("Name").fill("shout");
  await app.button("Description").click();
  await app.write("Description of shout of first", 'Reads a "note" aloud.\nUse it: always.');
  await app.button("Parameters").click();
  await app.button("JSON").click();
  await app.write("Parameters of shout of first", '{"type": "obj');
  await app.reload();
  await app.button("Parameters").click();
  await expect(app.region("shout")).toContainText("The form cannot show this.");
  await app.button("JSON").click();
  await expect(app.lines("Parameters of shout of first")).toHaveText('{"type": "obj');
  await app.write("Parameters of shout of first", '{"type": "object", "properties": {"name": {"type": "string"}}}');
  await app.button("Script").click();
  await app.write("Script of shout of first", "export default ({ name }, { notes }) => notes[name].toUpperCase();");

  await app.view("Notes");
  await app.button("Add a note").first().click();
  await app.giveName("hours.md");
  await app.write("hours.md", "open at nine");

  await app.view("Cases");
  await expect(app.button("Replies")).toBeHidden();
  await page.getByLabel("input, case 1").pressSequentially("When?");
  await expect(app.button("Replies")).toBeVisible();
  await app.button("Add a column").click();
  await expect(page.getByRole("button", { name: /^Matches the pattern/ })).toBeHidden();
  await page.getByRole("button", { name: /^Contains(?! one)/ }).click();
  await page.getByLabel("contains, case 1").fill("nine");
  await page.getByLabel("input, case 2").fill("A mistake");
  await app.button("Delete case 2").click();
  await page.getByLabel("input, case 2").fill("Until?");
  await page.getByLabel("contains, case 2").fill("five");

  await app.reload();
  await app.bench();
  await expect(app.score("first")).toContainText("1/250%");
  await expect(app.cells("Until?")).toContainText("contains: OPEN AT NINE");
  expect(engine.requests[0].body.tools[0].function).toEqual({
    name: "shout",
    description: 'Reads a "note" aloud.\nUse it: always.',
    parameters: { type: "object", properties: { name: { type: "string" } } },
  });
});

test("a French spreadsheet's cases are edited under their own headers", async ({ app, page, engine }) => {
  await app.open(engine.url);
  await app.newLab({
    "lab.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a }]\n",
    "c.csv": "Semaine 3\nEntrée;Contient\npremier;\nsecond;adieu\n",
  });
  await app.view("Cases");
  await page.getByLabel("Entrée, case 1").clear();
  await page.getByLabel("Entrée, case 1").pressSequentially("nouveau");
  await page.getByLabel("Contient, case 1").fill("hello");
  await app.bench();
  await expect(app.cells("nouveau")).toContainText("pass");
  await expect(app.cells("second")).toContainText("wrong");
});

test("a broken manifest is shown with its line, and can be mended", async ({ app, page }) => {
  await app.open();
  await app.newLab({ "lab.lab.yaml": "version: 1\nvariants:\n  - { name: a, promt: x }\n" });
  await expect(page.getByText("lab.lab.yaml:3: Unknown key")).toBeVisible();
  await app.write("lab.lab.yaml", "version: 1\nvariants:\n  - { name: a }\n");
  await expect(app.region("System prompt of a")).toBeVisible();
});

test("French and the dark theme are kept, and both themes are accessible", async ({ app, page, engine }) => {
  engine.reply = inTurn(says({ drink: "beer", size: "small", quantity: "two" }));
  const outsideEditors = (axe) => axe.exclude(".monaco-editor");
  await app.open(engine.url, "Ask, repair or enforce");
  // An edited lesson stays open, where an untouched one gives way to its French twin.
  await app.write("System prompt of asked", "Take the order.");
  await app.run();
  await expect(app.summary("enforced")).toContainText("invalid");
  expect(await violations(page, outsideEditors)).toEqual([]);
  await app.pageMenu("Dark theme");
  await app.pageMenu("Français (FR)");
  await app.page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "fr");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(app.region("Essai de asked")).toContainText(/"beer" n’est pas parmi.*doit être de type integer/);
  expect(await violations(page, outsideEditors)).toEqual([]);
});

test("the line between editors and results moves with the mouse and the keys, and hides neither", async ({
  app,
  page,
}) => {
  await app.open(null, TRIAGE);
  await app.view("Side by side");
  const line = page.getByRole("separator");
  const top = async () => Math.round((await line.boundingBox()).y);
  const first = await top();
  await page.mouse.move(700, first + 3);
  await page.mouse.down();
  await page.mouse.move(700, 603);
  await page.mouse.up();
  await page.mouse.move(700, 100);
  expect(await top()).toBe(600);
  await line.press("End");
  await expect(line).toHaveAttribute("aria-valuenow", "85");
  await expect(page.getByLabel("Input", { exact: true })).toBeInViewport();
  await line.press("ArrowUp");
  await expect(line).toHaveAttribute("aria-valuenow", "80");
  await line.dblclick();
  expect(await top()).toBe(first);
});
