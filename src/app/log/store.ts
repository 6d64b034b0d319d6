import { create } from "zustand";
import type { SentRequest } from "../../core/engines/snippets";
import type { Run } from "../../core/loop/events";
import { logLines, type LogContext, type LogLine } from "../../core/loop/log";
import { onLabOpened } from "../lab/store";

export const MOST_LINES = 5000;
const REFRESH_MS = 250;

/** The open lab's calls, oldest first. */
export const useLog = create<readonly LogLine[]>(() => []);

/** Beside the lines, so that an export cannot carry a prompt or an address. */
export const requestOf = new WeakMap<LogLine, SentRequest>();

let pending: LogLine[] = [];

function flush(): void {
  const added = pending;
  pending = [];
  useLog.setState(
    (lines) =>
      [...lines, ...added].toSorted((a, b) => Number(a.time > b.time) - Number(a.time < b.time)).slice(-MOST_LINES),
    true,
  );
}

export function clearLog(): void {
  pending = [];
  useLog.setState([], true);
}

onLabOpened(clearLog);

/** Gives a function to call with the run whenever it has moved on; each line is added once. */
export function runLogger(context: LogContext): (run: Run) => void {
  let logged = 0;
  return (run) => {
    const added = logLines(run, context).slice(logged);
    logged += added.length;
    for (const line of added) {
      const exchange = line.type === "model" && run.exchanges.find(({ turn }) => turn === line.turn);
      if (exchange) requestOf.set(line, { url: exchange.url, request: exchange.request, hasKey: exchange.hasKey });
    }
    if (pending.length === 0 && added.length > 0) setTimeout(flush, REFRESH_MS);
    pending.push(...added);
  };
}
