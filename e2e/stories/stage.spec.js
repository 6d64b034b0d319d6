import { calls, lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { CALCULATOR, TICKETS, TRIAGE } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

const adder = ({ messages }) =>
  messages.at(-1).role === "tool" ? says("5555", { cached: 7 }) : calls("add", { a: 1234, b: 4321 });

const SENTENCES = [
  /starts a list with 2 messages/,
  /sends both messages to the model/,
  /The model asks for add/,
  /has checked the call, and runs add/,
  /result of add joins the list/,
  /sends all 4 messages again/,
  /writes its answer/,
  /The loop ends/,
];

const sentence = (app, variant = "brief") => app.runOf(variant).locator(".sentence");

test("the stage goes through every beat of a run, which is then scrubbed without the engine", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = adder;
  await app.open(engine.url, CALCULATOR);
  await page.evaluate(() => {
    window.said = new Set();
    const note = () => window.said.add(document.querySelector(".sentence[aria-live]")?.textContent.trim());
    new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true });
  });
  await app.run();
  await expect(sentence(app)).toHaveText(SENTENCES.at(-1), { timeout: 30_000 });
  expect(await page.evaluate(() => [...window.said].filter(Boolean))).toEqual(
    SENTENCES.map((each) => expect.stringMatching(each)),
  );
  await app.reload();
  await page.getByLabel("Position").fill("6");
  await expect(app.runOf("brief").locator(".passage")).toHaveText(/whole list\d+ tokens7 cached/);
  await app.button("Step back").click();
  await expect(app.steps("brief")).toHaveText(["1 · Model asks for a tool", "Program runs add"]);
  await app.button("Play").click();
  await expect(sentence(app)).toHaveText(SENTENCES.at(-1));
  expect(engine.requests).toHaveLength(4);
});

test.describe("on a projector", () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  const smallest = (page) =>
    page.evaluate(() => {
      const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
      const shown = [...document.querySelectorAll("body *")].filter((each) => hasText(each) && each.checkVisibility());
      return Math.min(...shown.map((each) => parseFloat(getComputedStyle(each).fontSize)));
    });

  test("a clicker steps the loop both ways, in large text, and the lab can be reset", async ({ app, page, engine }) => {
    engine.reply = adder;
    await app.open(engine.url, CALCULATOR);
    await page.keyboard.press("Alt+p");
    await app.button("Panes").click();
    await app.region("Panes").getByLabel("System prompt").check();
    await page.keyboard.press("Escape");
    await app.write("System prompt of brief", "Live edit.");
    for (const [index, said] of SENTENCES.entries()) {
      if (index === 1) expect(engine.requests).toHaveLength(0);
      await page.keyboard.press("PageDown");
      await expect(sentence(app)).toHaveText(said);
    }
    expect([engine.requests.length, await smallest(page)]).toEqual([2, 20]);
    await page.keyboard.press("PageDown");
    await expect(sentence(app, "guided")).toHaveText(SENTENCES[0]);
    await page.keyboard.press("PageUp");
    await page.keyboard.press("PageUp");
    await expect(sentence(app)).toHaveText(SENTENCES.at(-2));
    await app.button("Reset").click();
    await expect(app.lines("System prompt of brief")).toContainText("sums");
    await expect(app.runOf("brief")).toBeHidden();
    const [work, notice] = await Promise.all(["main", ".notice"].map((part) => page.locator(part).boundingBox()));
    expect(notice.y).toBeGreaterThanOrEqual(work.y + work.height);
  });
});

