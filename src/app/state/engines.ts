// What each connection's server says, and so where a variant will run.
import { QueryClient } from "@tanstack/query-core";
import { createStore } from "zustand/vanilla";
import { toProblem, type Attempt, type Problem } from "../../core/base/problem";
import type { ModelChoice } from "../../core/bench/model-axis";
import { parseAddress } from "../../core/engines/address";
import type { Connection } from "../../core/engines/connection";
import type { Fault } from "../../core/engines/faults";
import { defaultModel, listedModel } from "../../core/engines/model-choice";
import { probe, SLOW_MS } from "../../core/engines/probe";
import { wantedBy, type Engines, type KnownEngine, type Wish } from "../../core/job/targets";
import type { Recording } from "../../core/recordings/recording";
import type { Runtime } from "../platform/embedded-runtime";
import { explainFailure } from "../platform/explain-failure";
import { connecting, type Connections, type SavedConnection } from "./connections";
import { EMBEDDED, embedded } from "./embedded";

export interface EngineStatus extends KnownEngine {
  saved: SavedConnection;
  /** It keeps us waiting, or did the last time. */
  isSlow?: boolean;
}

export interface PageEngines extends Engines {
  all: readonly EngineStatus[];
  current: Attempt<EngineStatus>;
}

/** The browser does not let us look, which says nothing of whether an engine is there. */
const BLOCKED = ["permission-denied", "mixed-content"];

const WHILE_DOWN_MS = 2000;
const WHILE_UP_MS = 15_000;

const IN_PAGE: SavedConnection = {
  name: EMBEDDED,
  address: "http://in-this-page.invalid",
  api: "llama",
  key: "",
  model: null,
};

// By default every query pauses while the browser is offline, but a local engine still answers.
export const queryClient = new QueryClient({ defaultOptions: { queries: { networkMode: "always", retry: false } } });

/** While one is loaded, it answers in place of every engine. */
export const replaying = createStore<Recording | null>(() => null);

/** Not stored: a reload always turns it off. */
export const injectedFault = createStore<Fault | null>(() => null);

/** Whether an engine has answered since the user was last told that a recording stands in. */
export const engineSeen = createStore<boolean>(() => false);

/** Kept for the life of the tab. */
const refused: Connection["refused"] = new Map();

function connectionOf({ address, key }: SavedConnection, timeoutSeconds: number, runtime?: Runtime): Connection {
  return {
    address: parseAddress(address),
    key: key.trim(),
    timeoutSeconds,
    fetch: runtime?.fetch ?? ((url, init) => fetch(url, init)),
    refused,
    explainFailure: (root) => explainFailure(root),
    fault: injectedFault.getState,
  };
}

type Answer = Pick<EngineStatus, "info" | "problem" | "isSlow">;

const keyOf = ({ address, api, key }: SavedConnection) => ["engine", address, api, key];
const lastAnswer = (saved: SavedConnection) => queryClient.getQueryData<Answer>(keyOf(saved));

async function ask(saved: SavedConnection): Promise<Answer> {
  let isSlow = false;
  const timer = setTimeout(() => {
    isSlow = true;
    const { info, problem } = lastAnswer(saved) ?? {};
    // What has timed out is not taken for an engine again each time that it is asked.
    if (problem?.code !== "timeout") queryClient.setQueryData<Answer>(keyOf(saved), { info, isSlow });
  }, SLOW_MS);
  try {
    const info = await probe(connectionOf(saved, connecting.getState().timeoutSeconds), saved.api);
    engineSeen.setState(true, true);
    return { info, isSlow };
  } catch (error) {
    return { problem: toProblem(error) };
  } finally {
    clearTimeout(timer);
  }
}

export const statusQuery = (saved: SavedConnection) => ({
  queryKey: keyOf(saved),
  queryFn: () => ask(saved),
  staleTime: 1000,
  refetchInterval: ({ state }: { state: { data?: Answer } }) => (state.data?.info ? WHILE_UP_MS : WHILE_DOWN_MS),
});

/** Unless one was chosen: the first that can run, else the first that is there at all. */
function currentOf(statuses: readonly EngineStatus[], chosen: string | null): EngineStatus | undefined {
  const isThere = ({ problem, isSlow }: EngineStatus) =>
    problem ? !["unreachable", "not-an-engine", "timeout", ...BLOCKED].includes(problem.code) : isSlow;
  return (
    statuses.find(({ name }) => name === chosen) ??
    statuses.find(({ info }) => info && defaultModel(info)) ??
    statuses.find((status) => status.info ?? isThere(status))
  );
}

