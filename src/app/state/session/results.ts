// The lab's results. They are only added; what is shown of them is derived in core/bench/standings.ts.
import { createStore } from "zustand/vanilla";
import type { BenchEvent, RunStore } from "../../../core/bench/bench";
import { isRunOf } from "../../../core/bench/cells";
import {
  originOf,
  storedFor,
  storedUnder,
  surplusSeries,
  withResults,
  type Results,
  type StoredResult,
} from "../../../core/bench/results";
import type { Lineage } from "../../../core/bench/standings";
import { scoreRun } from "../../../core/score/score";
import { inDatabase } from "../../platform/database";
import { under, type StoredRun } from "../../platform/database-schema";
import { storedRuns } from "../../platform/stored-runs";
import { batched } from "../pacing";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";

const AFTER_TYPING_MS = 400;

export function openResults({ id, signal, services }: Scope, lab: SessionLab) {
  const store = createStore<{ results: Results; lineage: Lineage }>(() => ({ results: new Map(), lineage: new Map() }));
  const runs = storedRuns(id);
  const pending = new Map<string, StoredResult>();
  const results = () => store.getState().results;

  function flush(): Promise<void> {
    if (pending.size > 0) store.setState({ results: withResults(results(), [...pending.values()]) });
    pending.clear();
    return runs.write();
  }
  // Showing scores takes longer with more cases, so it is then done less often.
  const flushSoon = batched(
    () => void flush(),
    () => Math.min(2000, Math.max(120, lab.view().cases.cases.length)),
  );

  function add(cell: StoredResult, run?: StoredRun): void {
    pending.set(cell.runKey, cell);
    runs.queue(cell, run);
    flushSoon();
  }

  function setLineage(lineage: Lineage): void {
    if (lineage === store.getState().lineage) return;
    store.setState({ lineage });
    void inDatabase((db) => db.put("lineage", lineage, [id]));
  }

  /** A variant that is added later under the name of a deleted one must not inherit its score. */
  function forgetDeleted(): void {
    const { lineage } = store.getState();
    const specs = lab.view().manifest?.variants;
    const kept = [...lineage].filter(([name]) => specs?.some((spec) => `${name}@`.startsWith(`${spec.name}@`)) ?? true);
    if (kept.length < lineage.size) setLineage(new Map(kept));
  }

  const unscorable = new WeakSet<StoredResult>();

  /** Scores stored runs again where only a case's expectations changed. It needs no engine. */
  async function rescore(): Promise<void> {
    const { cases } = lab.view().cases;
    for (const { byCase } of results().values())
      for (const each of cases)
        for (const cell of byCase.get(each.id) ?? []) {
          if (
            cell.result.caseHash === each.hash ||
            cell.result.error ||
            !isRunOf(cell.runKey, each) ||
            unscorable.has(cell)
          )
            continue;
          const run = await runs.load(cell.runKey);
          const score = run && (await scoreRun(run.events, each.expect, services.validator));
          // The edit has queued another pass.
          if (signal.aborted || lab.view().cases.cases !== cases) return;
          if (!score || score.error) unscorable.add(cell);
          else if (!pending.has(cell.runKey) && storedUnder(results(), cell.runKey, each.id) === cell)
            add({ ...cell, result: { ...cell.result, ...score, caseHash: each.hash } });
        }
    await flush();
  }
  const rescoreSoon = batched(
    () => void rescore(),
    () => AFTER_TYPING_MS,
  );

  store.subscribe(rescoreSoon);
  lab.subscribe(({ view }, before) => {
    if (view.manifest !== before.view.manifest) forgetDeleted();
    if (view.cases !== before.view.cases) rescoreSoon();
  });

  const loaded = inDatabase(async (db) => {
    const [cells, lineage = new Map<string, string[]>()] = await Promise.all([
      db.getAll("cells", under(id)),
      db.get("lineage", [id]),
    ]);
    const all = new Map(withResults(results(), cells));
    for (const series of surplusSeries(
      all,
      [...lineage.values()].flatMap(([latest]) => latest ?? []),
    )) {
      all.delete(series);
      void runs.drop(series);
    }
    store.setState({ results: all, lineage });
    forgetDeleted();
  });

  const kept: RunStore = {
    resultOf(cell) {
      const result = storedFor(results(), cell)?.result;
      return result?.caseHash === cell.case.hash ? result : undefined;
    },
    async runOf(cell) {
      const found = storedFor(results(), cell);
      return found && runs.load(found.runKey);
    },
  };

  return {
    ...store,
    loaded,
    kept,
    flush,
    rescore,
    setLineage,
    loadRun: runs.load,
    /** Gives false for an error that would have replaced a scored run. */
    keep({ cell, result, run, isReused }: Extract<BenchEvent, { type: "finished" }>): boolean {
      const earlier = storedFor(results(), cell);
      if (earlier && result.error) return false;
      const { name: variant, settings, schemaText } = cell.variant;
      if (earlier && isReused) add({ ...earlier, result });
      else
        add(
          { ...originOf(cell), variant, runKey: cell.key, settings, finished: Date.now(), result },
          { ...run, schemaText },
        );
      return true;
    },
  };
}

export type SessionResults = ReturnType<typeof openResults>;
