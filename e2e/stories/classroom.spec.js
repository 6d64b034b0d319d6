import { violations } from "../support/axe.js";
import { staticHost } from "../support/static-host.js";
import { expect, test, Workbench } from "../support/workbench.js";

test.use({ isStageInstant: true });

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("with no engine, a lesson plays its recording, and an edit asks for a live model", async ({ app, page }) => {
  await app.open();
  await app.run();
  await expect(app.runOf("with-tool")).toContainText(
    /granite-4.0-350m-Q8_0 on recording of llama-server.*Program runs calculate.*359904/s,
  );
  await app.write("System prompt of with-tool", "Mine.");
  await expect(page.getByText("Your edit needs a live model.")).toBeVisible();
  await app.run();
  await app.button("Run a model in this page", app.runOf("with-tool")).click();
  await expect(app.dialog).toContainText("Qwen3 0.6B");
});

test("a hosted copy works with the network cut, and a new version keeps the work", async ({ app, page, context }) => {
  const host = await staticHost();
  app.url = host.url;
  await app.open(null, "Writing a prompt");
  await page.evaluate(() => navigator.serviceWorker.ready);
  await app.write("System prompt of vague", "Before the cut.");
  await context.setOffline(true);
  await app.reload();
  await expect(app.lines("System prompt of vague")).toHaveText("Before the cut.");
  await app.labMenu("The tool loop");
  await app.bench();
  await expect(app.score("with-tool")).toContainText("23/28");
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(host.requests.filter((url) => !url.startsWith("/course/etabli/"))).toEqual([]);

  await context.setOffline(false);
  host.release = "next";
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
  await expect(page.getByText("A new version of Établi is ready.")).toBeVisible();
  const later = new Workbench(await context.newPage(), host.url);
  await page.close();
  await expect(async () => {
    await later.page.goto("about:blank");
    await later.open();
    const stored = await later.page.evaluate(async () =>
      (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
    );
    // The file that changed is there once, so the new version has started and cleaned up.
    const changed = stored.find((url) => url.includes("=next")).split("?")[0];
    expect(stored.filter((url) => url.startsWith(changed))).toHaveLength(1);
  }).toPass();
  await expect(later.score("with-tool")).toContainText("23/28");
  host.close();
});

for (const viewport of [
  { width: 640, height: 360 },
  { width: 375, height: 700 },
]) {
  test(`at ${viewport.width} pixels, as at 200% or on a phone, nothing runs off the side`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await app.open();
    await app.run();
    await expect(app.runOf("with-tool")).toContainText("359904");
    await expect(app.runOf("with-tool").locator(".sentence")).toBeInViewport({ ratio: 1 });
    const widths = [await overflow(page)];
    await app.bench();
    await app.button("Present").click();
    expect([...widths, await overflow(page)]).toEqual([0, 0]);
  });
}

test("the main job can be done by keyboard alone", async ({ app, page }) => {
  async function tabTo(name) {
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let presses = 0; presses < 120 && (await focused()) !== name; presses++) await page.keyboard.press("Tab");
    expect(await focused()).toBe(name);
  }
  await app.open(null, "Writing a prompt");
  await expect(app.editor("Reply schema of vague")).toBeVisible();
  await page.keyboard.press("Alt+k");
  await expect(app.dialog).toContainText("let Tab move the focus");
  await page.keyboard.press("Escape");
  await tabTo("Reply schema of vague");
  await page.keyboard.press("Control+m");
  await tabTo("Bench");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Enter");
  await expect(app.button("Run all again")).toBeVisible({ timeout: 60_000 });
});

