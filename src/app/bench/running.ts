import { planCells, runBench, type Cell, type Entrant, type Result } from "../../core/bench/bench";
import { checkCases } from "../../core/lab/lab";
import { eventsOf, type Run } from "../../core/loop/events";
import { fail, toProblem } from "../../core/problem";
import { entrantsOf } from "../lab/entrants";
import { newId } from "../lab/saving";
import { openLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { runLogger } from "../log/store";
import { usePreferences } from "../preferences";
import { database, originOf, under, type StoredCell, type StoredRun } from "../storage/database";
import { stored } from "../storage/health";
import { notify } from "../ui/notices";
import { currentWords } from "../words";
import { services } from "../workers/services";
import { addCells, cellKey, useBench } from "./store";

const REFRESH_MS = 120;

/** Runs that storage refused, so that their timelines still open. */
const unstoredRuns = new Map<string, StoredRun>();

export const loadRun = async (lab: string, key: string): Promise<StoredRun | undefined> =>
  unstoredRuns.get(key) ?? stored(async () => (await database()).get("runs", [lab, key]));

async function storeRun(lab: string, cell: StoredCell, run: StoredRun): Promise<void> {
  unstoredRuns.set(cell.runKey, run);
  await stored(async () => {
    const transaction = (await database()).transaction(["cells", "runs"], "readwrite");
    await Promise.all([
      transaction.objectStore("runs").put(run, [lab, cell.runKey]),
      transaction.objectStore("cells").put(cell, cellKey(lab, cell)),
      transaction.done,
    ]);
    if (unstoredRuns.get(cell.runKey) === run) unstoredRuns.delete(cell.runKey);
  });
}

/** Drops the runs that neither the grid nor this bench has a use for, and gives the keys of the rest. */
async function pruneRuns(lab: string, planned: readonly Cell[]): Promise<Set<string>> {
  const shown = [...useBench.getState().cells.values()].flatMap((cells) => [...cells.values()].flat());
  const wanted = new Set([...shown.map(({ runKey }) => runKey), ...planned.map(({ key }) => key)]);
  const { store, done } = (await database()).transaction("runs", "readwrite");
  const keys = await store.getAllKeys(under(lab));
  await Promise.all([...keys.filter(([, key]) => !wanted.has(key)).map((key) => store.delete(key)), done]);
  return new Set(keys.map(([, key]) => key));
}

function isUpToDate({ variant, case: { id, hash }, repeat, key }: Cell): boolean {
  const cell = useBench
    .getState()
    .cells.get(variant.name)
    ?.get(id)
    ?.find(({ result }) => result.repeat === repeat);
  return cell?.runKey === key && cell.result.caseHash === hash && cell.result.outcome !== "error";
}

/** Asked once, before the bench. `null` calls it off. */
async function askConsent(entrants: readonly Entrant[]): Promise<boolean | null> {
  const tools = [
    ...new Set(
      entrants.flatMap(({ variant }) => variant.tools.filter((tool) => tool.confirm).map((tool) => tool.name)),
    ),
  ];
  if (tools.length === 0) return false;
  const isApproved = await new Promise<boolean | null>((answer) => useBench.setState({ consent: { tools, answer } }));
  useBench.setState({ consent: null });
  return isApproved;
}

async function bench(afresh: boolean, controller: AbortController): Promise<void> {
  const lab = openLab();
  const view = viewOf(lab);
  const { repeats, concurrency } = usePreferences.getState();
  if (view.problem) fail(view.problem);
  const entrants = [...(await entrantsOf(view.variants)).values()].map(({ value, problem }) =>
    problem ? fail(problem) : value,
  );
  await checkCases(
    view.cases,
    entrants.map(({ variant }) => variant),
    services.validator,
  );
  const approved = await askConsent(entrants);
  if (approved === null || controller.signal.aborted) return;

  const planned = planCells(entrants, view.cases.cases, repeats, approved);
  const cells = afresh ? planned : planned.filter((cell) => !isUpToDate(cell));
  if (cells.length === 0) return notify({ text: currentWords().bench.upToDate });
  const kept = (await stored(() => pruneRuns(lab.id, planned))) ?? new Set();
  const origins = new Map(entrants.map((entrant) => [entrant.variant, originOf(entrant)]));
  const reused = new Set<Cell>();
  const began = performance.now();
  let pending: StoredCell[] = [];
  let done = 0;

  async function storedRun(cell: Cell): Promise<Run | undefined> {
    const run = afresh || !kept.has(cell.key) ? undefined : await loadRun(lab.id, cell.key);
    if (!run || eventsOf(run.events, "ended")[0]?.reason === "error") return undefined;
    reused.add(cell);
    return run;
  }

  function onResult(made: Cell, result: Result, run: Run): void {
    const { variant, key } = made;
    const origin = origins.get(variant)!;
    const cell = {
      ...origin,
      variant: variant.name,
      runKey: key,
      settings: variant.settings,
      finished: Date.now(),
      result,
    };
    pending.push(cell);
    done++;
    if (!reused.has(made))
      runLogger({ ...origin, run: newId(), variant: variant.name, began: cell.finished - result.ms })(run);
    void storeRun(lab.id, cell, { ...run, schemaText: variant.schemaText });
  }

  let leftMs: number | null = null;
  function refresh(): void {
    if (openLab().id !== lab.id) return;
    const timed = done - reused.size;
    if (pending.length > 0) {
      addCells(pending);
      leftMs = timed > 0 ? ((performance.now() - began) / timed) * (cells.length - done) : null;
    }
    pending = [];
    useBench.setState({ progress: { done, total: cells.length, leftMs, stop: () => controller.abort() } });
  }

  refresh();
  const timer = setInterval(() => pending.length > 0 && refresh(), REFRESH_MS);
  try {
    const early = await runBench(cells, {
      ...services,
      concurrency,
      signal: controller.signal,
      storedRun,
      onResult,
    });
    if (early) fail(early);
  } finally {
    clearInterval(timer);
    refresh();
  }
}

/** Runs what is stale, missing or errored; `afresh`, everything. */
export async function startBench(afresh = false): Promise<void> {
  if (useBench.getState().progress) return;
  const { id } = openLab();
  const controller = new AbortController();
  useBench.setState({ problem: null, progress: { done: 0, total: 0, leftMs: null, stop: () => controller.abort() } });
  const problem = await bench(afresh, controller).then(() => null, toProblem);
  if (openLab().id === id) useBench.setState({ progress: null, problem });
}
