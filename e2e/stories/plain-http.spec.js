import { findBrowser } from "../../scripts/find-browser.js";
import { CALCULATOR } from "../support/labs.js";
import { staticHost } from "../support/static-host.js";
import { expect, test, Workbench } from "../support/workbench.js";

const args = ["--host-resolver-rules=MAP classroom.test 127.0.0.1"];
test.use({ launchOptions: { executablePath: findBrowser(), args } });

test("over plain http, the page benches and copies, and says what needs https", async ({ page, context, engine }) => {
  const host = await staticHost();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  await context.route(
    (url) => url.hostname !== "classroom.test" && url.origin !== engine.url,
    (route) => route.abort(),
  );
  const app = new Workbench(page, host.url.replace("127.0.0.1", "classroom.test"));
  await app.open(engine.url, CALCULATOR);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await app.bench();

  await app.labMenu("Share");
  await app.button("Copy the link").click();
  await expect(app.button("Copied")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.tab("Run");
  const input = page.getByLabel("Input", { exact: true });
  await input.fill("");
  await input.press("ControlOrMeta+v");
  await expect(input).toHaveValue(/^http:\/\/classroom.test.*#lab=1\./);

  await engine.close();
  await app.run();
  await expect(app.engineButton).toContainText("not running");
  await app.engineButton.click();
  await expect(app.engineMenu).toContainText(/Nothing is running at.*the page then needs https/);
  await expect(app.engineMenu).toContainText("To run a model in this page, open it over https.");
  await expect(app.button("Run a model in this page")).toHaveCount(0);
  expect(faults).toEqual([]);
  host.close();
});
