// The lab's results. They are only added; what is shown of them is derived in core/report/standings.ts.
import { createStore } from "zustand/vanilla";
import { fail } from "../../../core/base/problem";
import { inputHashOf, originOf } from "../../../core/bench/identity";
import { storedVerdict } from "../../../core/bench/judging";
import type { PlannedRun } from "../../../core/bench/plan";
import {
  isScoredFor,
  isWhole,
  isWorse,
  SCORING,
  storedUnder,
  surplusSeries,
  withResults,
  type Results,
  type StoredResult,
} from "../../../core/bench/results";
import type { RunEnded, RunStore } from "../../../core/bench/services";
import { needsJudge, type Case } from "../../../core/cases/task";
import { callProblems } from "../../../core/lab/check-calls";
import { isRecording } from "../../../core/recordings/recording";
import type { VerdictRule } from "../../../core/report/rule";
import { withBenched, type Lineage } from "../../../core/report/standings";
import { NO_STORED_RULES, withRenamedVariant, withRule, type StoredRules } from "../../../core/report/stored-bench";
import { toolsToScore } from "../../../core/score/observe";
import { namesOfCase, scoreRun, type Result } from "../../../core/score/score";
import { inDatabase } from "../../platform/database";
import { under, type StoredRun } from "../../platform/database-schema";
import { leaving } from "../../platform/leaving";
import { storedRuns } from "../../platform/stored-runs";
import { upgradedResults, withRecognised } from "../../platform/upgrade";
import { batched } from "../pacing";
import type { Scope } from "../scope";
import type { SessionLab } from "./lab";

const AFTER_TYPING_MS = 400;

