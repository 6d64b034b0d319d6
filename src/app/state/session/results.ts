// The lab's results. They are only added; what is shown of them is derived in core/bench/standings.ts.
import { createStore } from "zustand/vanilla";
import { fail } from "../../../core/base/problem";
import type { CellEvent, RunStore } from "../../../core/bench/bench";
import { isRunOf } from "../../../core/bench/cells";
import { storedVerdict } from "../../../core/bench/judging";
import {
  isWhole,
  originOf,
  SCORING,
  storedFor,
  storedUnder,
  surplusSeries,
  withResults,
  type Results,
  type StoredResult,
} from "../../../core/bench/results";
import type { Lineage } from "../../../core/bench/standings";
import { needsJudge, type Case } from "../../../core/cases/task";
import { isRecording } from "../../../core/recordings/recording";
import { scoreRun, type Result } from "../../../core/score/score";
import { inDatabase } from "../../platform/database";
import { under, type StoredRun } from "../../platform/database-schema";
import { leaving } from "../../platform/leaving";
import { storedRuns } from "../../platform/stored-runs";
import { batched } from "../pacing";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";

const AFTER_TYPING_MS = 400;

export function openResults({ id, signal, services, storage }: Scope, lab: SessionLab) {
  const store = createStore<{ results: Results; lineage: Lineage }>(() => ({ results: new Map(), lineage: new Map() }));
  const runs = storedRuns(id, storage);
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

  function add(scored: StoredResult, isNews: boolean, run?: StoredRun): void {
    const cell = { ...scored, scoring: SCORING };
    pending.set(cell.runKey, cell);
    runs.queue(cell, isNews, run);
    flushSoon();
  }

  function setLineage(lineage: Lineage): void {
    if (lineage === store.getState().lineage) return;
    store.setState({ lineage });
    void storage.write("lineage", (db) => db.put("lineage", lineage, [id]));
    storage.tell("lineage", lineage);
  }

  /** A variant that is added later under the name of a deleted one must not inherit its score. */
  function forgetDeleted(): void {
    const { lineage } = store.getState();
    const specs = lab.view().manifest?.variants;
    const kept = [...lineage].filter(([name]) => specs?.some((spec) => `${name}@`.startsWith(`${spec.name}@`)) ?? true);
    if (kept.length < lineage.size) setLineage(new Map(kept));
  }

  /** The hash of the case against which a stored run could not be scored. */
  const unscorable = new WeakMap<StoredResult, string>();

  /** Null where a rubric needs a verdict that the judge has yet to give. */
  async function scoreAgain({ runKey, result: before }: StoredResult, each: Case): Promise<Result | null> {
    const { judge, repeat, input, waitedMs, seen } = before;
    const askJudge = async (question: string) =>
      storedVerdict(results(), judge?.series ?? "", question) ?? fail({ code: "not-judged" });
    const run = await runs.load(runKey);
    const score = run && (await scoreRun(run.events, each, { ...services, signal, askJudge }));
    if (!score || score.error?.code === "not-judged") return null;
    return {
      case: each.id,
      caseHash: each.hash,
      repeat,
      input,
      waitedMs,
      ...(seen && { seen }),
      ...score,
      ...(needsJudge(each) && judge && { judge }),
    };
  }

  /** Scores stored runs again where only a case's expectations changed. It needs no engine. */
  async function rescore(): Promise<void> {
    const { cases } = lab.view().cases;
    for (const { byCase } of results().values())
      for (const each of cases)
        for (const cell of byCase.get(each.id) ?? []) {
          const isDue =
            (cell.result.caseHash !== each.hash || cell.scoring !== SCORING) && unscorable.get(cell) !== each.hash;
          if (!isDue || !isWhole(cell.result) || !isRunOf(cell.runKey, each)) continue;
          const result = await scoreAgain(cell, each);
          // The edit has queued another pass.
          if (signal.aborted || lab.view().cases.cases !== cases) return;
          if (!result) unscorable.set(cell, each.hash);
          else if (!pending.has(cell.runKey) && storedUnder(results(), cell.runKey, each.id) === cell)
            add({ ...cell, result }, false);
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

  storage.hear("results", (cells) => store.setState({ results: withResults(results(), cells) }));
  storage.hear("lineage", (lineage) => store.setState({ lineage }));

  const load = () =>
    inDatabase(async (db) => {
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

  const hasLiveScore = (variant: string): boolean =>
    (store.getState().lineage.get(variant) ?? [])
      .flatMap((series) => results().get(series) ?? [])
      .some(({ latest }) => !isRecording(latest.engine));

  const kept: RunStore = {
    resultOf(cell) {
      const result = storedFor(results(), cell)?.result;
      return result?.caseHash === cell.case.hash && !result.error ? result : undefined;
    },
    async runOf(cell) {
      const last = storedUnder(results(), cell.key, cell.case.id);
      const found = storedFor(results(), cell) ?? (last?.result.isCut && last);
      return found && runs.load(found.runKey);
    },
  };

  return {
    ...store,
    loaded: load(),
    load,
    kept,
    flush,
    rescore,
    setLineage,
    loadRun: runs.load,
    /** Gives false for a failure of the engine that would have replaced a whole run, or hidden a live score. */
    keep({ cell, result, run, isReused }: CellEvent): boolean {
      const earlier = storedFor(results(), cell);
      if ((earlier || leaving.getState()) && !isWhole(result)) return false;
      if (result.error?.code === "no-recording" && hasLiveScore(cell.variant.name)) return false;
      const { name: variant, settings, schemaText } = cell.variant;
      if (earlier && isReused) add({ ...earlier, result: { ...result, waitedMs: earlier.result.waitedMs } }, true);
      else
        add({ ...originOf(cell), variant, runKey: cell.key, settings, finished: Date.now(), result }, true, {
          ...run,
          schemaText,
        });
      return true;
    },
  };
}

export type SessionResults = ReturnType<typeof openResults>;
