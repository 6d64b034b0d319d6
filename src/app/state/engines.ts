// What each connection's server says, and so where a variant will run.
import { QueryClient } from "@tanstack/query-core";
import { createStore } from "zustand/vanilla";
import { attempt, fail, toProblem, type Attempt, type Problem } from "../../core/base/problem";
import type { ModelChoice } from "../../core/bench/model-axis";
import { parseAddress } from "../../core/engines/address";
import type { Connection } from "../../core/engines/connection";
import type { Target } from "../../core/engines/engine";
import type { EngineInfo } from "../../core/engines/engine-info";
import type { Fault } from "../../core/engines/faults";
import { defaultModel, listedModel, targetOf } from "../../core/engines/model-choice";
import { probe, SLOW_MS } from "../../core/engines/probe";
import type { Wanted } from "../../core/lab/manifest";
import { replayTarget, type Recording } from "../../core/recordings/recording";
import { explainFailure } from "../platform/explain-failure";
import { connecting, type SavedConnection } from "./connections";
import { EMBEDDED, embedded } from "./embedded";

/** With neither `info` nor `problem`, it has not answered yet. */
export interface EngineStatus {
  saved: SavedConnection;
  info?: EngineInfo;
  problem?: Problem;
  /** It keeps us waiting, or did the last time. */
  isSlow?: boolean;
}

export const CURRENT: Wanted = { engine: null, model: null };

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

function connectionOf(saved: SavedConnection): Connection {
  const { address, key } = saved;
  const { runtime } = embedded.getState();
  const { timeoutSeconds } = connecting.getState();
  return {
    address: parseAddress(address),
    key: key.trim(),
    timeoutSeconds,
    fetch: saved === IN_PAGE && runtime ? runtime.fetch : (url, init) => fetch(url, init),
    refused,
    explainFailure: (root) => explainFailure(root),
    fault: injectedFault.getState,
  };
}

type Answer = Omit<EngineStatus, "saved">;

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
    const info = await probe(connectionOf(saved), saved.api);
    engineSeen.setState(true, true);
    return { info, isSlow };
  } catch (error) {
    return { problem: toProblem(error) };
  } finally {
    clearTimeout(timer);
  }
}

export function embeddedStatus({ runtime, starting } = embedded.getState()): EngineStatus[] {
  if (runtime) return [{ saved: IN_PAGE, info: runtime.info }];
  return starting && connecting.getState().chosen === EMBEDDED
    ? [{ saved: IN_PAGE, problem: { code: "loading" } }]
    : [];
}

export const statusQuery = (saved: SavedConnection) => ({
  queryKey: keyOf(saved),
  queryFn: () => ask(saved),
  staleTime: 1000,
  refetchInterval: ({ state }: { state: { data?: Answer } }) => (state.data?.info ? WHILE_UP_MS : WHILE_DOWN_MS),
});

/** Unless one was chosen: the first that can run, else the first that is there at all. */
export function currentOf(statuses: readonly EngineStatus[]): EngineStatus | undefined {
  const { chosen } = connecting.getState();
  const isThere = ({ problem, isSlow }: EngineStatus) =>
    problem ? !["unreachable", "not-an-engine", "timeout", ...BLOCKED].includes(problem.code) : isSlow;
  return (
    statuses.find(({ saved }) => saved.name === chosen) ??
    statuses.find(({ info }) => info && defaultModel(info)) ??
    statuses.find((status) => status.info ?? isThere(status))
  );
}

export function whyNoEngine(statuses: readonly EngineStatus[]): Problem {
  const problems = statuses.flatMap(({ problem }) => problem ?? []);
  const isOverHttp = problems.some((problem) => problem.code === "unreachable" && problem.isOverHttp);
  return (
    problems.find(({ code }) => BLOCKED.includes(code)) ?? { code: "no-engine", ...(isOverHttp && { isOverHttp }) }
  );
}

/** `standIn` answers if no engine does. */
export function targetAmong(
  statuses: readonly EngineStatus[],
  wanted: Wanted,
  variant?: string,
  standIn?: Recording,
): Attempt<Target> {
  const { engine: name, model } = wanted;
  const recording = replaying.getState() ?? (currentOf(statuses) || name !== null ? undefined : standIn);
  if (recording) return { value: replayTarget(recording, wanted, variant) };
  return attempt(() => {
    const named = () =>
      statuses.find(({ saved }) => saved.name === name) ?? fail({ code: "unknown-engine", name: name ?? "" });
    const { saved, info, problem } = (name === null ? currentOf(statuses) : named()) ?? fail(whyNoEngine(statuses));
    if (!info) return fail(problem ?? { code: "loading" });
    // A single-model server may have been restarted with another model since one was picked here.
    return targetOf(connectionOf(saved), info, model ?? (info.singleModel ? null : saved.model));
  });
}

export const isNeeded = (
  { name }: SavedConnection,
  chosen: string | null,
  wanted: readonly Wanted[] | "all",
): boolean =>
  !replaying.getState() &&
  (wanted === "all" || chosen === null || name === chosen || wanted.some(({ engine }) => engine === name));

/** Asks again, since a run is named after what answers now. */
export async function freshStatuses(wanted: readonly Wanted[]): Promise<EngineStatus[]> {
  const { connections, chosen } = connecting.getState();
  const needed = connections.filter((saved) => isNeeded(saved, chosen, wanted));
  const known = () => [...needed.map((saved) => ({ saved, ...lastAnswer(saved) })), ...embeddedStatus()];
  const asked = new Map(
    needed.map((saved) => [saved, queryClient.fetchQuery({ ...statusQuery(saved), staleTime: 0 })]),
  );
  // A slow engine is waited for if a run will go to it. Any other must not hold the run up.
  await Promise.race([Promise.all(asked.values()), new Promise((resolve) => setTimeout(resolve, SLOW_MS + 1))]);
  const isUsed = (saved: SavedConnection) =>
    wanted.some(({ engine }) => (engine ?? currentOf(known())?.saved.name) === saved.name);
  await Promise.all(needed.filter(isUsed).map(async (saved) => asked.get(saved)));
  return known();
}

/** Every model of every engine that answers. */
export const modelsAmong = (statuses: readonly EngineStatus[]): (ModelChoice & { isCloud: boolean })[] =>
  statuses.flatMap(
    ({ saved, info }) => info?.models.map(({ name, isCloud }) => ({ engine: saved.name, model: name, isCloud })) ?? [],
  );

export const isCloudModel = (status: EngineStatus | undefined, model: string | undefined): boolean =>
  Boolean(status?.info && listedModel(status.info, model ?? "")?.isCloud);
