import { createStore } from "zustand/vanilla";
import { identityOf } from "../../../core/bench/identity";
import type { RunEnded } from "../../../core/bench/services";
import type { SentRequest } from "../../../core/engines/snippets";
import type { Run } from "../../../core/run/events";
import { logLines, type LogContext, type LogLine } from "../../../core/run/log";
import { offerUndo } from "../notices";
import { batched } from "../pacing";
import { newId } from "../saving";
import type { Scope } from "../scope";
import { currentWords } from "../words";

const MOST_LINES = 5000;
const REFRESH_MS = 250;

/** Beside the lines, so that an export cannot carry a prompt or an address. */
export const requestOf = new WeakMap<LogLine, SentRequest>();

/** The lab's calls, oldest first. */
export function openLog({ signal }: Scope) {
  const store = createStore<readonly LogLine[]>(() => []);
  const pending: LogLine[] = [];
  const byTime = (a: LogLine, b: LogLine) => Number(a.time > b.time) - Number(a.time < b.time);
  const showSoon = batched(
    () => store.setState([...store.getState(), ...pending.splice(0)].toSorted(byTime).slice(-MOST_LINES), true),
    () => REFRESH_MS,
  );

  const log = {
    ...store,
    clear(): void {
      const cleared = [...store.getState(), ...pending.splice(0)];
      store.setState([], true);
      offerUndo(currentWords().log.cleared, () => (pending.push(...cleared), showSoon()), signal);
    },
    /** Gives a function to call with the run whenever it has moved on; each line is added once. */
    follow(context: LogContext): (run: Run) => void {
      let logged = 0;
      return (run) => {
        const added = logLines(run, context).slice(logged);
        logged += added.length;
        for (const line of added) {
          const exchange = line.type === "model" && run.exchanges.find(({ turn }) => turn === line.turn);
          if (exchange) requestOf.set(line, { url: exchange.url, request: exchange.request, hasKey: exchange.hasKey });
        }
        if (added.length > 0) showSoon();
        pending.push(...added);
      };
    },
    add: ({ planned, run }: RunEnded): void =>
      log.follow({ ...identityOf(planned.target), run: newId(), variant: planned.variant.name })(run),
  };
  return log;
}

export type Log = ReturnType<typeof openLog>;
