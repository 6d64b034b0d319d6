import { labsFromZip } from "../../src/core/exchange/zip.ts";
import { says } from "../../tests/support/mock-engine.js";
import { CALCULATOR, TRIAGE } from "../support/labs.js";
import { expect, test, Workbench } from "../support/workbench.js";

async function secondTab({ url }, context, { prepare, lab } = {}) {
  const tab = new Workbench(await context.newPage(), url);
  if (prepare) await tab.page.addInitScript(prepare);
  await tab.open(null, lab);
  await expect(tab.editor("System prompt of vague")).toBeVisible();
  return tab;
}

/** As a tab that the browser has put to sleep. */
const hearNothing = () => void (BroadcastChannel.prototype.addEventListener = () => undefined);

test("two tabs follow each other", async ({ app, context }) => {
  await app.open(null, TRIAGE);
  const other = await secondTab(app, context);
  await other.write("System prompt of vague", "From the second tab.");
  await expect(app.lines("System prompt of vague")).toHaveText("From the second tab.");
  await app.write("System prompt of vague", "From the first tab.");
  await expect(other.lines("System prompt of vague")).toHaveText("From the first tab.");
});

test("a tab that missed a change overwrites nothing", async ({ app, page, context }) => {
  await app.open(null, TRIAGE);
  const late = await secondTab(app, context, { prepare: hearNothing });
  await app.write("System prompt of vague", "First.");
  await app.reload();
  await late.write("System prompt of vague", "Late.");
  await expect(late.dialog).toContainText("- First.+ Late.");
  await late.button("Keep both files").click();
  await app.view("Files");
  await app.button("prompts/vague.txt.conflict").click();
  await expect(app.lines("prompts/vague.txt.conflict")).toHaveText("Late.");

  await app.labMenu("Delete this lab");
  await expect(page.getByText("Deleted “Support triage”.")).toBeVisible();
  await late.write("System prompt of vague", "After the end.");
  await expect(late.page.getByText("This lab was deleted elsewhere.")).toBeVisible();
  await late.reload();
  await expect(late.lines("System prompt of vague")).toHaveText("After the end.");
});

test("a keystroke is kept though the tab closes before storage has it", async ({ app, context }) => {
  const tab = await secondTab(app, context, { lab: TRIAGE });
  await expect(tab.page.getByText("Saved", { exact: true })).toBeVisible();
  // A transaction that never ends holds up every write, as a slow disk would.
  await tab.page.evaluate(async () => {
    const database = await new Promise(
      (resolve) => (indexedDB.open("etabli").onsuccess = ({ target }) => resolve(target.result)),
    );
    const labs = database.transaction("labs", "readwrite").objectStore("labs");
    const spin = () => (labs.count().onsuccess = spin);
    spin();
  });
  await tab.write("System prompt of vague", "Las");
  await tab.page.keyboard.type("t!");
  await expect(tab.page.getByText("Saving…")).toBeVisible();
  await Promise.all([tab.page.waitForEvent("close"), tab.page.close({ runBeforeUnload: true })]);
  await app.open();
  await expect(app.lines("System prompt of vague")).toHaveText("Last!");
});

async function exportedPrompt(app) {
  const [lab] = await labsFromZip(new Blob([await app.download(() => app.button("Export this lab").click())]));
  return lab.files.get("prompts/vague.txt");
}

test("full storage gives a warning and an export, and saving goes on once there is room", async ({
  app,
  page,
  context,
}) => {
  const session = await context.newCDPSession(page);
  const { origin } = new URL(app.url);
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await app.open(null, TRIAGE);
  await app.write("System prompt of vague", "No room.");
  await expect(page.getByText("The browser's storage is full.")).toBeVisible();
  expect(await exportedPrompt(app)).toBe("No room.");
  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await app.write("System prompt of vague", "Room again.");
  await app.reload();
  await expect(app.lines("System prompt of vague")).toHaveText("Room again.");
});

test("with no storage at all, the page works and exports", async ({ app, page, engine }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
  });
  await app.open(engine.url, TRIAGE);
  await expect(page.getByText("The browser's storage cannot be used (Access is denied)")).toBeVisible();
  await app.write("System prompt of vague", "In memory.");
  await app.run();
  await expect(app.runOf("vague")).toContainText("Hello.");
  expect(await exportedPrompt(app)).toBe("In memory.");
});