export function openResults({ id, signal, services, storage }: Scope, lab: SessionLab) {
  const store = createStore<{ results: Results; lineage: Lineage; rules: StoredRules }>(() => ({
    results: new Map(),
    lineage: new Map(),
    rules: NO_STORED_RULES,
  }));
  const runs = storedRuns(id, storage);
  const pending = new Map<string, StoredResult>();
  const results = () => store.getState().results;
  const variants = () => lab.view().variants.flatMap(({ read }) => read?.variant ?? []);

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
    const kept = { ...scored, scoring: SCORING };
    pending.set(kept.runKey, kept);
    runs.queue(kept, isNews, run);
    flushSoon();
  }

  function setLineage(lineage: Lineage): void {
    if (lineage === store.getState().lineage) return;
    store.setState({ lineage });
    void storage.write("lineage", (db) => db.put("lineage", lineage, [id]));
    storage.tell("lineage", lineage);
  }

  function setRules(rules: StoredRules): void {
    store.setState({ rules });
    void storage.write("rules", (db) => db.put("rules", rules, [id]));
    storage.tell("rules", rules);
  }

  const setBaseline = (baseline: string | null) => setRules({ ...store.getState().rules, baseline });

  /** A variant that is added later under the name of a deleted one must not inherit its score. */
  function forgetDeleted(): void {
    const { lineage, rules } = store.getState();
    const specs = lab.view().manifest?.variants;
    const kept = [...lineage].filter(([name]) => specs?.some((spec) => `${name}@`.startsWith(`${spec.name}@`)) ?? true);
    if (kept.length < lineage.size) setLineage(new Map(kept));
    if (rules.baseline !== null && specs?.every(({ name }) => name !== rules.baseline)) setBaseline(null);
  }

  /** The hash of the case against which a stored run could not be scored. */
  const unscorable = new WeakMap<StoredResult, string>();

  /** Null where a rubric needs a verdict that the judge has yet to give. */
  async function scoreAgain({ runKey, variant, result: before }: StoredResult, each: Case): Promise<Result | null> {
    const { judge, repeat, input, waitedMs, seen } = before;
    const askJudge = async (question: string) =>
      storedVerdict(results(), judge?.series ?? "", question) ?? fail({ code: "not-judged" });
    const run = await runs.load(runKey);
    const tools = run?.tools ?? variants().find(({ name }) => name === variant)?.tools;
    const problems = async () => (await callProblems(lab.view(), services.validator, [variant])).get(each);
    const score =
      run &&
      (await scoreRun(run.events, each, {
        ...services,
        signal,
        tools,
        hasSchema: Boolean(run.schemaText),
        callProblems: problems,
        askJudge,
      }));
    if (!score || score.error?.code === "not-judged") return null;
    return {
      ...namesOfCase(each),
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
    // What an interrupted pass left waiting was scored for the cases before the edit, and is due again.
    if (pending.size > 0) void flush();
    const { cases } = lab.view().cases;
    for (const { byCase } of results().values())
      for (const each of cases)
        for (const kept of byCase.get(each.id) ?? []) {
          const isDue =
            (!isScoredFor(kept.result, each) || kept.scoring !== SCORING) && unscorable.get(kept) !== each.hash;
          if (!isDue || !isWhole(kept.result) || kept.inputHash !== inputHashOf(each)) continue;
          const result = await scoreAgain(kept, each);
          // The edit has queued another pass.
          if (signal.aborted || lab.view().cases.cases !== cases) return;
          if (!result) unscorable.set(kept, each.hash);
          else if (!pending.has(kept.runKey) && storedUnder(results(), kept.series, each.id, kept.runKey) === kept)
            add({ ...kept, result }, false);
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
    const recognised = withRecognised(results(), variants());
    if (recognised !== results()) store.setState({ results: recognised });
  });

  storage.hear("results", (found) => store.setState({ results: withResults(results(), found) }));
  storage.hear("rules", (rules) => store.setState({ rules }));
  storage.hear("lineage", (lineage) => store.setState({ lineage }));

  const load = () =>
    inDatabase(async (db) => {
      const [found, lineage = new Map<string, string[]>(), rules = NO_STORED_RULES] = await Promise.all([
        db.getAll("results", under(id)),
        db.get("lineage", [id]),
        db.get("rules", [id]),
      ]);
      const all = new Map(withResults(results(), upgradedResults(found, variants())));
      for (const series of surplusSeries(
        all,
        [...lineage.values()].flatMap(([latest]) => latest ?? []),
      )) {
        all.delete(series.id);
        void runs.drop(series);
      }
      store.setState({ results: all, lineage, rules });
      forgetDeleted();
    });

  const hasLiveScore = (variant: string): boolean =>
    (store.getState().lineage.get(variant) ?? [])
      .flatMap((series) => results().get(series) ?? [])
      .some(({ latest }) => !isRecording(latest.engine));

  const storedFor = ({ series, case: { id: caseId }, key }: PlannedRun) => storedUnder(results(), series, caseId, key);

  const stored: RunStore = {
    resultOf(planned) {
      const result = storedFor(planned)?.result;
      return result && isScoredFor(result, planned.case) && !result.error && !result.isCut ? result : undefined;
    },
    async runOf(planned) {
      const result = storedFor(planned)?.result;
      return result && (isWhole(result) || result.isCut) ? runs.load(planned.key) : undefined;
    },
    failedBefore({ variant, series, case: { id: caseId } }) {
      const before = store
        .getState()
        .lineage.get(variant.name)
        ?.find((each) => each !== series);
      const earlier =
        results()
          .get(before ?? "")
          ?.byCase.get(caseId) ?? [];
      return earlier.some(({ result }) => result.outcome === "wrong" || result.outcome === "invalid");
    },
  };

  /** Gives false for a failure that would have replaced a better record, or hidden a live score. */
  function keep({ type, planned, result, run, isReused }: RunEnded): boolean {
    const earlier = storedFor(planned);
    if (earlier && isWorse(result, earlier.result, isReused)) return false;
    if (type === "judged" && result.outcome !== "pass" && earlier?.result.outcome === "pass") return false;
    if (leaving.getState() && !isWhole(result)) return false;
    if (result.error?.code === "no-recording" && hasLiveScore(planned.variant.name)) return false;
    const { series, inputHash, key: runKey, variant } = planned;
    const isShown = type !== "awaiting-judge";
    if (earlier && isWhole(earlier.result) && isReused) {
      if (isShown) add({ ...earlier, result: { ...result, waitedMs: earlier.result.waitedMs } }, true);
      return true;
    }
    const about = { variant: variant.name, settings: variant.settings, finished: Date.now() };
    const made = { ...originOf(planned), series, inputHash, runKey, ...about, result, scoring: SCORING };
    const whole = { ...run, schemaText: variant.schemaText, tools: toolsToScore(run.events, variant.tools) };
    if (isShown) add(made, true, whole);
    else {
      // Only for a page that is closed before the judge has its turn. Until then it is no error.
      runs.queue(made, false, whole);
      flushSoon();
    }
    return true;
  }

  return {
    ...store,
    loaded: load(),
    load,
    stored,
    has: (planned: PlannedRun): boolean => storedFor(planned) !== undefined,
    keep,
    flush,
    rescore,
    setBaseline,
    loadRun: runs.load,
    /** `firsts` has a run of each variant. One that is stopped before it keeps showing its earlier score. */
    beginBench(firsts: readonly PlannedRun[]): void {
      const { lineage } = store.getState();
      // Benches that stored nothing must not push out those that did.
      const known = new Map([...lineage].map(([name, all]) => [name, all.filter((series) => results().has(series))]));
      setLineage(firsts.reduce<Lineage>((all, { variant, series }) => withBenched(all, variant.name, series), known));
    },
    keepRule: (rule: VerdictRule) => setRules(withRule(store.getState().rules, rule)),
    /** The third is the state from before the edit, which made the old name look deleted. */
    rename(name: string, newName: string, { lineage, rules }: { lineage: Lineage; rules: StoredRules }): void {
      setLineage(new Map([...lineage].map(([each, series]) => [each === name ? newName : each, series])));
      setRules(withRenamedVariant(rules, name, newName));
    },
  };
}

export type SessionResults = ReturnType<typeof openResults>;
