import {
  byModel,
  planCells,
  runBench,
  type Approval,
  type Cell,
  type Entrant,
  type Result,
} from "../../core/bench/bench";
import { resultsOf, type VariantResults } from "../../core/bench/report";
import { checkCases } from "../../core/lab/lab";
import { changedPaths } from "../../core/lab/merge";
import { eventsOf, type Run } from "../../core/loop/events";
import { fail, toProblem } from "../../core/problem";
import { entrantsOf } from "../lab/entrants";
import { newId } from "../lab/saving";
import { openLab, type OpenLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { runLogger } from "../log/store";
import { putEntry, useNotebook } from "../notebook/store";
import { usePreferences } from "../preferences";
import { needsApproval } from "../servers/trust";
import { originOf, type StoredCell } from "../storage/database";
import { stored } from "../storage/health";
import { notify } from "../ui/notices";
import { allCurrentWords } from "../words";
import { comparedModels, NO_MODELS } from "./model-choice";
import { loadRun, pruneRuns, runsStored, storeRun } from "./runs";
import { addCells, useBench } from "./store";

/** Showing scores takes longer with more cases, so it is then done less often. */
const refreshMs = (cases: number): number => Math.min(2000, Math.max(120, cases));

/** Lets the page answer the user between two steps that each go through every cell. A timer would crawl in a hidden tab. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", resolve);
    port1.start();
    port2.postMessage(null);
  });

function currentResult({ variant, case: { id, hash }, repeat, key }: Cell): Result | undefined {
  const cell = useBench
    .getState()
    .cells.get(variant.name)
    ?.get(id)
    ?.find(({ result }) => result.repeat === repeat);
  return cell?.runKey === key && cell.result.caseHash === hash ? cell.result : undefined;
}

const isDone = (result?: Result): boolean => result !== undefined && result.outcome !== "error";

/** Keeps the results of the lab as it was when the bench began. */
async function addToNotebook(
  lab: OpenLab,
  entrants: readonly Entrant[],
  plans: ReadonlyMap<Entrant, Cell[]>,
): Promise<void> {
  const { manifest, cases } = viewOf(lab);
  const variants: VariantResults[] = [];
  let [done, planned] = [0, 0];
  for (const entrant of entrants) {
    const cells = plans.get(entrant) ?? [];
    const results = cells.map(currentResult).filter((result) => result !== undefined);
    variants.push(resultsOf(entrant, cases.cases, results));
    done += results.filter(isDone).length;
    planned += cells.length;
    await nextTask();
  }
  if (openLab().id !== lab.id || done === 0) return;
  putEntry(lab.id, {
    time: Date.now(),
    title: manifest?.title ?? "",
    manifest: lab.manifest,
    files: lab.files,
    cases: new Map(cases.cases.map(({ id, hash }) => [id, hash])),
    variants: variants.filter((variant) => variant.results.length > 0),
    isPartial: done < planned,
    note: "",
  });
}

/** Asked once, before the bench. `null` calls it off. */
async function askConsent(entrants: readonly Entrant[]): Promise<Approval | null> {
  const gated = entrants.flatMap(({ variant }) => variant.tools.filter((tool) => tool.confirm));
  const tools = [...new Set(gated.filter(needsApproval).map(({ name }) => name))];
  if (tools.length === 0) return gated.length > 0;
  const isApproved = await new Promise<boolean | null>((answer) => useBench.setState({ consent: { tools, answer } }));
  useBench.setState({ consent: null });
  const always = gated.map(({ name }) => name).filter((name) => !tools.includes(name));
  return isApproved === false && always.length > 0 ? always : isApproved;
}

/** What any bench needs first: engines, servers, usable cases and the user's consent. Null if the user calls it off. */
export async function prepareBench(lab: OpenLab, only: readonly string[] | undefined, models = NO_MODELS) {
  const view = viewOf(lab);
  if (view.problem) fail(view.problem);
  const { entrants: found, services } = await entrantsOf(lab, only, models);
  const entrants = [...found.values()].map(({ value, problem }) => (problem ? fail(problem) : value));
  await checkCases(
    view.cases,
    entrants.map(({ variant }) => variant),
    services.validator,
  );
  const approved = await askConsent(entrants);
  return approved === null ? null : { entrants, services, approved, cases: view.cases.cases };
}

async function bench(afresh: boolean, only: readonly string[] | undefined, controller: AbortController): Promise<void> {
  const lab = openLab();
  const { repeats, concurrency } = usePreferences.getState();
  const prepared = await prepareBench(lab, only, only ? NO_MODELS : comparedModels());
  if (!prepared || controller.signal.aborted) return;
  const { entrants, services, approved, cases } = prepared;
  const plans = new Map<Entrant, Cell[]>();
  for (const entrant of byModel(entrants)) {
    await nextTask();
    plans.set(entrant, planCells([entrant], cases, repeats, approved));
  }
  await nextTask();
  const planned = [...plans.values()].flat();
  const cells = afresh ? planned : planned.filter((cell) => !isDone(currentResult(cell)));
  if (cells.length === 0) {
    // Results may be up to date because they were scored again, under an answer key that the notebook has not seen.
    const latest = useNotebook.getState().entries.at(-1);
    if (!latest || changedPaths(latest.files, lab.files).length > 0) await addToNotebook(lab, entrants, plans);
    return notify({ text: allCurrentWords().bench.upToDate });
  }
  const kept = (await stored(() => pruneRuns(lab.id, planned))) ?? new Set();
  const origins = new Map(entrants.map((entrant) => [entrant.variant, originOf(entrant)]));
  const madeNow = new Set<string>();
  const reused = new Set<Cell>();
  const began = performance.now();
  let pending: StoredCell[] = [];
  let done = 0;

  async function storedRun(cell: Cell): Promise<Run | undefined> {
    // A variant that is identical to an earlier one shares its runs, so that a key never stands for two.
    const run = !madeNow.has(cell.key) && (afresh || !kept.has(cell.key)) ? undefined : await loadRun(lab.id, cell.key);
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
    madeNow.add(key);
    done++;
    if (!reused.has(made)) runLogger({ ...origin, run: newId(), variant: variant.name })(run);
    storeRun(lab.id, cell, { ...run, schemaText: variant.schemaText });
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
  const timer = setInterval(() => pending.length > 0 && refresh(), refreshMs(cases.length));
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
    await runsStored();
    if (done > 0) await addToNotebook(lab, entrants, plans);
  }
}

/** Runs what is stale, missing or errored; `afresh`, everything. `only` names some variants. */
export async function startBench(afresh = false, only?: readonly string[]): Promise<void> {
  if (useBench.getState().progress) return;
  const { id } = openLab();
  const controller = new AbortController();
  useBench.setState({ problem: null, progress: { done: 0, total: 0, leftMs: null, stop: () => controller.abort() } });
  const problem = await bench(afresh, only, controller).then(() => null, toProblem);
  if (openLab().id === id) useBench.setState({ progress: null, problem });
}
