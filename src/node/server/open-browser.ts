import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "../../core/base/problem";

/** Enough for a browser to start on a slow machine. */
const KEPT_MS = 120_000;

/** Every account can read a process's arguments. So the browser is given a private file, which leads to the address. */
function redirectTo(url: string): string {
  // A browser installed as a snap, as on Ubuntu, reads neither the temporary folder nor a hidden one.
  const folder = mkdtempSync(join(existsSync("/snap") ? homedir() : tmpdir(), "etabli-open-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  process.on("exit", remove);
  setTimeout(remove, KEPT_MS).unref();
  const file = join(folder, "etabli.html");
  const html = `<!doctype html><meta http-equiv="refresh" content="0; url=${url}"><a href="${url}">Open the page</a>\n`;
  writeFileSync(file, html, { mode: 0o600 });
  return file;
}

/** With no desktop, or nowhere to write, the printed address is enough. */
export function openBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer.exe" : "xdg-open";
  const file = attempt(() => redirectTo(url)).value;
  if (file === undefined) return;
  spawn(opener, [file], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
