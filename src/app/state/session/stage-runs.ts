// Running the input of the Run panel, and forking what came of it.
import { createStore } from "zustand/vanilla";
import type { Message } from "../../../core/base/chat";
import { fail } from "../../../core/base/problem";
import { succeeded } from "../../../core/base/tool-result";
import { originOf } from "../../../core/bench/identity";
import { judgeAsker } from "../../../core/bench/judging";
import { NO_MODELS } from "../../../core/bench/model-axis";
import type { VariantOnModel } from "../../../core/bench/plan";
import type { BenchEvent } from "../../../core/bench/services";
import { needsJudge, plainTask, type Case, type Task } from "../../../core/cases/task";
import { resolveVariants } from "../../../core/job/prepare";
import { judgeWishes } from "../../../core/job/stored-standings";
import { judgeWish } from "../../../core/job/targets";
import { callProblems } from "../../../core/lab/check-calls";
import { canSend, subjectOf } from "../../../core/lab/run-input";
import type { Tool } from "../../../core/lab/tools-file";
import { isRecording } from "../../../core/recordings/recording";
import { openingMessages } from "../../../core/run/conversation";
import { eventsOf, NOTHING_STREAMED, type Run, type Streamed } from "../../../core/run/events";
import { madeFor, statesFor } from "../../../core/run/fork";
import { replaying } from "../engines";
import { offerUndo } from "../notices";
import { batched, unlessAborted } from "../pacing";
import type { Scope } from "../scope";
import type { PanelState } from "../stage/run-history";
import { openRunPanel, typedIn } from "../stage/run-panel";
import {
  chainFrom,
  hasFailed,
  hasText,
  isAmong,
  isMain,
  rootOf,
  stalenessOf,
  taskOf,
  wasStopped,
  type StageRun,
} from "../stage/stage-run";
import { runOnStage, type StageRunPlan } from "../stage/stage-runner";
import { openStageWorlds } from "../stage/stage-worlds";
import { currentWords } from "../words";
import type { SessionHost } from "./host";
import type { SessionLab } from "./lab";
import type { Log } from "./log";
import type { SessionResults } from "./results";
import { shownAmong, type SessionScreen } from "./screen";
import type { SessionServers } from "./servers";
import type { Trust } from "./trust";

interface Parts {
  lab: SessionLab;
  screen: SessionScreen;
  host: SessionHost;
  servers: SessionServers;
  trust: Trust;
  results: SessionResults;
  log: Log;
}

const FRAME_MS = 16;

const isLive = (stageRun: StageRun): boolean => !isRecording(stageRun.engine) && !hasFailed(stageRun);

/** A recorded run takes nothing from a live one, which stays beside it with its conversation. */
const setAside = (stageRuns: readonly StageRun[]): StageRun[] =>
  stageRuns
    .filter((stageRun) => isLive(rootOf(stageRun, stageRuns)))
    .map((stageRun) => (stageRun.parent === null ? { ...stageRun, isSetAside: true } : stageRun));

