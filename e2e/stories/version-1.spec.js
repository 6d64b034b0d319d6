import { readFileSync } from "node:fs";
import { expect, test } from "../support/workbench.js";

const stored = JSON.parse(readFileSync("tests/fixtures/v1/browser.json", "utf8"));

test.use({
  storageState: ({ served }, provide) =>
    provide({ cookies: [], origins: [{ origin: new URL(served.url).origin, ...stored }] }),
});

test("what version 1 left in the browser opens whole", async ({ app, page }) => {
  await app.open();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(app.engineButton).toContainText("127.0.0.1-9");
  await expect(app.lines("System prompt of outils")).toHaveText("Dernière frappe.");
  await expect(page.getByLabel("Your note")).toHaveValue("Ma note");
  await app.button("Restore this lab").click();
  await expect(app.lines("System prompt of outils")).toHaveText("Réponds en JSON.");
  await app.tab("Run");
  await expect(app.runOf("outils")).toContainText("Program runs add");
  await expect(app.runOf("outils")).not.toContainText("edited since");
  await app.tab("Bench");
  await expect(app.score("outils")).toContainText("1/2");
  await app.cells("3 + 3").click();
  await expect(app.runOf("outils")).toContainText("Program runs add");
});