test("a crash in the results leaves the editors working", async ({ app, page, engine }) => {
  await app.open(engine.url, CALCULATOR);
  await app.bench();
  await page.evaluate(() => (Date.prototype.toLocaleString = () => JSON.parse("{")));
  await app.tab("Notebook");
  await expect(page.getByText("Établi met an error of its own")).toBeVisible();
  await app.write("System prompt of brief", "Still here.");
  await app.run();
  await expect(app.runOf("brief")).toContainText("Hello.");
});

test.describe("in the first lesson", () => {
  test.use({ isStageInstant: true });

  async function talk(app, page, engine) {
    await app.open(engine.url);
    await app.run();
    await app.runOf("with-tool").getByLabel("Continue the conversation").fill("A follow-up.");
    await page.keyboard.press("Enter");
    await expect(app.runOf("with-tool")).toContainText(/A follow-up.*Hello/);
  }

  test("a conversation outlives a reload during Run, a later Run and a stopped engine", async ({
    app,
    page,
    engine,
  }) => {
    await talk(app, page, engine);
    engine.reply = () => says("Half of a reply", { until: new Promise(() => {}) });
    await app.run();
    await expect(app.runOf("with-tool")).toContainText("Half of a reply");
    await page.reload();
    await expect(app.runOf("with-tool")).toContainText("A follow-up.");

    engine.reply = () => says("Something else.");
    await app.run();
    await expect(app.runOf("with-tool")).toContainText("Something else.");
    await app.reload();
    await app.button("Undo history").click();
    await page.getByRole("button", { name: /^Conversation: “What is 736/ }).click();
    await expect(app.runOf("with-tool")).toContainText("A follow-up.");

    await engine.close();
    await app.button("Edit and rerun from here", app.runOf("with-tool")).nth(1).click();
    await app.dialog.getByRole("textbox").fill("A careful edit.");
    await app.button("Rerun from here").click();
    await expect(app.dialog).toContainText("Nothing is running");
    await expect(app.dialog.getByRole("textbox")).toHaveValue("A careful edit.");
  });

  test("when an engine that was found stops, the recording answers beside the live run", async ({
    app,
    page,
    engine,
  }) => {
    await talk(app, page, engine);
    await page.evaluate(() => {
      const { state, version } = JSON.parse(localStorage.getItem("etabli.engines"));
      localStorage.setItem("etabli.engines", JSON.stringify({ version, state: { ...state, chosen: null } }));
    });
    await app.reload();
    await expect(app.engineButton).toHaveText("llama-server · scripted");
    await engine.close();
    await app.run();
    await expect(page.getByText("The engine no longer answers, so a recording of granite")).toBeVisible();
    await expect(app.runOf("with-tool")).toContainText("359904");
    await app.button("Watch with-tool (live)").click();
    await expect(app.region("Live run of with-tool")).toContainText("A follow-up.");
  });

  test("a parameter's choices come back with a type that can hold them", async ({ app, page }) => {
    await app.open(null, "New lab");
    await app.addPart("Add a tool");
    await app.button("Parameters").click();
    const [type, choices] = ["Type", "Choices"].map((part) => page.getByLabel(`${part} of parameter 1`));
    await choices.fill("1+1, 2+2");
    for (const each of ["number", "boolean", "array", "integer"]) await type.selectOption(each);
    await expect(page.getByText("This type cannot hold the rules")).toBeVisible();
    await type.selectOption("string");
    await expect(choices).toHaveValue("1+1, 2+2");
  });

  for (const [system, userAgent] of [
    ["a Mac", "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"],
    ["Linux", "Mozilla/5.0 (X11; Linux x86_64)"],
  ])
    test.describe(() => {
      test.use({ userAgent });

      test(`on ${system}, a key that types in a field is no shortcut`, async ({ app, page }) => {
        await app.open();
        const [input, prompt] = [page.getByLabel("Input", { exact: true }), app.lines("System prompt of with-tool")];
        await prompt.click();
        await app.paste("Zdanie. ");
        const keyboard = await page.context().newCDPSession(page);
        const withAlt = (key, code) =>
          keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", key, code, text: key, modifiers: 1 });
        await withAlt("ż", "KeyZ");
        await input.click();
        await withAlt("@", "KeyG");
        await expect(prompt).toContainText(/Zdanie..ż/);
        await expect(input).toHaveValue(/@/);
        await expect(app.button("Close the guide")).toBeHidden();
        await page.keyboard.press(system === "a Mac" ? "Control+Alt+z" : "Alt+z");
        await expect(prompt).not.toContainText("ż");
      });
    });
});
