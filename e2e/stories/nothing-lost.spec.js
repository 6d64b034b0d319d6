import { labsFromZip } from "../../src/core/lab/share/zip.ts";
import { expect, test, Workbench } from "../support/workbench.js";

async function secondTab({ url }, context, prepare) {
  const tab = new Workbench(await context.newPage(), url);
  if (prepare) await tab.page.addInitScript(prepare);
  await tab.open();
  await expect(tab.editor("System prompt of vague")).toBeVisible();
  return tab;
}

/** As a tab that the browser has put to sleep. */
const hearNothing = () => void (BroadcastChannel.prototype.addEventListener = () => undefined);

test("two tabs follow each other", async ({ app, context }) => {
  await app.open();
  const other = await secondTab(app, context);
  await other.write("System prompt of vague", "From the second tab.");
  await expect(app.lines("System prompt of vague")).toHaveText("From the second tab.");
  await app.write("System prompt of vague", "From the first tab.");
  await expect(other.lines("System prompt of vague")).toHaveText("From the first tab.");
});

test("a tab that missed a change overwrites nothing", async ({ app, page, context }) => {
  await app.open();
  const late = await secondTab(app, context, hearNothing);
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
  const tab = await secondTab(app, context);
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
  await app.open();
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
  await app.open(engine.url, "Support triage");
  await expect(page.getByText("The browser's storage cannot be used (Access is denied)")).toBeVisible();
  await app.write("System prompt of vague", "In memory.");
  await app.run();
  await expect(app.runOf("vague")).toContainText("Hello.");
  expect(await exportedPrompt(app)).toBe("In memory.");
});

test("a crash in the results leaves the editors working", async ({ app, page, engine }) => {
  await app.open(engine.url, "Calculator");
  await app.bench();
  await page.evaluate(() => (Date.prototype.toLocaleString = () => JSON.parse("{")));
  await app.tab("Notebook");
  await expect(page.getByText("Établi met an error of its own")).toBeVisible();
  await app.write("System prompt of brief", "Still here.");
  await app.run();
  await expect(app.runOf("brief")).toContainText("Hello.");
});
