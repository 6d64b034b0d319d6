// The Run panel: its input, and the trials made of it.
import { createStore } from "zustand/vanilla";
import type { Message } from "../../../core/base/chat";
import { toProblem, type Problem } from "../../../core/base/problem";
import { judgeAsker, type BenchEvent } from "../../../core/bench/bench";
import { canSend, subjectOf, type RunInput } from "../../../core/lab/run-input";
import { plainTask, type Case, type Task } from "../../../core/lab/task";
import type { Tool } from "../../../core/lab/tools-file";
import { openingMessages } from "../../../core/run/conversation";
import { eventsOf, NOTHING_STREAMED, type Run, type Streamed } from "../../../core/run/events";
import { statesFor } from "../../../core/run/fork";
import { succeeded } from "../../../core/tools/dispatch";
import { inDatabase } from "../../platform/database";
import { notifyProblem, offerUndo } from "../notices";
import { batched, unlessAborted } from "../pacing";
import { currentWords } from "../words";
import type { SessionLab } from "./lab";
import type { Log } from "./log";
import type { SessionResults } from "./results";
import type { Scope } from "./scope";
import type { SessionScreen } from "./screen";
import type { SessionServers } from "./servers";
import type { Targets } from "./targets";
import { taskOf, type Trial } from "./trial";
import { runTrial, type TrialPlan } from "./trial-runner";
import type { Trust } from "./trust";

interface RunState extends RunInput {
  trials: Trial[];
  /** Variants that the last Run could not start. */
  blocked: ReadonlyMap<string, Problem>;
  /** Runs that are still waiting for their engine or servers to answer. */
  starting: number;
  isStepping: boolean;
}

interface Parts {
  lab: SessionLab;
  screen: SessionScreen;
  targets: Targets;
  servers: SessionServers;
  trust: Trust;
  results: SessionResults;
  log: Log;
}

const FRAME_MS = 16;

const typedIn = ({ input, vars = {} }: Task) => ({ input, vars });

