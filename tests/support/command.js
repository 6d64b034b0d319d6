import { spawn } from "node:child_process";
import { createHmac, randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

// What the command keeps for its user stays out of the developer's home.
process.env.XDG_STATE_HOME = join(ROOT, "node_modules/.cache");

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

/** `url` is the address that the command prints, and `root` is that without its token. */
export async function pageOf(child) {
  const [printed] = await once(child.stdout, "data");
  const [url, root, token] = /(http\S+)#token=(\w+)/.exec(String(printed));
  async function proof() {
    const [, challenge] = /name="etabli" content="(\w+)"/.exec(await (await fetch(root)).text());
    return createHmac("sha256", token).update(challenge).digest("hex");
  }
  const closed = once(child, "close");
  return { url, root, token, proof, close: () => (child.kill(), closed) };
}

export const servePage = (...args) => pageOf(start(["--no-open", "--port", "0", ...args]));

/** `base` is the address for a program. */
export async function watch(...args) {
  const child = start(["watch", "--no-open", "--port", "0", ...args]);
  let printed = "";
  child.stdout.on("data", (chunk) => (printed += chunk));
  const page = await pageOf(child);
  while (!printed.includes("OPENAI_BASE_URL=")) await once(child.stdout, "data");
  return { ...page, base: /^OPENAI_BASE_URL=(\S+)$/m.exec(printed)[1] };
}

/** Writes files into a new folder; an object is written as JSON. */
export function scratchFolder(files = {}) {
  // The page shows this name, and the letters that `mkdtemp` draws may spell a word that a test looks for.
  const path = join(tmpdir(), `etabli-${randomInt(1e11, 1e12)}`);
  mkdirSync(path, { mode: 0o700 });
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
