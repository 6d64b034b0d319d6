// Launches an MCP server's process.
import type { ChildProcess } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import type { Problem } from "../../core/base/problem";
import type { Command } from "../../core/lab/server-config";
import type { Process, ProcessEvent } from "../../core/mcp/platform";
import { systemCode } from "./folder";
import { hold, IS_WINDOWS, kill } from "./leftovers";
import { OWN_COMMAND } from "./own-command";
import spawn from "cross-spawn";

/** The same as the official SDK passes on. Anything else may be a key. */
const INHERITED = {
  windows:
    "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR",
  others: "HOME LOGNAME SHELL TERM USER",
};
const GRACE_MS = 500;

export function environment(own: Command["env"], ours = process.env, isWindows = IS_WINDOWS): Record<string, string> {
  const inherited = INHERITED[isWindows ? "windows" : "others"]
    .split(" ")
    .flatMap((name) => (ours[name] ? [[name, ours[name]]] : []));
  // Windows takes `Path` for `PATH`, and would be handed both.
  const isPath = ([name]: [string, string]) => (isWindows ? name.toUpperCase() : name) === "PATH";
  const given = Object.entries(own);
  // With nvm, the node that runs us may be on no PATH that a script's first line would search.
  const PATH = [given.find(isPath)?.[1] ?? ours.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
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
  const letGo = hold(child);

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
      letGo();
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
