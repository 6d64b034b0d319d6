// The page as the host of a job, or of a run on the stage.
import { createStore } from "zustand/vanilla";
import type { Problem } from "../../../core/base/problem";
import type { Target } from "../../../core/engines/engine";
import type { Host } from "../../../core/job/host";
import { findTarget } from "../../../core/job/prepare";
import type { LabChoice, Wish } from "../../../core/job/targets";
import type { LabFiles } from "../../../core/lab/lab-files";
import { approvalKey, rememberApproval, modelApprovals, unapproved } from "../model-approvals";
import { nextTask, unlessAborted } from "../pacing";
import { MOST_AT_ONCE } from "../preferences";
import type { Scope } from "../scope";
import type { SessionLab } from "./lab";
import type { SessionServers } from "./servers";
import type { StandIn } from "./stand-in";
import type { Trust } from "./trust";

/** What the user is being asked. Closing the question answers null. */
export type ConsentQuestion = { answer: (isApproved: boolean | null) => void } & About;

type About = { tools: string[]; lasting: readonly Problem<"changes-last">[] } | { models: LabChoice[] };

interface Parts {
  lab: SessionLab;
  standIn: StandIn;
  servers: SessionServers;
  trust: Trust;
}

export function openHost({ id, services, signal: closing }: Scope, { lab, standIn, servers, trust }: Parts) {
  const store = createStore<{ question: ConsentQuestion | null }>(() => ({ question: null }));

  function ask(about: About, signal: AbortSignal): Promise<boolean | null> {
    signal.throwIfAborted();
    store.getState().question?.answer(null);
    return new Promise((resolve) => {
      function answer(isApproved: boolean | null): void {
        if (store.getState().question?.answer === answer) store.setState({ question: null });
        resolve(isApproved);
      }
      signal.addEventListener("abort", () => answer(null));
      store.setState({ question: { ...about, answer } });
    });
  }

  /** For work on `open`, which `stopping` ends. Closing the question about tools stops it too. */
  function hostFor(stopping = new AbortController(), open: LabFiles = lab.now()): Host {
    const signal = AbortSignal.any([closing, stopping.signal]);
    const untilStop = servers.untilStop();
    const unlessStopped = async <Value>(work: Promise<Value>) =>
      (await unlessAborted(work, signal)) ?? Promise.reject(signal.reason);
    return {
      ...services,
      signal,
      mostAtOnce: MOST_AT_ONCE,
      pause: nextTask,
      engines: (wishes) => unlessStopped(standIn.engines(wishes)),
      startServers: async (names) => ({
        ...(await unlessStopped(servers.startAll(names, untilStop))),
        lab: lab.viewOf(open),
      }),
      async refusedModels(choices, engines) {
        const models = unapproved(choices, engines, modelApprovals.getState()[id]);
        const isApproved = models.length > 0 && (await ask({ models }, signal));
        signal.throwIfAborted();
        if (!isApproved) return models;
        rememberApproval(
          id,
          models.map(({ target, model }) => approvalKey(target.address, model)),
        );
        return [];
      },
      async approveTools(gated, lasting) {
        const tools = [...new Set(gated.filter((tool) => trust.needsApproval(tool)).map(({ name }) => name))];
        const isApproved = tools.length === 0 || (await ask({ tools, lasting }, signal));
        if (isApproved === null) stopping.abort();
        signal.throwIfAborted();
        const always = gated.map(({ name }) => name).filter((name) => !tools.includes(name));
        return isApproved ? gated.length > 0 : always.length > 0 && always;
      },
    };
  }

  return {
    ...store,
    hostFor,
    /** Throws if there is none. With no wish, the current model. */
    findTarget: (wish: Wish = {}): Promise<Target> => findTarget(hostFor(), wish),
  };
}

export type SessionHost = ReturnType<typeof openHost>;
