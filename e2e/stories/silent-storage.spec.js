import { expect, test } from "../support/workbench.js";

const PROMPT = "System prompt of vague";

const lockEveryStore = () =>
  new Promise((resolve) => {
    indexedDB.open("etabli").onsuccess = ({ target: { result: database } }) => {
      const labs = database.transaction([...database.objectStoreNames], "readwrite").objectStore("labs");
      const hold = () => resolve(void (labs.count().onsuccess = hold));
      hold();
    };
  });

test("with storage that never answers, the page opens, says so, and no edit is lost", async ({
  app,
  page,
  context,
}) => {
  // A lesson is the one lab that can open without storage.
  await app.open(null, "Writing a prompt");
  await app.write(PROMPT, "Before");
  await app.reload();
  const other = await context.newPage();
  await other.goto(new URL("icon.svg", app.url).href);
  await other.evaluate(lockEveryStore);

  await page.reload();
  await expect(page.getByText("The browser's storage does not answer.")).toBeVisible({ timeout: 60_000 });
  await app.write(PROMPT, "Meanwhile");
  await expect(page.getByText("Not saved", { exact: true })).toBeVisible();

  await other.close();
  await page.reload();
  await expect(app.dialog).toContainText(/Before.*Meanwhile/);
});
