import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const COMMANDS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];
const WINDOWS_FOLDERS = [process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA];

export function findOnPath(command) {
  const name = process.platform === "win32" ? `${command}.exe` : command;
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** The one named by CHROME_PATH, else an installed Chrome or Chromium, else Playwright's own. */
export function findBrowser() {
  return [
    process.env.CHROME_PATH,
    ...COMMANDS.map(findOnPath),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    ...WINDOWS_FOLDERS.map((folder) => folder && join(folder, "Google/Chrome/Application/chrome.exe")),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** The one named by FIREFOX_PATH, else an installed one. */
export function findFirefox() {
  return [
    process.env.FIREFOX_PATH,
    ...["firefox-esr", "firefox"].map(findOnPath),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ].find((path) => path && existsSync(path));
}