export function openStageRuns(scope: Scope, { lab, screen, host, servers, trust, results, log }: Parts) {
  const { signal, services } = scope;
  const panel = openRunPanel(scope);
  const { store, change } = panel;
  /** The text of replies that are still arriving. Only the step that shows it listens. */
  const streamed = createStore<ReadonlyMap<string, Streamed>>(() => new Map());
  const arrived = new Map<string, Streamed>();
  const showStreamed = batched(
    () => streamed.setState(new Map(arrived), true),
    () => FRAME_MS,
  );
  const stageRuns = () => store.getState().stageRuns;
  const needsUser = (tool: Tool) => trust.needsApproval(tool) || tool.runner.kind === "manual";
  const subject = () => subjectOf(lab.view(), store.getState());
  const withServers = { ...services, servers: (name: string) => servers.poolOf(name) };
  const worlds = openStageWorlds(withServers, stageRuns);
  store.subscribe(worlds.endUnwanted);
  let starts = new AbortController();

  function markSchema({ variant, events }: StageRun): void {
    const findings = eventsOf(events, "replied").flatMap((event) => event.findings);
    const errors = findings.flatMap((finding) => (finding.code === "schema-violation" ? finding.errors : []));
    screen.markRules(variant.name, { schemaText: variant.schemaText, errors });
  }

  const loaded = panel.loaded.then((found) => {
    for (const stageRun of found) {
      markSchema(stageRun);
      log.follow({ ...stageRun, run: stageRun.id, variant: stageRun.variant.name })(stageRun);
    }
    return undefined;
  });

  async function run(plan: StageRunPlan, inPlaceOf: readonly StageRun[] = []): Promise<StageRun> {
    let follow: ((run: Run) => void) | undefined;
    const world = worlds.take(plan.variant, plan.continues ? plan.parent : null);
    const problems = async () =>
      (await callProblems(lab.view(), services.validator, [plan.variant.name], [plan.task])).get(plan.task);
    const ended = await runOnStage({ ...plan, world }, { ...withServers, callProblems: problems }, signal, {
      pausesAt: (tool) => store.getState().isStepping || (tool !== undefined && needsUser(tool)),
      onChange(stageRun) {
        const at = stageRuns().findIndex((each) => each.id === stageRun.id);
        if (!follow) panel.add(stageRun, inPlaceOf);
        else if (at === -1) return;
        // The variant may have been renamed meanwhile.
        else store.setState({ stageRuns: stageRuns().with(at, { ...stageRun, variant: stageRuns()[at]!.variant }) });
        (follow ??= log.follow({ ...stageRun, run: stageRun.id, variant: stageRun.variant.name }))(stageRun);
        if (["started", "replied"].includes(stageRun.events.at(-1)?.type ?? "")) markSchema(stageRun);
        if (stageRun.parent !== null && stageRun.events.length === 1) change({});
      },
      onStream(stageRun, soFar) {
        arrived.set(stageRun, soFar);
        if (soFar === NOTHING_STREAMED) arrived.delete(stageRun);
        showStreamed();
      },
    });
    worlds.keep(ended, world);
    const problem = ended.score?.error;
    const isUnrecorded = problem?.code === "no-recording" && inPlaceOf.some(isLive);
    if (isUnrecorded && isAmong(ended, stageRuns()))
      store.setState(({ blocked }) => ({ blocked: new Map(blocked).set(ended.variant.name, problem) }));
    panel.end(ended, isUnrecorded || (inPlaceOf.length > 0 && wasStopped(ended) && !hasText(ended)));
    return ended;
  }

  /** Its verdicts are stored with the bench's. */
  const judge: StageRunPlan["judge"] = (stopping) => async (question) => {
    const onEvent = (event: BenchEvent) => (event.type === "judged" ? log.add(event) : undefined);
    const { judge: wanted, language } = lab.view().manifest ?? {};
    const target = { ...(await host.findTarget(judgeWish(wanted, NO_MODELS))), language };
    const kept = { ...results.stored, keep: results.keep };
    return judgeAsker(target, { ...services, signal: stopping, store: kept, onEvent })(question);
  };

  /** Null if it is stopped before `work` has ended. */
  async function whenReady<T>(work: Promise<T>): Promise<T | null> {
    store.setState(({ starting }) => ({ starting: starting + 1 }));
    const ready = Promise.all([work, loaded]).then(([value]) => value);
    return unlessAborted(ready, AbortSignal.any([signal, starts.signal])).finally(() =>
      store.setState(({ starting }) => ({ starting: starting - 1 })),
    );
  }

  /** Whether Run would only send again what is being answered, as when it is pressed twice. */
  function isUnderWay(ready: readonly VariantOnModel[], task: Task): boolean {
    const same = ready.flatMap(
      (each) =>
        stageRuns().find(
          (own) => isMain(own) && own.variant.name === each.variant.name && !stalenessOf(own, [], originOf(each), task),
        ) ?? [],
    );
    const isWhole = same.length === ready.length && !same.some((own) => hasFailed(own) || wasStopped(own));
    return isWhole && same.some((own) => own.stop && !own.pause);
  }

  function cancelStarts(): void {
    starts.abort();
    starts = new AbortController();
  }

  function stop(): void {
    if (store.getState().starting > 0) servers.stopStarting();
    cancelStarts();
    for (const stageRun of stageRuns()) stageRun.stop?.();
  }

  /** Lets go every run that waits only because of step-by-step mode, not for a consent or a result. */
  function nextStep(among: readonly StageRun[] = stageRuns()): void {
    for (const { pause, variant } of among) {
      if (pause?.before === "model") pause.resume();
      else if (pause?.before === "tool" && !needsUser(pause.tool))
        pause.resume(pause.typed ? succeeded(pause.typed, variant.language) : "run");
    }
  }

  return {
    ...store,
    streamed,
    loaded,
    needsUser,
    subject,
    states: panel.states,
    rename: panel.rename,
    look: worlds.look,
    bringBack: (state: PanelState) => panel.bringBack(state.stageRuns),
    stop,
    nextStep,
    setInput: (input: string | null) => change({ input, picked: null }),
    setVariable: (name: string, value: string) => change({ vars: { ...store.getState().vars, [name]: value } }),
    pick: (each: Case) => change({ ...typedIn(each), picked: each.id, history: [] }),
    setStepping(isStepping: boolean): void {
      store.setState({ isStepping });
      if (!isStepping) nextStep();
    },
    typeResult: (paused: StageRun, typed: string) =>
      store.setState({
        stageRuns: stageRuns().map((stageRun) =>
          stageRun.id === paused.id && stageRun.pause?.before === "tool"
            ? { ...stageRun, pause: { ...stageRun.pause, typed } }
            : stageRun,
        ),
      }),
    /** Sends the input through every variant. If it is a case's input, the case's history and checks come with it. */
    async start(): Promise<void> {
      const task = subject();
      if (!canSend(task)) return;
      cancelStarts();
      const view = lab.view();
      const variants = shownAmong(view.variants, screen.getState().hiddenVariants).map(({ spec }) => spec.name);
      const resolving = resolveVariants(
        view,
        { variants },
        host.hostFor(starts),
        needsJudge(task) ? judgeWishes(view, NO_MODELS) : [],
      );
      const { found, others } = (await whenReady(resolving)) ?? {};
      if (!found) return;
      // Otherwise the user would be asked about the judge again, once the replies have come.
      const refusal = others?.find(({ problem }) => problem?.code === "model-unapproved");
      for (const name of refusal ? found.keys() : []) found.set(name, { problem: refusal!.problem! });
      const blocked = new Map([...found].flatMap(([name, { problem }]) => (problem ? [[name, problem] as const] : [])));
      store.setState({ blocked });
      const ready = [...found.values()].flatMap(({ value }) => value ?? []);
      if (isUnderWay(ready, task)) return;
      const before = panel.settled();
      const runsOf = (name: string) => before.filter(({ variant }) => variant.name === name);
      const onRecording = ready.filter(({ target }) => isRecording(target.engine.label));
      panel.show([
        ...stageRuns().filter(({ variant }) => blocked.has(variant.name)),
        ...onRecording.flatMap(({ variant }) => setAside(runsOf(variant.name))),
      ]);
      const gone = () => before.filter((stageRun) => !isAmong(stageRun, stageRuns()));
      const offerBack = () => panel.offerBack(currentWords().run.replaced, before);
      if (gone().some(({ parent }) => parent !== null)) offerBack();
      const made = ready.map((each) => {
        const messages = openingMessages(each.variant, task);
        const plan = { ...each, messages, task, judge, parent: null, continues: false, given: messages.length };
        return run(plan, runsOf(each.variant.name));
      });
      const isWorse = (stageRun: StageRun) =>
        hasFailed(stageRun) || wasStopped(stageRun) || before.every(({ engine }) => engine !== stageRun.engine);
      const ended = (await Promise.all(made)).filter((stageRun) => isAmong(stageRun, stageRuns()));
      if (gone().some((stageRun) => !hasFailed(stageRun)) && ended.some(isWorse)) offerBack();
    },
    /**
     * Runs other messages through the variant as it was in `from`, so that they are the only thing that changed. It
     * rejects if it cannot start, so whoever holds the user's text keeps it until `onStart`.
     */
    async fork(from: StageRun, messages: Message[], continues: boolean, onStart?: () => void): Promise<void> {
      const { variant } = from;
      const target = await whenReady(host.findTarget({ by: variant.name, lab: variant.settings }));
      const isSentTwice = continues && stageRuns().some((other) => other.continues && other.parent === from.id);
      if (!target || isSentTwice) return;
      // A recording that stands in would only add its error to a live conversation.
      if (isLive(from) && isRecording(target.engine.label) && !replaying.getState()) fail({ code: "no-engine" });
      onStart?.();
      const states = statesFor(from.events, messages);
      const made = madeFor(from.events, messages);
      const given = Math.min(from.given, messages.length);
      // The case's checks are about the case's input, not about an edited conversation.
      await run({ variant, target, messages, states, made, task: plainTask(""), parent: from.id, continues, given });
    },
    /** Takes away a fork, or a run that was set aside, with whatever continues it. */
    close(first: StageRun): void {
      const [before, chain] = [panel.settled(), chainFrom(first, stageRuns())];
      panel.show(stageRuns().filter((stageRun) => !chain.includes(stageRun)));
      change({});
      panel.offerBack(currentWords().run.closed, before);
    },
    /** Gives the function that undoes it. */
    clear(input: string | null, notice: string): () => void {
      const [before, typed] = [panel.settled(), store.getState().input];
      function undo(): void {
        panel.bringBack(before);
        change({ input: typed });
      }
      stop();
      panel.show([]);
      change({ input, picked: null });
      if (before.length > 0 || typed !== input) offerUndo(notice, undo, signal);
      return undo;
    },
    /** Shows a finished run, such as one of the bench's, in place of the panel's own. */
    adopt(stageRun: StageRun, picked: string): void {
      const before = panel.settled();
      panel.show([stageRun]);
      if (before.some(({ parent }) => parent !== null)) panel.offerBack(currentWords().run.replaced, before);
      markSchema(stageRun);
      change({ ...typedIn(taskOf(stageRun)), picked, blocked: new Map() });
    },
  };
}

export type StageRuns = ReturnType<typeof openStageRuns>;
