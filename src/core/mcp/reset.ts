// A command of a server's `reset`.
import { fail } from "../base/problem";
import { timeLimit } from "../base/time-limit";
import type { Command } from "../lab/server-config";
import type { Launch, ProcessEvent } from "./platform";

const TAIL = 400;

/** Gives its status and its last words if it failed. It is ended by `signal`, or when the time is up. */
export async function runCommand(
  launch: Launch,
  command: Command,
  seconds: number,
  signal: AbortSignal,
): Promise<string | null> {
  signal.throwIfAborted();
  const ended = new AbortController();
  let said = "";
  const end = await new Promise<Exclude<ProcessEvent, { text: string }>>((resolve) => {
    const process = launch(command, (event) => {
      if ("text" in event) said = (said + event.text).slice(-TAIL);
      else resolve(event);
    });
    const stop = () => void process.stop();
    signal.addEventListener("abort", stop, { signal: ended.signal });
    ended.signal.addEventListener("abort", timeLimit(seconds * 1000, stop).stop);
  });
  ended.abort();
  signal.throwIfAborted();
  if (end.type === "failed") fail(end.problem);
  return end.code === 0 ? null : `(${end.signal ?? end.code}) ${said.trim()}`.trim();
}
