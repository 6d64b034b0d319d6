import { AxeBuilder } from "@axe-core/playwright";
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
    await expect(page.getByRole("complementary")).toContainText("Leçon 2 sur 10");
    await app.button("Banc").click();
    await app.button("Lancer le banc").click();
    await expect(page.getByText(/^Banc terminé\. vague \d+\s%/)).toBeAttached();
    await app.write("Schéma de réponse de vague", '{"required": 3}');
    await expect(page.getByText(/required.*doit être de type array/).first()).toBeVisible();
    await page.keyboard.press("Control+f");
    await expect(page.getByPlaceholder("Rechercher").first()).toBeVisible();
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing on any panel in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const found = [];
    async function look(where) {
      const { violations } = await new AxeBuilder({ page }).analyze();
      found.push(
        ...violations.map(
          ({ id, nodes }) => `${where}: ${id} ${nodes[0].html.slice(0, 150)} ${nodes[0].any[0]?.message ?? ""}`,
        ),
      );
    }
    async function visit(open, where) {
      await open();
      await look(where);
      await page.keyboard.press("Escape");
    }
    const press = (name) => visit(() => app.button(name).first().click(), name);
    await app.open(null, "An MCP server");
    await visit(() => app.run().then(() => app.dialog.waitFor()), "approval");
    await app.run();
    await app.button("Approve and start").click();
    await expect(app.runOf("reworded")).toContainText(/recording of.*The loop ends/);
    await look("run");
    for (const name of ["Raw", "Frames", "Share the stage with as-served", "Add a part", "Page menu"])
      await press(name);
    await visit(() => app.variantMenu("reworded", "Settings"), "Settings");
    await visit(() => app.labMenu("Share"), "Share");
    await visit(() => app.pageMenu("Keyboard shortcuts"), "shortcuts");
    await visit(() => app.engineButton.click(), "engines");
    await app.engineButton.click();
    await press("Run a model in this page");
    await app.bench();
    await visit(() => page.locator(".cause").first().click(), "a case");
    for (const name of ["Compare", "Analysis", "Cases", "Servers", "Trust", "Files"]) await press(name);
    for (const name of ["Context", "Log", "Notebook"]) await visit(() => app.tab(name), name);
    await app.labMenu("Skills on demand");
    await app.tab("Run");
    for (const name of ["Skills", "Notes", "One variant", "Present"]) await press(name);
    expect(found).toEqual([]);
  });
}
