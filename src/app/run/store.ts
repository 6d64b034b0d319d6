import { create } from "zustand";
import type { Message, ToolCall } from "../../core/chat";
import type { Tool } from "../../core/lab/tools-file";
import type { TurnExchange } from "../../core/loop/events";
import type { Problem } from "../../core/problem";
import type { ToolResult } from "../../core/tools/dispatch";
import { markBrokenRules } from "../editors/schema-marks";
import { onLabOpened, openLab } from "../lab/store";
import { runLogger } from "../log/store";
import { database, type StoredTrial } from "../storage/database";
import { stored } from "../storage/health";

/** The loop is waiting for the user. */
export type Pause =
  | { before: "model"; resume: () => void }
  | { before: "tool"; tool: Tool; call: ToolCall; resume: (decision: "run" | ToolResult) => void };

/** One run in the Run panel. */
export interface Trial extends Omit<StoredTrial, "exchanges"> {
  /** Present while it runs. */
  stop?: () => void;
  pause?: Pause;
}

interface RunState {
  /** `null` until the user types, and the first case stands in. */
  input: string | null;
  /** The id of the case that the input was taken from. */
  picked: string | null;
  /** Messages of a server's prompt, which go before the input. */
  history: Message[];
  trials: Trial[];
  /** Variants that the last Run could not start. */
  blocked: ReadonlyMap<string, Problem>;
  isStepping: boolean;
}

export const useRuns = create<RunState>(() => ({
  input: null,
  picked: null,
  history: [],
  trials: [],
  blocked: new Map(),
  isStepping: false,
}));

/** Raw bytes, by trial. They stay out of the store, since no view needs them until asked. */
export const exchanges = new Map<string, TurnExchange[]>();

export function updateTrial(id: string, change: (trial: Trial) => Partial<Trial>): void {
  useRuns.setState(({ trials }) => ({
    trials: trials.map((trial) => (trial.id === id ? { ...trial, ...change(trial) } : trial)),
  }));
}

export function stopRuns(): void {
  for (const trial of useRuns.getState().trials) trial.stop?.();
}

/** Keeps only these trials, and stops the others. */
export function keepTrials(isKept: (trial: Trial) => boolean): void {
  const { trials } = useRuns.getState();
  for (const trial of trials.filter((each) => !isKept(each))) {
    trial.stop?.();
    exchanges.delete(trial.id);
  }
  useRuns.setState({ trials: trials.filter(isKept) });
}

export function markSchemaOf({ variant, events }: Pick<Trial, "variant" | "events">): void {
  const findings = events.flatMap((event) => (event.type === "replied" ? event.findings : []));
  const errors = findings.flatMap((finding) => (finding.code === "schema-violation" ? finding.errors : []));
  markBrokenRules(variant.name, { schemaText: variant.schemaText, errors });
}

export function saveTrials(): void {
  const { id: lab } = openLab();
  const { input, trials } = useRuns.getState();
  const finished = trials
    .filter((trial) => !trial.stop)
    .map(({ stop: _stop, pause: _pause, ...trial }) => ({ ...trial, exchanges: exchanges.get(trial.id) ?? [] }));
  void stored(async () => (await database()).put("trials", { input, trials: finished }, [lab]));
}

export function setInput(input: string | null, picked: string | null = null): void {
  useRuns.setState({ input, picked, ...(picked !== null && { history: [] }) });
  saveTrials();
}

export function renameTrials(name: string, newName: string): void {
  for (const { id, variant } of useRuns.getState().trials)
    if (variant.name === name) updateTrial(id, () => ({ variant: { ...variant, name: newName } }));
  saveTrials();
}

async function loadTrials(lab: string): Promise<void> {
  keepTrials(() => false);
  useRuns.setState({ input: null, history: [], blocked: new Map() });
  const found = await stored(async () => (await database()).get("trials", [lab]));
  if (!found || openLab().id !== lab) return;
  const trials = found.trials.map(({ exchanges: raw, ...trial }) => {
    exchanges.set(trial.id, raw);
    markSchemaOf(trial);
    runLogger({ ...trial, run: trial.id, variant: trial.variant.name })({ events: trial.events, exchanges: raw });
    return trial;
  });
  useRuns.setState({ input: found.input, trials });
}

onLabOpened((lab) => void loadTrials(lab));

/** Shows a finished run, such as one of the bench's, in place of the panel's own. */
export function adoptTrial({ exchanges: raw, ...trial }: StoredTrial, input: string, picked: string): void {
  keepTrials(() => false);
  exchanges.set(trial.id, raw);
  markSchemaOf(trial);
  useRuns.setState({ input, picked, trials: [trial], blocked: new Map() });
  saveTrials();
}

/** A trial, followed by those that continue it: one column. */
export function chainFrom(trial: Trial, all: readonly Trial[]): Trial[] {
  const next = all.find(({ parent, continues }) => continues && parent === trial.id);
  return next ? [trial, ...chainFrom(next, all)] : [trial];
}