test.describe("in a French browser", () => {
  test.use({ locale: "fr-FR" });

  test("the lab, the guide, numbers, errors and the editor's own menus are French", async ({ app, page }) => {
    await app.open();
    await expect(page.getByRole("button", { name: /^Atelier/ })).toHaveText("La boucle d’outils");
    await page.getByRole("button", { name: /^Atelier/ }).click();
    await app.button("Écrire un prompt").click();
    await app.button("Ouvrir le guide").click();
    await expect(page.getByRole("complementary")).toContainText("Leçon 2 sur 12");
    await app.button("Banc").click();
    await app.button("Lancer le banc").click();
    await expect(page.getByText(/^Banc terminé\. vague \d+\s%/)).toBeAttached();
    await app.write("Schéma de réponse de vague", '{"required": 3}');
    await expect(page.getByText(/required.*doit être de type array/).first()).toBeVisible();
    await page.keyboard.press("Control+f");
    await expect(page.getByPlaceholder("Rechercher").first()).toBeVisible();
  });

  test("Present fits a small projector, with the guide and the editors open", async ({ app, page }) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await app.open(null);
    await page.getByRole("button", { name: /^calculate/ }).click();
    await app.button("Présenter").click();
    await app.button("Volets").click();
    for (const name of ["Guide", "Prompt système", "Outils"]) await app.region("Volets").getByLabel(name).check();
    await page.keyboard.press("Escape");
    await page.keyboard.press("PageDown");
    await expect(app.button("Tout arrêter")).toBeVisible();
    const box = (part) => page.locator(part).boundingBox();
    for (const bar of [".header", ".results-bar"]) expect((await box(bar)).height).toBeLessThan(60);
    const list = await box(".party.program");
    expect(Math.min(list.width, list.height)).toBeGreaterThan(330);
    expect(await page.locator(".tool-list").evaluate((tools) => tools.scrollWidth - tools.clientWidth)).toBe(0);
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing on any panel in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const found = [];
    /** Panels and dialogs load late, so `drawn` is something that shows that this one is there. */
    async function look(drawn) {
      await expect(drawn.filter({ visible: true }).first()).toBeVisible();
      found.push(...(await violations(page)).map((line) => `${drawn}: ${line}`));
      await page.keyboard.press("Escape");
    }
    async function press(name, drawn) {
      await app.button(name).first().click();
      await look(drawn);
    }
    const menu = page.locator(":popover-open");
    await app.open(null, "An MCP server");
    await app.run();
    await look(app.dialog);
    await app.run();
    await app.button("Approve and start").click();
    await look(app.runOf("reworded").filter({ hasText: /recording of.*The loop ends/ }));
    for (const name of ["Raw", "Frames"]) await press(name, app.dialog);
    await press("Share the stage with as-served", app.runOf("as-served"));
    for (const name of ["Add a part", "Page menu"]) await press(name, menu);
    await app.variantMenu("reworded", "Settings");
    await look(app.dialog);
    await app.labMenu("Share");
    await look(app.dialog);
    await app.pageMenu("Keyboard shortcuts");
    await look(app.dialog);
    await app.engineButton.click();
    await look(app.engineMenu);
    await app.engineButton.click();
    await press("Run a model in this page", app.dialog);
    await app.bench();
    await page.locator(".cause").first().click();
    await look(app.button("Watch this run"));
    await press("Compare", app.editor("System prompt of as-served"));
    await press("Analysis", app.dialog);
    await press("Cases", page.getByLabel("input, case 1", { exact: true }));
    await press("Servers", app.region("Server catalogue"));
    await press("Trust", app.button("Export as Markdown"));
    await press("Files", page.locator(".monaco-editor"));
    for (const [name, drawn] of Object.entries({
      Context: app.region("Tokens"),
      Log: page.getByRole("table", { name: "Log" }),
      Notebook: app.region("Run 1"),
    })) {
      await app.tab(name);
      await look(drawn);
    }
    await app.labMenu("Skills on demand");
    await app.tab("Run");
    await press("Skills", app.editor("classes/SKILL.md"));
    await press("Notes", app.button("Add a note"));
    await press("One variant", app.editor("System prompt of on-demand"));
    await press("Present", app.button("Leave"));
    expect(found).toEqual([]);
  });
}
