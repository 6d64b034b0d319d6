// The hand-ins that an instructor has dropped on this lab. They are not stored: their runs and their inspections are,
// under no learner's name.
import { createStore } from "zustand/vanilla";
import { seriesOf } from "../../../core/bench/identity";
import type { Received } from "../../../core/exchange/received";
import type { Inspection } from "../../../core/grading/grades";
import { inDatabase } from "../../platform/database";
import { under } from "../../platform/database-schema";
import type { Scope } from "../scope";

class Classroom {
  /** Every file, in the order in which they came. */
  dropped: readonly Received[] = [];
  /** By `nameKey`, whether the instructor says that the hand-ins of a name are one learner's. */
  isOneLearner: ReadonlyMap<string, boolean> = new Map();
  /** Those that count: the latest of each learner. */
  received: readonly Received[] = [];
  inspections: readonly Inspection[] = [];
  hidesNames = false;
  /** The learners who are compared: two at most. */
  picked: readonly Received[] = [];
}

export function openClassroom({ id, storage }: Scope) {
  const store = createStore(() => new Classroom());

  function keepInspections(more: readonly Inspection[]): void {
    store.setState(({ inspections }) => ({ inspections: [...inspections, ...more] }));
    for (const { problem, promptTokens, ...origin } of more) {
      // A learner may have put their name in a file's.
      const kept = { ...origin, promptTokens, problem: problem && { ...problem, at: undefined } };
      const key = seriesOf(origin, []);
      void storage.write(`inspection ${key}`, (db) => db.put("inspections", kept, [id, key]));
    }
  }

  const loaded = inDatabase(async (db) => store.setState({ inspections: await db.getAll("inspections", under(id)) }));
  return { ...store, loaded, keepInspections };
}
