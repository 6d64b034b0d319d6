// Sees to it that no server and no temporary folder outlives us, however we end.
import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { constants, hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "../../core/base/problem";
import { hash } from "../../core/base/text";
import { hasEnded } from "./folder";
import { STOP_SIGNALS } from "./terminal";

export const IS_WINDOWS = process.platform === "win32";
export const WHOLLY = { recursive: true, force: true, maxRetries: 3 };
/** Containers may share a temporary folder, and a process id says nothing in another one. */
export const SCRATCH_PREFIX = `etabli-copies-${hash(hostname()).slice(0, 6)}-`;

/** Each line that it reads lists our servers. Its input ends when we do, even by SIGKILL. */
const WATCHER = `while read -r line; do groups=$line; done
for group in $groups; do kill -9 -$group; done
chmod -R u+rwx "$0"; rm -rf "$0"`;

const held = new Set<ChildProcess | string>();
const running = () => [...held].filter((each) => typeof each !== "string");
let scratch: string | undefined;
let watcher: ChildProcess | undefined;

/** The whole group, since a wrapper such as npx leaves the real server running. */
export function kill({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  attempt(() => (IS_WINDOWS ? spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"]) : process.kill(-pid, signal)));
}

process.on("exit", () => {
  for (const child of running()) kill(child, "SIGKILL");
  attempt(() => scratch && rmSync(scratch, WHOLLY));
});

/** A signal's default is to die without an `exit` event. A command that handles it will exit by itself. */
function exitOnSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
}

/** This process's private folder. Making it sweeps those of processes that died with their watcher, or had none. */
export function scratchFolder(): string {
  // The system may clear out its temporary folder while a page is left open for days.
  if (scratch && existsSync(scratch)) return scratch;
  watcher?.stdin?.end("\n");
  const parent = realpathSync.native(tmpdir());
  for (const name of readdirSync(parent))
    if (name.startsWith(SCRATCH_PREFIX) && hasEnded(parseInt(name.slice(SCRATCH_PREFIX.length))))
      rm(join(parent, name), WHOLLY).catch(() => undefined);
  scratch = mkdtempSync(join(parent, `${SCRATCH_PREFIX}${process.pid}-`));
  if (IS_WINDOWS) return scratch;
  watcher = spawn("/bin/sh", ["-c", WATCHER, scratch], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  for (const each of [watcher, watcher.stdin]) each?.on("error", () => undefined);
  watcher.unref();
  return scratch;
}

/** Takes charge of a process or a folder, until the function that it gives is called. */
export function hold(leftover: ChildProcess | string): () => void {
  const tellWatcher = () =>
    watcher?.stdin?.write(
      `${running()
        .map(({ pid }) => pid)
        .join(" ")}\n`,
    );
  attempt(scratchFolder);
  if (held.size === 0) for (const signal of STOP_SIGNALS) process.prependListener(signal, exitOnSignal);
  held.add(leftover);
  tellWatcher();
  return () => {
    held.delete(leftover);
    tellWatcher();
    if (held.size === 0) for (const signal of STOP_SIGNALS) process.off(signal, exitOnSignal);
  };
}
