import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const start = (args, env) =>
  spawn(process.execPath, [join(ROOT, "bin/etabli.js"), ...args], {
    cwd: ROOT,
    env: { ...process.env, ETABLI_API_KEY: "", ...env },
  });

/** Runs the built command. */
export async function etabli(args, env) {
  const child = start(args, env);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

export async function servePage(...args) {
  const child = start(["--no-open", "--port", "0", ...args]);
  const [printed] = await once(child.stdout, "data");
  const [url] = /http\S+/.exec(String(printed));
  const token = async () => /"token":"(\w+)"/.exec(decodeURIComponent(await (await fetch(url)).text()))[1];
  return { url, token, close: () => child.kill() };
}

/** Writes files into a new folder; an object is written as JSON. */
export function scratchFolder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "etabli-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(
      join(path, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

export const jsonLines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
