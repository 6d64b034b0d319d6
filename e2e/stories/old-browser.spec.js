import { expect, test } from "../support/workbench.js";

const MESSAGE = /too old for Établi.*Safari 17\.4.*trop ancien pour Établi/;

test("a browser that lacks a feature is told that it is too old, and the page does not start", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => delete AbortSignal.any);
  await page.goto(app.url, { waitUntil: "networkidle" });
  await expect(page.getByRole("alert")).toHaveText(MESSAGE);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("so is one that cannot run the page's code at all", async ({ app, page }) => {
  await page.addInitScript(() => delete URL.canParse);
  await page.route("**/assets/*.js", (route) => route.abort());
  await app.open();
  await expect(page.getByRole("alert")).toHaveText(MESSAGE);
});
