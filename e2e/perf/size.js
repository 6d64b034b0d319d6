import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { startEngine } from "../../tests/support/mock-engine.js";
import { withInstalled } from "../install/install.js";
import { withPage } from "./browser.js";
import { report } from "./measure.js";

const importedBy = (file) =>
  [...readFileSync(`dist/assets/${file}`, "utf8").matchAll(/(?:from|import)\s*"\.\/([^"]+\.js)"/g)].map(
    ([, name]) => name,
  );

/** Every script is held back but the entry, a language, the validator and their static imports. A run must still end. */
async function scriptBytes(locale) {
  const engine = await startEngine();
  const allowed = new Set(
    readdirSync("dist/assets").filter((file) => /^(english|french|validator\.worker)-/.test(file)),
  );
  allowed.add(/assets\/([^"]+\.js)/.exec(readFileSync("dist/index.html", "utf8"))[1]);
  for (const file of allowed) for (const name of importedBy(file)) allowed.add(name);
  let bytes = 0;
  async function runOnce(app, page) {
    await page.context().route("**/assets/*.js", async (route) => {
      const file = basename(new URL(route.request().url()).pathname);
      if (!allowed.has(file)) return;
      bytes += gzipSync(readFileSync(`dist/assets/${file}`)).length;
      await route.continue();
    });
    await page.goto(app.url, { waitUntil: "commit" });
    await page.locator(".results-bar .primary").click();
    await page.locator(".stage-run .verdict").first().waitFor();
  }
  await withPage(["--engine", engine.url], runOnce, locale).finally(engine.close);
  return bytes;
}

export async function firstScreen() {
  for (const locale of ["en", "fr"])
    report(`Script until Run works (${locale}), kB gzip`, 320, (await scriptBytes(locale)) / 1000);
}

export const installed = () =>
  withInstalled("tarball", ({ bytes }) => report("Installed from npm pack, MB", 40, bytes / 1e6));
