// `--cache DIR`: a file for each finished run, so that a command that is killed loses only those under way.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asList, own, parseJson } from "../../core/base/json";
import { hash } from "../../core/base/text";
import type { BenchEvent, RunStore } from "../../core/bench/bench";
import { seriesOf, type Cell } from "../../core/bench/cells";
import type { Run } from "../../core/run/events";
import { checkWritable, writeWhole } from "./output";
import { tell } from "./terminal";

const VERSION = 1;

export function openCache(folder: string) {
  checkWritable(join(folder, "run.json"));
  // A key holds the case's id, which may be any text.
  const fileOf = ({ key }: Cell) => join(folder, hash(seriesOf(key)), `${hash(key)}.json`);
  let reused = 0;

  const store: RunStore = {
    // Runs are scored again, so an edited check or answer needs no call.
    resultOf: () => undefined,
    async runOf(cell) {
      const file = fileOf(cell);
      if (!existsSync(file)) return undefined;
      const kept = parseJson(readFileSync(file, "utf8"));
      const events = asList(own(kept, "events"));
      if (own(kept, "version") === VERSION && own(kept, "key") === cell.key && own(events.at(-1), "type") === "ended")
        return { events, exchanges: [] } as unknown as Run;
      tell(`warning: ${file} is damaged, so its run is made again.`);
      return undefined;
    },
  };

  function onEvent(event: BenchEvent): void {
    if (!("cell" in event)) return;
    const { cell, run, result, isReused } = event;
    if (isReused) reused++;
    // A judge's reply that is no verdict is asked for again.
    const isFailure = event.type === "judged" ? result.outcome !== "pass" : result.error && !result.isUnscored;
    if (isReused || isFailure) return;
    mkdirSync(dirname(fileOf(cell)), { recursive: true });
    writeWhole(fileOf(cell), [JSON.stringify({ version: VERSION, key: cell.key, events: run.events })]);
  }

  return { store, onEvent, reused: () => reused };
}
