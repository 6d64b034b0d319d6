// `--cache DIR`: a file for each finished run, so that a command that is killed loses only those under way.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asList, own, parseJson } from "../../core/base/json";
import { attempt } from "../../core/base/problem";
import { hash } from "../../core/base/text";
import type { PlannedRun } from "../../core/bench/plan";
import type { RunStore } from "../../core/bench/services";
import type { Run } from "../../core/run/events";
import { systemCode } from "./folder";
import { checkWritable, writeWhole } from "./output";
import { tellOnce } from "./progress";
import { tell } from "./terminal";

const VERSION = 2;

/** A cache that fails costs only the time that it would have saved. */
export function openCache(folder: string): RunStore {
  checkWritable(join(folder, "run.json"));
  // A key holds the case's id, which may be any text.
  const fileOf = ({ series, key }: PlannedRun) => join(folder, series, `${hash(key)}.json`);
  const written = new WeakSet<Run>();

  // It has no `resultOf`: runs are scored again, so an edited check or answer needs no call.
  return {
    async runOf(planned) {
      const file = fileOf(planned);
      if (!existsSync(file)) return undefined;
      const kept = parseJson(attempt(() => readFileSync(file, "utf8")).value ?? "");
      const events = asList(own(kept, "events"));
      if (
        own(kept, "version") === VERSION &&
        own(kept, "key") === planned.key &&
        own(events.at(-1), "type") === "ended"
      )
        return { events, exchanges: [], isConcurrent: own(kept, "isConcurrent") } as unknown as Run;
      tell(`warning: ${file} is damaged or cannot be read, so its run is made again.`);
      return undefined;
    },
    keep({ type, planned, run, result, isReused }) {
      // A judge's reply that is no verdict is asked for again.
      const isFailure = type === "judged" ? result.outcome !== "pass" : result.error && !result.isUnscored;
      if (isReused || planned.perform || isFailure || written.has(run)) return;
      written.add(run);
      const { events, isConcurrent } = run;
      try {
        mkdirSync(dirname(fileOf(planned)), { recursive: true });
        writeWhole(fileOf(planned), [JSON.stringify({ version: VERSION, key: planned.key, isConcurrent, events })]);
      } catch (error) {
        tellOnce(`warning: some runs cannot be kept in ${folder} (${systemCode(error)}).`);
      }
    },
  };
}
