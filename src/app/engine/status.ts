// What each connection's server says, and so where a variant will run.
import { queryOptions, useQueries } from "@tanstack/react-query";
import { replayTarget } from "../../core/bench/recording";
import { parseAddress } from "../../core/engines/address";
import type { Connection } from "../../core/engines/connection";
import type { Target } from "../../core/engines/engine";
import type { EngineInfo } from "../../core/engines/engine-info";
import { defaultModel, listedModel, targetOf } from "../../core/engines/model-choice";
import { probe, SLOW_MS } from "../../core/engines/probe";
import type { Settings } from "../../core/lab/manifest";
import { attempt, fail, toProblem, type Attempt, type Problem } from "../../core/problem";
import { EMBEDDED, useEmbedded } from "../embedded/store";
import { queryClient } from "../query-client";
import { useConnections, type SavedConnection } from "./connections";
import { exampleRecording, loadExampleRecording, useExampleRecordings, useRecordedModel } from "./example-recordings";
import { explainFailure } from "./explain-failure";
import { useFault } from "./fault";
import { useRecording } from "./replay";

/** With neither `info` nor `problem`, it has not answered yet. */
export interface EngineStatus {
  saved: SavedConnection;
  info?: EngineInfo;
  problem?: Problem;
  /** It keeps us waiting, or did the last time. */
  isSlow?: boolean;
}

type Wanted = Pick<Settings, "engine" | "model">;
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

/** Kept for the life of the tab. */
const refused: Connection["refused"] = new Map();

function connectionOf(saved: SavedConnection): Connection {
  const { address, key } = saved;
  const { runtime } = useEmbedded.getState();
  const { timeoutSeconds } = useConnections.getState();
  return {
    address: parseAddress(address),
    key: key.trim(),
    timeoutSeconds,
    fetch: saved === IN_PAGE && runtime ? runtime.fetch : (url, init) => fetch(url, init),
    refused,
    explainFailure: (root) => explainFailure(root),
    fault: useFault.getState,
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
    return { info: await probe(connectionOf(saved), saved.api), isSlow };
  } catch (error) {
    return { problem: toProblem(error) };
  } finally {
    clearTimeout(timer);
  }
}

function embeddedStatus({ runtime, starting } = useEmbedded.getState()): EngineStatus[] {
  if (runtime) return [{ saved: IN_PAGE, info: runtime.info }];
  return starting && useConnections.getState().chosen === EMBEDDED
    ? [{ saved: IN_PAGE, problem: { code: "loading" } }]
    : [];
}

const statusQuery = (saved: SavedConnection) =>
  queryOptions({
    queryKey: keyOf(saved),
    queryFn: () => ask(saved),
    staleTime: 1000,
    refetchInterval: ({ state }) => (state.data?.info ? WHILE_UP_MS : WHILE_DOWN_MS),
  });

/** Unless one was chosen: the first that can run, else the first that is there at all. */
export function currentOf(statuses: readonly EngineStatus[]): EngineStatus | undefined {
  const { chosen } = useConnections.getState();
  const isThere = ({ problem, isSlow }: EngineStatus) =>
    problem ? !["unreachable", "not-an-engine", "timeout", ...BLOCKED].includes(problem.code) : isSlow;
  return (
    statuses.find(({ saved }) => saved.name === chosen) ??
    statuses.find(({ info }) => info && defaultModel(info)) ??
    statuses.find((status) => status.info ?? isThere(status))
  );
}

export const whyNoEngine = (statuses: readonly EngineStatus[]): Problem =>
  statuses.find(({ problem }) => problem && BLOCKED.includes(problem.code))?.problem ?? { code: "no-engine" };

export function targetAmong(statuses: readonly EngineStatus[], wanted: Wanted, variant?: string): Attempt<Target> {
  const { engine: name, model } = wanted;
  const recording = useRecording.getState() ?? (currentOf(statuses) || name !== null ? undefined : exampleRecording());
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

const isNeeded = ({ name }: SavedConnection, chosen: string | null, wanted: readonly Wanted[] | "all"): boolean =>
  !useRecording.getState() &&
  (wanted === "all" || chosen === null || name === chosen || wanted.some(({ engine }) => engine === name));

/** Only the connections that are in use are asked, unless `"all"` are. */
export function useEngineStatuses(wanted: readonly Wanted[] | "all"): EngineStatus[] {
  const { connections, chosen } = useConnections();
  // Whoever asks for statuses goes on to find a target, which a recording changes.
  useRecording();
  useExampleRecordings();
  useRecordedModel();
  useEmbedded(({ runtime, starting }) => runtime ?? starting !== null);
  const answers = useQueries({
    queries: connections.map((saved) => ({ ...statusQuery(saved), enabled: isNeeded(saved, chosen, wanted) })),
  });
  return [...connections.map((saved, index) => ({ saved, ...answers[index]?.data })), ...embeddedStatus()];
}

/** Asks again, since a run is named after what answers now. */
export async function freshStatuses(wanted: readonly Wanted[]): Promise<EngineStatus[]> {
  const { connections, chosen } = useConnections.getState();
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
  const statuses = known();
  if (!currentOf(statuses) && !useRecording.getState()) await loadExampleRecording();
  return statuses;
}

export const useTarget = (wanted: Wanted = CURRENT): Attempt<Target> =>
  targetAmong(useEngineStatuses([wanted]), wanted);

/** The model whose recording answers for the open lab, because no engine does. */
export function useStandIn(): string | undefined {
  const statuses = useEngineStatuses([]);
  const model = useRecordedModel();
  const hasAnswers = statuses.every(({ info, problem }) => info ?? problem);
  return hasAnswers && !currentOf(statuses) && !useRecording.getState() ? model : undefined;
}

export interface ModelChoice {
  engine: string;
  model: string;
}

/** Every model of every engine that answers. */
export const modelsAmong = (statuses: readonly EngineStatus[]): (ModelChoice & { isCloud: boolean })[] =>
  statuses.flatMap(
    ({ saved, info }) => info?.models.map(({ name, isCloud }) => ({ engine: saved.name, model: name, isCloud })) ?? [],
  );

export const isCloudModel = (status: EngineStatus | undefined, model: string | undefined): boolean =>
  Boolean(status?.info && listedModel(status.info, model ?? "")?.isCloud);