export function openTrials(
  { id, signal, services }: Scope,
  { lab, screen, targets, servers, trust, results, log }: Parts,
) {
  const store = createStore<RunState>(() => ({
    input: null,
    vars: {},
    picked: null,
    history: [],
    trials: [],
    blocked: new Map(),
    starting: 0,
    isStepping: false,
  }));
  /** The text of replies that are still arriving. Only the step that shows it listens. */
  const streamed = createStore<ReadonlyMap<string, Streamed>>(() => new Map());
  const arrived = new Map<string, Streamed>();
  const showStreamed = batched(
    () => streamed.setState(new Map(arrived), true),
    () => FRAME_MS,
  );
  const trials = () => store.getState().trials;
  const needsUser = (tool: Tool) => trust.needsApproval(tool) || tool.runner.kind === "manual";
  const subject = () => subjectOf(lab.view(), store.getState());
  let starts = new AbortController();

  function markSchema({ variant, events }: Trial): void {
    const findings = eventsOf(events, "replied").flatMap((event) => event.findings);
    const errors = findings.flatMap((finding) => (finding.code === "schema-violation" ? finding.errors : []));
    screen.markRules(variant.name, { schemaText: variant.schemaText, errors });
  }

  const loaded = inDatabase(async (db) => {
    const found = await db.get("trials", [id]);
    for (const trial of found?.trials ?? []) {
      markSchema(trial);
      log.follow({ ...trial, run: trial.id, variant: trial.variant.name })(trial);
    }
    if (found)
      store.setState(({ input, vars }) => ({
        ...found,
        input: input ?? found.input,
        vars: { ...found.vars, ...vars },
      }));
  });

  function change(part: Partial<RunState>): void {
    store.setState(part);
    // A session that has closed must not write over the next one's.
    if (signal.aborted) return;
    void loaded.then(() =>
      inDatabase((db) =>
        db.put(
          "trials",
          { input: store.getState().input, vars: store.getState().vars, trials: trials().filter(({ stop }) => !stop) },
          [id],
        ),
      ),
    );
  }

  /** Stops and takes away those that are not kept, and gives those of them that had finished. */
  function keepOnly(isKept: (trial: Trial) => boolean, added: readonly Trial[] = []): Trial[] {
    const gone = trials().filter((trial) => !isKept(trial));
    change({ trials: [...trials().filter(isKept), ...added] });
    for (const trial of gone) trial.stop?.();
    return gone.filter(({ stop }) => !stop);
  }

  function offerBack(gone: readonly Trial[]): void {
    const root = gone.find(({ parent }) => parent === null);
    const names = gone.map(({ variant }) => variant.name);
    const putBack = () => {
      keepOnly(({ variant }) => !names.includes(variant.name), gone);
      change(root ? typedIn(taskOf(root)) : { input: null });
    };
    offerUndo(currentWords().run.replaced, putBack, signal);
  }

  async function run(plan: TrialPlan): Promise<Trial> {
    let follow: ((run: Run) => void) | undefined;
    const ended = await runTrial(plan, { ...services, servers: servers.poolOf }, signal, {
      pausesAt: (tool) => store.getState().isStepping || (tool !== undefined && needsUser(tool)),
      onChange(trial) {
        const at = trials().findIndex((each) => each.id === trial.id);
        if (!follow) store.setState({ trials: [...trials(), trial] });
        else if (at === -1) return;
        // The variant may have been renamed meanwhile.
        else store.setState({ trials: trials().with(at, { ...trial, variant: trials()[at]!.variant }) });
        (follow ??= log.follow({ ...trial, run: trial.id, variant: trial.variant.name }))(trial);
        if (["started", "replied"].includes(trial.events.at(-1)?.type ?? "")) markSchema(trial);
      },
      onStream(trial, soFar) {
        arrived.set(trial, soFar);
        if (soFar === NOTHING_STREAMED) arrived.delete(trial);
        showStreamed();
      },
    });
    change({});
    return ended;
  }

  /** Its verdicts are stored with the bench's. */
  const judge: TrialPlan["judge"] = (stopping) => async (question) => {
    function onEvent(event: BenchEvent): void {
      if (event.type !== "judged") return;
      results.keep(event);
      log.add(event);
    }
    return judgeAsker(await targets.judge(), { ...services, signal: stopping, store: results.kept, onEvent })(question);
  };

  /** Null if it is stopped before `work` has ended. */
  async function whenReady<T>(work: Promise<T>): Promise<T | null> {
    store.setState(({ starting }) => ({ starting: starting + 1 }));
    const ready = loaded.then(() => work);
    return unlessAborted(ready, AbortSignal.any([signal, starts.signal])).finally(() =>
      store.setState(({ starting }) => ({ starting: starting - 1 })),
    );
  }

  function cancelStarts(): void {
    starts.abort();
    starts = new AbortController();
  }

  /** Lets go every run that waits only because of step-by-step mode, not for a consent or a result. */
  function nextStep(among: readonly Trial[] = trials()): void {
    for (const { pause } of among) {
      if (pause?.before === "model") pause.resume();
      else if (pause?.before === "tool" && !needsUser(pause.tool))
        pause.resume(pause.typed ? succeeded(pause.typed) : "run");
    }
  }

  return {
    ...store,
    streamed,
    loaded,
    needsUser,
    subject,
    keepOnly,
    nextStep,
    setInput: (input: string | null) => change({ input, picked: null }),
    setVariable: (name: string, value: string) => change({ vars: { ...store.getState().vars, [name]: value } }),
    pick: (each: Case) => change({ ...typedIn(each), picked: each.id, history: [] }),
    setStepping(isStepping: boolean): void {
      store.setState({ isStepping });
      if (!isStepping) nextStep();
    },
    typeResult: (paused: Trial, typed: string) =>
      store.setState({
        trials: trials().map((trial) =>
          trial.id === paused.id && trial.pause?.before === "tool"
            ? { ...trial, pause: { ...trial.pause, typed } }
            : trial,
        ),
      }),
    rename: (name: string, newName: string) =>
      change({
        trials: trials().map((trial) =>
          trial.variant.name === name ? { ...trial, variant: { ...trial.variant, name: newName } } : trial,
        ),
      }),
    stop(): void {
      if (store.getState().starting > 0) servers.stopStarting();
      cancelStarts();
      for (const trial of trials()) trial.stop?.();
    },
    /** Sends the input through every variant. If it is a case's input, the case's history and checks come with it. */
    async start(): Promise<void> {
      const task = subject();
      if (!canSend(task)) return;
      cancelStarts();
      const { found } = (await whenReady(targets.entrants(lab.now()))) ?? {};
      if (!found) return;
      const blocked = new Map([...found].flatMap(([name, { problem }]) => (problem ? [[name, problem] as const] : [])));
      store.setState({ blocked });
      const gone = keepOnly(({ variant }) => blocked.has(variant.name));
      if (gone.some(({ parent }) => parent !== null)) offerBack(gone);
      const made = [...found.values()].flatMap(({ value }) => {
        const messages = value && openingMessages(value.variant, task);
        return value && messages
          ? run({ ...value, messages, task, judge, parent: null, continues: false, given: messages.length })
          : [];
      });
      const hasFailed = (trial: Trial) => trial.score?.error !== undefined;
      const isOfAnotherEngine = (trial: Trial) => gone.every(({ engine }) => engine !== trial.engine);
      const ended = await Promise.all(made);
      if (
        gone.some((trial) => !hasFailed(trial)) &&
        ended.some((trial) => hasFailed(trial) || isOfAnotherEngine(trial))
      )
        offerBack(gone);
    },
    /** Runs other messages through the variant as it was in `from`, so that they are the only thing that changed. */
    async fork(from: Trial, messages: Message[], continues: boolean): Promise<void> {
      const { variant } = from;
      const target = await whenReady(targets.of(variant.settings)).catch((error: unknown) =>
        notifyProblem(toProblem(error)),
      );
      const states = statesFor(from.events, messages);
      // The case's checks are about the case's input, not about an edited conversation.
      if (target)
        await run({
          variant,
          target,
          messages,
          states,
          task: plainTask(""),
          parent: from.id,
          continues,
          given: Math.min(from.given, messages.length),
        });
    },
    /** Shows a finished run, such as one of the bench's, in place of the panel's own. */
    adopt(trial: Trial, picked: string): void {
      const gone = keepOnly(() => false, [trial]);
      if (gone.some(({ parent }) => parent !== null)) offerBack(gone);
      markSchema(trial);
      change({ ...typedIn(taskOf(trial)), picked, blocked: new Map() });
    },
  };
}

export type Trials = ReturnType<typeof openTrials>;
