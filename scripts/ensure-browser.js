import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findBrowser } from "./find-browser.js";

const run = (command, ...args) =>
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } }).status ===
  0;
const isRootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");

if (!findBrowser()) run(process.execPath, "node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium");
if (!findBrowser() && isRootOnDebian && run("apt-get", "update")) run("apt-get", "install", "-y", "chromium");
if (!findBrowser()) {
  console.error("The tests need Chrome or Chromium, and none could be installed. Install one, or set CHROME_PATH.");
  process.exit(1);
}
