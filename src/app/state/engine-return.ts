// Once an engine answers again, nothing on the page goes on saying that it does not.
import { createStore } from "zustand/vanilla";
import { attempt, type Problem, type ProblemCode } from "../../core/base/problem";
import { parseAddress } from "../../core/engines/address";
import { connecting } from "./connections";
import { embedded } from "./embedded";
import { knownEngines, queryClient, type PageEngines } from "./engines";
import { notices, notify } from "./notices";
import { wordAsPast } from "./words";

/** Each is disproved by any answer of the engine. */
const OUTAGES: readonly ProblemCode[] = [
  "no-engine",
  "unreachable",
  "connection-broken",
  "origin-refused",
  "permission-denied",
  "mixed-content",
  "not-an-engine",
  "loading",
];
const OF_ITS_SETUP: readonly ProblemCode[] = ["wrong-key", "timeout", "no-models", "unknown-model", "unknown-engine"];

export const isEngineFault = ({ code }: Problem): boolean => OUTAGES.includes(code) || OF_ITS_SETUP.includes(code);

const addressOf = (problem: Problem) => ("address" in problem ? problem.address : undefined);

/** Whether this is an outage that has ended. */
export function isOver(problem: Problem, { all, current }: PageEngines): boolean {
  const address = addressOf(problem);
  const goesOn = all.some(({ problem: now }) => now?.code === problem.code && addressOf(now) === address);
  if (goesOn || !OUTAGES.includes(problem.code)) return false;
  if (address === undefined) return current.value?.info !== undefined;
  return all.some(({ info, saved }) => info && attempt(() => parseAddress(saved.address).root).value === address);
}

const gistOf = ({ all, current }: PageEngines): string =>
  JSON.stringify([
    current.value?.name,
    all.map(({ saved, info, problem }) => [
      saved.address,
      saved.model,
      info?.models.map(({ name }) => name),
      problem?.code,
    ]),
  ]);

/** It changes only when what could run does, and not at each of the engines' answers. */
export const engineNews = createStore<PageEngines>(knownEngines);

function follow(): void {
  const now = knownEngines();
  if (gistOf(now) !== gistOf(engineNews.getState())) engineNews.setState(now, true);
}
for (const source of [queryClient.getQueryCache(), connecting, embedded]) source.subscribe(follow);

engineNews.subscribe((engines) => {
  wordAsPast(engines.all.some(({ info }) => info) ? (problem) => isOver(problem, engines) : null);
  const fault = notices.getState()?.problem;
  if (fault && isOver(fault, engines)) notify(null);
});
