import { scoreRun } from "../../core/bench/score";
import type { Message } from "../../core/chat";
import type { Target } from "../../core/engines/engine";
import type { Expect } from "../../core/lab/expect";
import type { Variant } from "../../core/lab/variant";
import { openingMessages } from "../../core/loop/conversation";
import { eventsOf, type RunEvent, type TurnExchange } from "../../core/loop/events";
import { runLoop, type Hooks } from "../../core/loop/loop";
import type { Problem } from "../../core/problem";
import { entrantsOf } from "../lab/entrants";
import { newId } from "../lab/saving";
import { openLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { runLogger } from "../log/store";
import { poolOf } from "../servers/pools";
import { originOf } from "../storage/database";
import { services } from "../workers/services";
import { inputOf, subjectOf } from "./input";
import { turnOn } from "./slots";
import { needsUser } from "./stepping";
import { exchanges, keepTrials, markSchemaOf, saveTrials, updateTrial, useRuns, type Pause } from "./store";
import { addDelta, clearStreamed } from "./streaming";

interface TrialPlan {
  variant: Variant;
  target: Target;
  messages: Message[];
  expect: Expect;
  parent: string | null;
  continues: boolean;
  given: number;
}

function userHooks(id: string, signal: AbortSignal, onPause: () => void): Required<Hooks> {
  const pause = <Answer>(describe: (resume: (answer: Answer) => void) => Pause) =>
    new Promise<Answer>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      onPause();
      updateTrial(id, () => ({ pause: describe(resolve) }));
    }).finally(() => updateTrial(id, () => ({ pause: undefined })));
  const isStepping = () => useRuns.getState().isStepping;
  return {
    beforeModel: async () => (isStepping() ? pause<void>((resume) => ({ before: "model", resume })) : undefined),
    async beforeTool(tool, call) {
      return isStepping() || needsUser(tool) ? pause((resume) => ({ before: "tool", tool, call, resume })) : "run";
    },
  };
}

export async function runTrial({
  variant,
  target,
  messages,
  expect,
  parent,
  continues,
  given,
}: TrialPlan): Promise<void> {
  const id = newId();
  const controller = new AbortController();
  const { signal } = controller;
  const turn = turnOn(target.engine, signal);
  const hooks = userHooks(id, signal, turn.release);
  const raw: TurnExchange[] = [];
  const origin = originOf({ variant, target });
  const current = () => useRuns.getState().trials.find((trial) => trial.id === id);
  const log = runLogger({ ...origin, run: id, variant: variant.name });

  function onEvent(event: RunEvent): void {
    if (event.type === "ended") turn.release();
    updateTrial(id, ({ events }) => ({ events: [...events, event] }));
    if (event.type === "replied" || event.type === "ended") clearStreamed(id);
    const trial = current();
    if (trial) log({ events: trial.events, exchanges: raw });
    if (trial && (event.type === "started" || event.type === "replied")) markSchemaOf(trial);
  }

  exchanges.set(id, raw);
  useRuns.setState(({ trials }) => ({
    trials: [
      ...trials,
      {
        id,
        variant,
        ...origin,
        events: [],
        score: null,
        parent,
        continues,
        given,
        stop: () => controller.abort(),
      },
    ],
  }));
  const { events } = await runLoop({
    ...services,
    servers: poolOf,
    variant,
    target,
    messages,
    signal,
    async beforeModel() {
      await hooks.beforeModel();
      await turn.take();
    },
    beforeTool: hooks.beforeTool,
    onEvent,
    onDelta: (delta) => addDelta(id, delta),
    onExchange: (exchange) => raw.push(exchange),
  });
  const score =
    eventsOf(events, "ended")[0]?.reason === "stopped" ? null : await scoreRun(events, expect, services.validator);
  updateTrial(id, () => ({ score, stop: undefined }));
  if (current()) saveTrials();
}

/** Sends the input through every variant. If it is a case's input, the case's history and checks come with it. */
export async function startRuns(): Promise<void> {
  const lab = openLab();
  const view = viewOf(lab);
  const input = inputOf(useRuns.getState().input, view);
  if (input.trim() === "") return;
  const { history, expect } = subjectOf(input, view, useRuns.getState());
  const { entrants } = await entrantsOf(lab);
  if (openLab().id !== lab.id) return;
  const blocked = new Map<string, Problem>();
  keepTrials(() => false);
  for (const [name, { value, problem }] of entrants) {
    if (problem) blocked.set(name, problem);
    else {
      const messages = openingMessages(value.variant, input, history);
      void runTrial({ ...value, messages, expect, parent: null, continues: false, given: messages.length });
    }
  }
  useRuns.setState({ blocked });
}
