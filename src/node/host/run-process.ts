// Runs a command of the user's to its end, and leaves nothing of it behind.
import type { ChildProcess } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { LIMITS } from "../../core/base/limits";
import { attempt } from "../../core/base/problem";
import { systemCode } from "./folder";
import { hold, IS_WINDOWS, kill } from "./leftovers";
import spawn from "cross-spawn";

/** For a helper that has got away, and holds the pipes open. */
const GRACE_MS = 500;

export interface Ended {
  stdout: string;
  stderr: string;
  /** Its exit status, or the signal that ended it. */
  status: string;
  /** The system's reason, if it never started. */
  unstarted?: string;
  hasFlooded?: true;
}

/** A helper in a session of its own has left the group, but still has our variables. Only Linux shows them. */
function killMarked(mark: string): void {
  for (const pid of (attempt(() => readdirSync("/proc")).value ?? []).map(Number).filter(Boolean))
    attempt(() => readFileSync(`/proc/${pid}/environ`).includes(mark) && process.kill(pid, "SIGKILL"));
}

/** `mark` is a random text that is in `env`, and in no other process's. `signal` kills it. */
export async function runProcess(
  [program, ...args]: readonly [string, ...string[]],
  { env, mark, signal }: { env: NodeJS.ProcessEnv; mark: string; signal: AbortSignal },
): Promise<Ended> {
  const ended: Ended = { stdout: "", stderr: "", status: "" };
  let child: ChildProcess;
  try {
    child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"], detached: !IS_WINDOWS, windowsHide: true });
  } catch (error) {
    return { ...ended, unstarted: systemCode(error) };
  }
  const letGo = hold(child);
  const stop = () => kill(child, "SIGKILL");
  signal.addEventListener("abort", stop);
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      if (ended.hasFlooded) return;
      ended[name] += text;
      if (ended[name].length <= LIMITS.replyBytes) return;
      ended.hasFlooded = true;
      stop();
    });
  child.on("error", (error) => (ended.unstarted = systemCode(error)));
  child.on("exit", () => {
    stop();
    killMarked(mark);
    setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), GRACE_MS).unref();
  });
  ended.status = await new Promise((done) => child.on("close", (code, cause) => done(cause ?? String(code))));
  letGo();
  signal.removeEventListener("abort", stop);
  return ended;
}
