import { spawnSync } from "node:child_process";
import { findBrowser } from "./find-browser.js";
import { installOnDebian } from "./install-on-debian.js";

if (!findBrowser())
  spawnSync(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium"], {
    stdio: "inherit",
  });
if (!findBrowser()) installOnDebian("chromium");
if (!findBrowser()) {
  console.error("The tests need Chrome or Chromium, and none could be installed. Install one, or set CHROME_PATH.");
  process.exit(1);
}