function whyNoEngine(statuses: readonly EngineStatus[]): Problem {
  const problems = statuses.flatMap(({ problem }) => problem ?? []);
  const isOverHttp = problems.some((problem) => problem.code === "unreachable" && problem.isOverHttp);
  return (
    problems.find(({ code }) => BLOCKED.includes(code)) ?? { code: "no-engine", ...(isOverHttp && { isOverHttp }) }
  );
}

/** What the page knows of its connections, apart from their answers. */
export interface Setup extends Connections {
  runtime: Runtime | null;
  isStarting: boolean;
  replay: Recording | null;
}

export function enginesOf(setup: Setup, answerOf: (saved: SavedConnection) => Answer | undefined): PageEngines {
  const { connections, chosen, timeoutSeconds, runtime, isStarting, replay } = setup;
  const statusOf = (saved: SavedConnection, answer?: Answer, own?: Runtime): EngineStatus => ({
    saved,
    name: saved.name,
    // A single-model server may have been restarted with another model since one was picked here.
    model: answer?.info?.singleModel ? null : saved.model,
    connection: () => ({
      ...connectionOf(saved, timeoutSeconds, own),
      explainFailure(root) {
        // Or the page would take it for running until it is next asked.
        if (!own) void queryClient.prefetchQuery({ ...statusQuery(saved), staleTime: 0 });
        return explainFailure(root);
      },
    }),
    ...answer,
  });
  const all = connections.map((saved) => statusOf(saved, answerOf(saved)));
  if (runtime) all.push(statusOf(IN_PAGE, { info: runtime.info }, runtime));
  else if (isStarting && chosen === EMBEDDED) all.push(statusOf(IN_PAGE, { problem: { code: "loading" } }));
  const value = currentOf(all, chosen);
  return {
    all,
    current: value ? { value } : { problem: whyNoEngine(all) },
    isFound: chosen === null,
    replay: replay ?? undefined,
  };
}

export const isNeeded = (
  { name }: SavedConnection,
  { chosen, replay }: Setup,
  wishes: readonly Wish[] | "all",
): boolean =>
  !replay &&
  (wishes === "all" || chosen === null || name === chosen || wishes.some((wish) => wantedBy(wish).engine === name));

function setupNow(): Setup {
  const { runtime, starting } = embedded.getState();
  return { ...connecting.getState(), runtime, isStarting: starting !== null, replay: replaying.getState() };
}

/** As they last answered. */
export const knownEngines = (): PageEngines => enginesOf(setupNow(), lastAnswer);

/** Asks again, since a run is named after what answers now. */
export async function freshEngines(wishes: readonly Wish[]): Promise<PageEngines> {
  const needed = setupNow().connections.filter((saved) => isNeeded(saved, setupNow(), wishes));
  const known = () => enginesOf({ ...setupNow(), connections: needed }, lastAnswer);
  const asked = new Map(
    needed.map((saved) => [saved, queryClient.fetchQuery({ ...statusQuery(saved), staleTime: 0 })]),
  );
  // A slow engine is waited for if a run will go to it. Any other must not hold the run up.
  await Promise.race([Promise.all(asked.values()), new Promise((resolve) => setTimeout(resolve, SLOW_MS + 1))]);
  const isUsed = ({ name }: SavedConnection) =>
    wishes.some((wish) => (wantedBy(wish).engine ?? known().current.value?.name) === name);
  await Promise.all(needed.filter(isUsed).map(async (saved) => asked.get(saved)));
  return known();
}

/** Every model of every engine that answers. */
export const modelsAmong = (
  statuses: readonly EngineStatus[],
): (ModelChoice & { engine: string; isCloud: boolean })[] =>
  statuses.flatMap(
    ({ saved, info }) => info?.models.map(({ name, isCloud }) => ({ engine: saved.name, model: name, isCloud })) ?? [],
  );

export const isCloudModel = (status: EngineStatus | undefined, model: string | undefined): boolean =>
  Boolean(status?.info && listedModel(status.info, model ?? "")?.isCloud);
