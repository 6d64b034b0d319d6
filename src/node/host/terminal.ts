import { AsyncLocalStorage } from "node:async_hooks";

export const EXIT = { ok: 0, gate: 1, usage: 2, engine: 3, interrupted: 130 } as const;

/** Ends the command with a message and a status. */
export class ExitError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Names and errors come from labs and servers; a control character in them could repaint the terminal. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** A message may quote a server's own lines, or a program's. Indented, they cannot pass for ours. */
export const indented = (text: string): string => text.split(/\r?\n/).map(printable).join("\n    ");

/** Within the `bench` function, what the command would say goes to its caller. */
export const listener = new AsyncLocalStorage<{ tell: (text: string) => void; said: Set<string> }>();

export function tell(text: string): void {
  const caller = listener.getStore();
  if (caller) return caller.tell(text);
  process.stderr.write(`${indented(text)}\n`);
}

/** The first column is aligned left and the others right. */
export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const line = (row: string[]) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column))));
  return cells.map((row) => line(row).join("  ")).join("\n");
}

export function showProgress(text: string): void {
  if (process.stderr.isTTY && !listener.getStore()) process.stderr.write(`\r${text}\u001b[K`);
}

/** Ctrl+C, a CI job's timeout, and a closed terminal. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The first of them stops the work, so that what has finished can be written. A second Ctrl+C ends the process. */
export function abortOnInterrupt(stopping: AbortController): void {
  for (const name of STOP_SIGNALS) process[name === "SIGINT" ? "once" : "on"](name, () => stopping.abort());
}