test.describe(() => {
  test.use({ isStageInstant: true });

  test("a lab keeps its own recording, which answers with its times once the engine is gone", async ({
    app,
    engine,
  }) => {
    engine.reply = (body) => ({ ...adder(body), until: new Promise((resolve) => setTimeout(resolve, 50)) });
    await app.open(engine.url, CALCULATOR);
    await app.labMenu("Keep a recording in this lab");
    await expect(app.page.getByText("There is nothing to record yet.")).toBeVisible();
    await app.write("System prompt of brief", "My own demonstration.");
    await app.run();
    await expect(app.summary("guided").getByRole("status")).toHaveText(/pass/);
    await expect(sentence(app)).toHaveText(SENTENCES.at(-1));
    const facts = app.runOf("brief").getByRole("list", { name: "Steps" }).locator(".step-facts").first();
    const live = await facts.textContent();
    await app.labMenu("Keep a recording in this lab");
    await expect(app.page.getByText("Kept 4 model calls in recording.json.")).toBeVisible();
    await engine.close();
    await app.reload();
    await expect(app.engineButton).toHaveText("Recording · scripted");
    await app.run();
    await expect(app.runOf("brief")).toContainText(/recording of llama-server.*The loop ends/);
    await expect(facts).toHaveText(live);
    await app.button("Raw").first().click();
    await expect(app.region("Request")).toContainText("My own demonstration.");
  });
});

test.describe("on a laptop", () => {
  test.use({ viewport: { width: 1366, height: 768 } });

  test("the first screen is calm, and a bench of five variants is read by cause and by key", async ({
    app,
    page,
    engine,
  }) => {
    // Every category is right, and only an example makes anything urgent.
    engine.reply = (body) => {
      const { category, urgency } = TICKETS.find(({ message }) => message === lastMessage(body));
      const isShown = systemOf(body).includes(`{"category": "${category}"`);
      return says({ category, urgency: isShown ? urgency : "normal", reason: "as it says" });
    };
    await app.open(engine.url, {
      ...TRIAGE,
      "triage.lab.yaml": `${TRIAGE["triage.lab.yaml"]}guide: guide.md\n`,
      "guide.md": "# Triage\n\nCompare the prompts.\n",
    });
    await app.reload();
    await expect(app.editor("Reply schema of vague")).toBeVisible();
    const controls = page.locator(
      "button, a[href], input, select, textarea:not(.ime-text-area), summary, [role=textbox]",
    );
    expect(await controls.filter({ visible: true }).count()).toBeLessThanOrEqual(20);
    const heights = await page
      .locator(".monaco-editor[data-uri]")
      .evaluateAll((all) => all.map((each) => each.clientHeight));
    expect(heights.reduce((lines, height) => lines + Math.floor(height / 20), 0)).toBeGreaterThanOrEqual(24);

    await app.bench();
    await expect(app.region("Scores")).toContainText("Too few cases to tell “examples” from “vague”.");
    for (const shown of [app.region("Next step"), page.getByRole("row").nth(6)])
      await expect(shown).toBeInViewport({ ratio: 1 });
    await app.button("Next step for “examples”").click();
    await expect(page.getByRole("row").nth(10)).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole("columnheader").last()).toBeInViewport({ ratio: 1 });
    await app.button("wrong urgency 5").click();
    await page.keyboard.press("ArrowDown");
    const pane = app.runOf("vague");
    await expect(pane).toContainText("Case 2 of 5");
    await app.button("A is right: expect this").click();
    await expect(app.score("vague")).toContainText("16/20");
    await page.keyboard.press("ArrowDown");
    await expect(pane).toContainText("Case 3 of 5");

    await app.button("Use as an example").click();
    await app.button("Add the example").click();
    await expect(pane.getByText("seen", { exact: true })).toBeVisible();
    await expect(page.getByText("has 1 case among its examples")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(pane).toBeHidden();
    await expect(page.locator(".review")).toBeFocused();
  });
});

test("the focus comes back from a dialog, and stays near a row that goes", async ({ app, page }) => {
  await app.open(null, CALCULATOR);
  await app.labMenu("Rename this lab");
  await app.giveName("Mine");
  await expect(app.button("Lab: Mine")).toBeFocused();
  await app.view("Cases");
  await app.button("Delete case 4").press("Enter");
  await expect(page.locator("table :focus, table:focus")).toHaveCount(1);
});
