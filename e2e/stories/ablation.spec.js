import { systemOf } from "../../tests/support/mock-engine.js";
import { sorter, SORTING } from "../../tests/support/sorting.js";
import { violations } from "../support/axe.js";
import { expect, test } from "../support/workbench.js";

test("an ablation is stopped, resumed after a reload, painted in the gutter and trimmed", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = (body) => ({
    ...sorter(body),
    until: systemOf(body).includes("fire") ? undefined : new Promise(() => undefined),
  });
  await folder(SORTING).serve();
  await app.open(engine.url);
  await app.bench();
  await app.tab("Experiments");
  await app.button("Ablation").click();
  await expect(app.region("Ablation")).toContainText(/About 108 model calls, \d/);
  await app.button("Run ablation").click();
  const marks = app.editor("System prompt of a").locator(".gutter-mark");
  await expect(marks).toHaveText(["… · ≈4", "… · ≈5", "±0 · ≈5", "±0 · ≈5"]);
  // The last two lines went together first, which changed the very first case.
  await expect.poll(() => engine.requests.length).toBe(3 * 27 + 1 + 1);
  await app.button("Stop").click();
  await expect(app.region("Ablation")).toContainText("About 54 model calls");

  engine.reply = sorter;
  await app.reload();
  await app.button("Ablation").click();
  await expect(marks).toHaveCount(4);
  await app.button("Run ablation").click();
  await expect(marks).toHaveText(["±0 · ≈4", "−33 · ≈5", "±0 · ≈5", "±0 · ≈5"]);
  await expect(page.getByRole("button", { name: /^Trim 3 lines/ })).toBeVisible();
  expect([engine.requests.length, await violations(page)]).toEqual([5 * 27 + 3 + 1, []]);
  await marks.nth(1).click();
  await expect(app.dialog).toContainText(/needed · without it, 9 cases break and 0 heal.*There is a fire in room 0/);
  await page.keyboard.press("Escape");

  // Two of the three cover for each other.
  await page.getByRole("button", { name: /^Trim 3 lines/ }).click();
  await expect(app.lines("System prompt of a-trimmed")).toHaveText("A fire is urgent.");
  await expect(app.score("a-trimmed")).toContainText("Worse than A: fixes 0, breaks 18");
});

test("a rule is moved into a tool's description, as a new variant", async ({ app, page }) => {
  await app.open(null, {
    "lab.lab.yaml":
      "version: 1\ndefaults: { tools: t.yaml }\nvariants: [{ name: nowhere }, { name: in-prompt, prompt: p.txt }]\n",
    "p.txt": "You keep an issue tracker.\nNever open a ticket for a technical step.\n",
    "t.yaml": "- { name: create_ticket, description: Opens a ticket., result: Opened. }\n",
  });
  await app.tab("Experiments");
  await app.button("Ablation").click();
  await page.getByRole("combobox", { name: "Variant" }).selectOption("in-prompt");
  await app.button("Move this rule", page.getByRole("row", { name: /Never open a ticket/ })).click();
  await app.button("To the description of create_ticket, as a new variant").click();
  await expect(app.lines("Description of create_ticket of in-prompt-moved")).toContainText("Never open a ticket");
  await expect(app.lines("System prompt of in-prompt-moved")).not.toContainText("Never");
});

test("a bench stops when it is sure, one click runs the rest, and an edit shows what it fixed", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = sorter;
  const manifest = SORTING["lab.lab.yaml"].replace("}]", "}, { name: b, prompt: b.txt }]");
  await folder({ ...SORTING, "lab.lab.yaml": manifest, "b.txt": "Sort it." }).serve();
  await app.open(engine.url);
  await app.bench();
  await expect(app.region("Scores")).toContainText(/“b” is worse than “a”.*partial.*sure without the other cases/);
  expect([engine.requests.length < 40, await violations(page)]).toEqual([true, []]);
  await app.button("Run the rest").click();
  await expect(app.score("b")).toContainText("0/27");
  await expect(app.region("Scores")).not.toContainText("partial");

  await app.select("b");
  await app.write("System prompt of b", "Answer in one word. A flood is urgent.");
  await app.bench();
  await expect(app.region("Scores")).toContainText(/Too few cases to tell.*only a very large bench/);
  await expect(app.button("fixed 18")).toBeVisible();
});
