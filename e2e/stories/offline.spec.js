import { readFileSync } from "node:fs";
import { makeModel } from "../support/make-model.js";
import { SCRIPTS } from "../support/real-engines.js";
import { staticHost } from "../support/static-host.js";
import { expect, test } from "../support/workbench.js";

const MODEL = makeModel(SCRIPTS.prose);
const LAB = {
  "x.lab.yaml": "version: 1\ntitle: Réseau\ncases: cases.csv\nvariants: [{ name: only }]\n",
  "cases.csv": Buffer.from("input,contains\r\nL\x92\x9cuf co\xfbte 3 \x80,down\r\n", "latin1"),
};

const isControlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

const cacheNames = (page) => page.evaluate(() => caches.keys());

test("offline after one visit, a dropped lab runs on a local model", async ({ app, page, context, folder }) => {
  const host = await staticHost();
  app.url = host.url;
  await app.open();
  await isControlled(page);
  host.close();
  await context.setOffline(true);
  await page.goto(`${host.url}?from=course`);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await app.labMenu("New lab");
  await app.drop(...Object.keys(LAB).map(folder(LAB).at));
  await expect(page.getByRole("button", { name: /^Lab:/ })).toHaveText("Réseau");
  await app.embed("prose.gguf", MODEL);
  await expect(app.engineButton).toHaveText("In this page · prose.gguf");
  await app.bench();
  await expect(app.score("only")).toContainText("1/1");
  await expect(page.getByText("L’œuf coûte 3 €").first()).toBeVisible();
});

test("the caches of the first service worker go, and another site's stay", async ({ app, page }) => {
  const host = await staticHost((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("Elsewhere"),
  );
  const first = `const BUILD = { version: "1", files: ["index.html"] };${readFileSync("tests/fixtures/first-service-worker.js", "utf8")}`;
  host.intercept = ({ url }, response) =>
    url === "/service-worker.js" && response.writeHead(200, { "content-type": "text/javascript" }).end(first);
  app.url = host.url;
  await app.open();
  await isControlled(page);
  const other = `etabli ${host.origin}/course/etabli/2/ 1`;
  await page.evaluate((name) => caches.open(name).then(() => undefined), other);
  expect(await cacheNames(page)).toEqual([`etabli ${host.url} 1`, other]);

  host.intercept = undefined;
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
  await expect(page.getByText("A new version of Établi is ready.")).toBeVisible();
  await page.goto(`${host.origin}/elsewhere`);
  await expect.poll(() => cacheNames(page)).toEqual([other, expect.stringContaining("precache")]);
  host.close();
  await page.goto(`${host.url}LICENSES.txt`);
  await expect(page.locator("body")).toContainText("=== workbox-precaching");
});

test.describe("with no copy for offline use", () => {
  test.use({ serviceWorkers: "block" });

  for (const { fault, path, answer, breaksPolicy } of [
    { fault: "its WebAssembly is cut off", path: /\.wasm$/, answer: (response) => response.destroy() },
    { fault: "its WebAssembly is missing", path: /\.wasm$/, answer: (response) => response.writeHead(404).end() },
    { fault: "a Wi-Fi portal answers for it", path: /\.wasm$/, answer: (response) => response.end("<html>Sign in") },
    { fault: "its script is cut off", path: /embedded-runtime/, answer: (response) => response.destroy() },
    {
      fault: "the host forbids its worker",
      path: /^\/$/,
      answer: (response) =>
        response
          .writeHead(200, { "content-type": "text/html", "content-security-policy": "worker-src 'self'" })
          .end(readFileSync("dist/index.html")),
      breaksPolicy: true,
    },
  ])
    test(`the engine names the cause when ${fault}, and starts once that is mended`, async ({ app, context }) => {
      // Any other story fails when the console reports a broken policy.
      if (breaksPolicy) context.removeAllListeners("console");
      const host = await staticHost();
      host.intercept = ({ url }, response) => path.test(url) && answer(response);
      app.url = host.url;
      await app.open();
      await app.embed("prose.gguf", MODEL);
      await expect(app.dialog.getByRole("alert")).toContainText("The engine's own files could not be loaded");
      host.intercept = undefined;
      await app.reload();
      await app.embed("prose.gguf", MODEL);
      await expect(app.engineButton).toHaveText("In this page · prose.gguf");
      host.close();
    });
});
