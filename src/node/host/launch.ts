// Launches an MCP server's process, and sees to it that none outlives us.
import { spawnSync, type ChildProcess } from "node:child_process";
import { statSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import type { Problem } from "../../core/base/problem";
import type { Command } from "../../core/lab/server-config";
import type { Process, ProcessEvent } from "../../core/mcp/platform";
import { systemCode } from "./folder";
import { OWN_COMMAND } from "./own-command";
import { STOP_SIGNALS } from "./terminal";
import spawn from "cross-spawn";

const IS_WINDOWS = process.platform === "win32";
/** The same as the official SDK passes on. Anything else may be a key. */
const INHERITED = IS_WINDOWS
  ? "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
  : "HOME LOGNAME SHELL TERM USER";
const GRACE_MS = 500;

const running = new Set<ChildProcess>();

/** The whole group, since a wrapper such as npx leaves the real server running. */
function kill({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (IS_WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"]);
    else process.kill(-pid, signal);
  } catch {
    // It has gone already.
  }
}

process.on("exit", () => running.forEach((child) => kill(child, "SIGKILL")));

/** A signal's default is to die without an `exit` event. A command that handles it will exit by itself. */
function exitOnSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
}

function environment(own: Command["env"]): Record<string, string> {
  const inherited = INHERITED.split(" ").flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  // Windows takes `Path` for `PATH`, and would be handed both.
  const isPath = ([name]: [string, string]) => (IS_WINDOWS ? name.toUpperCase() : name) === "PATH";
  const given = Object.entries(own);
  // With nvm, the node that runs us may be on no PATH that a script's first line would search.
  const PATH = [given.find(isPath)?.[1] ?? process.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
  return { ...Object.fromEntries([...inherited, ...given.filter((entry) => !isPath(entry))]), PATH };
}

/** Splits on the byte, since `readline` also breaks at U+2028, which a JSON string may hold. */
function lineSplitter(onLine: (line: string) => void, onFlood: () => void) {
  let parts: Buffer[] = [];
  let size = 0;
  function flush(): void {
    const line = Buffer.concat(parts).toString();
    [parts, size] = [[], 0];
    if (line !== "") onLine(line);
  }
  function feed(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(0x0a, start);
      parts.push(chunk.subarray(start, end === -1 ? undefined : end));
      if ((size += parts.at(-1)!.length) > LIMITS.serverMessageBytes) {
        parts = [];
        return onFlood();
      }
      if (end === -1) return;
      flush();
      start = end + 1;
    }
  }
  return { feed, flush };
}

/** The command `etabli` is this Établi, whether or not it is installed under that name. */
export function launch(
  folder: string,
  { command, args, env: own, cwd: below }: Command,
  onEvent: (event: ProcessEvent) => void,
): Process {
  const [cwd, env] = [resolve(folder, below), environment(own)];
  const refused = (problem: Problem): Process => {
    setImmediate(onEvent, { type: "failed", problem });
    return { send: () => undefined, stop: async () => undefined };
  };
  // Node would blame the command.
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    return refused({ code: "folder-missing", folder: below || folder });
  const [program, ...first] = command === "etabli" ? OWN_COMMAND : [command];
  let child: ChildProcess;
  try {
    child = spawn(program, [...first, ...args], { cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  } catch (error) {
    return refused({ code: "command-refused", command, detail: systemCode(error) });
  }
  running.add(child);
  if (running.size === 1) for (const signal of STOP_SIGNALS) process.prependListener(signal, exitOnSignal);

  let problem: Problem | undefined;
  const lines = lineSplitter(
    (text) => onEvent({ type: "stdout", text }),
    () => {
      problem = { code: "message-too-large", megabytes: inMegabytes(LIMITS.serverMessageBytes) };
      kill(child, "SIGKILL");
    },
  );
  child.stdout?.on("data", lines.feed);
  child.stderr?.setEncoding("utf8").on("data", (text: string) => onEvent({ type: "stderr", text }));
  child.stdin?.on("error", () => undefined);
  child.on("error", (error) => {
    const detail = systemCode(error);
    problem =
      detail === "ENOENT"
        ? { code: "command-not-found", command, path: env.PATH! }
        : { code: "command-refused", command, detail };
  });
  child.on("exit", () => {
    kill(child, "SIGKILL");
    // A helper that left the group could hold the pipes open for ever.
    setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), GRACE_MS).unref();
  });
  const closed = new Promise<void>((done) =>
    child.on("close", (code, signal) => {
      running.delete(child);
      if (running.size === 0) for (const each of STOP_SIGNALS) process.off(each, exitOnSignal);
      lines.flush();
      onEvent(problem ? { type: "failed", problem } : { type: "exit", code, signal });
      done();
    }),
  );
  return {
    send: (line) => child.stdin?.write(`${line}\n`),
    async stop() {
      child.stdin?.end();
      const timers = (["SIGTERM", "SIGKILL"] as const).map((signal, index) =>
        setTimeout(kill, (index + 1) * GRACE_MS, child, signal),
      );
      await closed;
      timers.forEach(clearTimeout);
    },
  };
}
