// Follows the relay of `etabli watch`, opens logs, and makes a lab of what they show.
import { createStore } from "zustand/vanilla";
import { asText } from "../../../core/base/json";
import { LIMITS } from "../../../core/base/limits";
import { memo } from "../../../core/base/memo";
import { attempt } from "../../../core/base/problem";
import type { EngineInfo } from "../../../core/engines/engine-info";
import { listedModel } from "../../../core/engines/model-choice";
import { NOTHING_STREAMED, type Streamed } from "../../../core/run/events";
import { modelOf, readerFor, readRelayed, replyOf, type RelayedCall, type WatchEvent } from "../../../core/watch/call";
import { faultsByCall, openConversations, type Conversation } from "../../../core/watch/conversations";
import { runsOf } from "../../../core/watch/events";
import { liftLab } from "../../../core/watch/lift";
import { kindOfLog, readLog } from "../../../core/watch/log";
import { variantOf } from "../../../core/watch/setup";
import { reconnect, served } from "../../platform/command";
import { followRelay } from "../../platform/server-bridge";
import { services } from "../../platform/workers/services";
import { freshEngines } from "../engines";
import { notify, offerUndo } from "../notices";
import { batched, nextTask } from "../pacing";
import { prefer } from "../preferences";
import { program, programStreamed, type ProgramState, type WatchedConversation } from "../program";
import { currentWords } from "../words";
import { addLab, currentSession } from "./library";

/** A call after such a pause is one that the user has just started, and wants to see. */
const PAUSE_MS = 1500;
/** How long a tool may take before the stage says that no result has come. It takes that back if one does. */
const RESULT_MS = 8000;
const FRAME_MS = 16;
const RETRY_MS = 2000;
const CLEARED_KEY = "etabli.cleared";

let info: EngineInfo | undefined;
const askEngine = async () => void (info = (await freshEngines([{}])).current.value?.info);
const fresh = () => openConversations(services.validator, () => info?.contextSize ?? null);

let conversations = fresh();
/** Undo would lose the calls that have come since. */
let withdrawUndo: (() => void) | undefined;
const underWay = new Map<number, ReturnType<typeof begun>>();

const lastEndOf = ({ calls }: Conversation): number => (calls.at(-1)!.time ?? 0) + (calls.at(-1)!.ms ?? 0);

function isOver(conversation: Conversation): boolean {
  const last = conversation.calls.at(-1)!;
  if (last.answer.kind === "awaited") return false;
  return !last.exchange || !replyOf(last)?.calls.length || Date.now() - lastEndOf(conversation) >= RESULT_MS;
}

const snapshotOf = memo((calls: Conversation["calls"], number: number, over: boolean): WatchedConversation => ({
  calls,
  number,
  isOver: over,
}));

const runsOnStage = memo(({ calls, number, isOver: over }: WatchedConversation): ProgramState["runs"] => {
  const { sent, time, exchange } = calls[0]!;
  const variant = variantOf(`#${number}`, sent);
  // A fork asks the model that the program did, where the engine has several.
  const model = info && !info.singleModel ? (listedModel(info, asText(sent.body.model))?.name ?? null) : null;
  const idOf = (leg: number) => `program ${time ?? program.getState().log} ${number} ${leg}`;
  return runsOf(calls, over).map((run, leg, all) => ({
    ...run,
    id: idOf(leg),
    variant: { ...variant, settings: { ...variant.settings, model } },
    variantHash: "",
    engine: exchange ? (info?.label ?? served?.engine ?? "") : "",
    model: modelOf(calls),
    address: "",
    setup: "",
    score: null,
    parent: leg === 0 ? null : idOf(leg - 1),
    continues: leg > 0,
    given: run.events[0]?.type === "started" ? run.events[0].messages.length : 0,
    ofProgram: over || leg < all.length - 1 ? "over" : "open",
  }));
});

function publish(change: Partial<ProgramState> = {}): void {
  const { shown } = { ...program.getState(), ...change };
  const all = conversations.all.map((each) => snapshotOf(each.calls, each.number, isOver(each)));
  const onStage = all.find(({ number }) => number === shown) ?? all.at(-1);
  program.setState({
    ...change,
    conversations: all,
    shown: onStage?.number ?? null,
    runs: onStage ? runsOnStage(onStage) : [],
  });
  showStreamed();
}
const publishSoon = batched(publish, () => FRAME_MS);

function showStreamed(): void {
  const awaited = [...underWay.values()].find(
    ({ conversation }) => conversation.number === program.getState().shown && conversations.all.includes(conversation),
  );
  programStreamed.setState(awaited ? { ...awaited.streamed } : NOTHING_STREAMED, true);
}
const showStreamedSoon = batched(showStreamed, () => FRAME_MS);

export const showConversation = (shown: number): void => publish({ shown });

function begun(relayed: RelayedCall) {
  const call = readRelayed(relayed);
  const streamed: Streamed = { ...NOTHING_STREAMED };
  const reader = readerFor(relayed.url, ({ part, text }) => (streamed[part] += text));
  // What is wrong with a stream is said at its end.
  const feed = (text: string) => void attempt(() => reader.feed(text));
  feed(relayed.response);
  return { ...conversations.begin(call), call, streamed, feed };
}

const isCleared = ({ time }: RelayedCall) =>
  time <= Number(attempt(() => sessionStorage.getItem(CLEARED_KEY)).value ?? 0);

function listener(): (event: WatchEvent) => void {
  const known = new Set(conversations.all.flatMap(({ calls }) => calls.map(({ time }) => time)));
  const since = Date.now();
  let quietSince = 0;
  return (event) => {
    if (event.type === "streamed") {
      underWay.get(event.id)?.feed(event.text);
      return showStreamedSoon();
    }
    const { call } = event;
    if (event.type === "ended") {
      const { end, call: before } = underWay.get(call.id) ?? {};
      underWay.delete(call.id);
      quietSince = call.time + call.ms!;
      void end?.(readRelayed(call, before)).then(publishSoon);
      setTimeout(publishSoon, RESULT_MS + FRAME_MS);
      return publishSoon();
    }
    if (isCleared(call) || known.has(call.time)) return;
    withdrawUndo?.();
    const isAfterPause = underWay.size === 0 && call.time - quietSince > PAUSE_MS;
    const { conversation } = underWay.set(call.id, begun(call)).get(call.id)!;
    if (conversations.all.length > LIMITS.watchedCalls && program.getState().log === null) conversations.dropFirst();
    const isForking = currentSession().stage.watched()[1]?.stop !== undefined;
    if (!isAfterPause || isForking || call.time < since) return publishSoon();
    void askEngine();
    const isNew = conversation.calls.length === 1;
    publish({ shown: conversation.number, plays: program.getState().plays + Number(isNew) });
  };
}

/** Until the page is closed. A command that is started again is found again. */
export async function watchRelay(): Promise<void> {
  program.setState({ relay: "watching" });
  await askEngine();
  for (;;) {
    await followRelay(listener(), () => publish({ relay: "watching" }));
    for (const { end, call } of underWay.values()) void end({ ...call, answer: { kind: "aborted" } });
    underWay.clear();
    publish({ relay: "gone" });
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (
      !(await reconnect().then(
        () => served?.relay,
        () => null,
      ))
    );
  }
}

/** What was there can be brought back. */
function replaceWith(next: typeof conversations, log: string | null, notice: string): void {
  const [before, { log: logBefore, shown }] = [conversations, program.getState()];
  const clearedBefore = attempt(() => sessionStorage.getItem(CLEARED_KEY)).value ?? "0";
  function show(all: typeof conversations, cleared: string, change: Partial<ProgramState>): void {
    conversations = all;
    attempt(() => sessionStorage.setItem(CLEARED_KEY, cleared));
    publish(change);
  }
  const withFault = next.all.find(({ calls }) => faultsByCall(calls, true).flat().length > 0);
  show(next, log === null ? String(Date.now()) : clearedBefore, {
    log,
    shown: (withFault ?? next.all[0])?.number ?? null,
  });
  if (before.all.length > 0)
    withdrawUndo = offerUndo(
      notice,
      () => show(before, clearedBefore, { log: logBefore, shown }),
      new AbortController().signal,
    );
}

export const clearConversations = (): void => replaceWith(fresh(), null, currentWords().watch.cleared);

export async function makeLab(
  all: readonly Conversation[] = program.getState().conversations,
  isPasted = false,
): Promise<void> {
  const { watch, share } = currentWords();
  const names = isPasted
    ? { title: share.requestTitle, name: share.requestVariant, stem: "request" }
    : { title: program.getState().log ?? watch.labTitle, name: watch.variant, stem: "program" };
  const { lab, ...facts } = await liftLab(all, names, nextTask);
  addLab(lab);
  if (facts.logged > 0 && !isPasted) currentSession().reading.show({ topic: "each" });
  else prefer({ tab: "run" });
  notify({ text: isPasted ? share.fromRequest(facts.leftOut) : watch.made(facts) });
}

/** With `makesLab`, it becomes a lab at once, unless it has a fault to show. */
export async function openLog(file: string, text: string, makesLab: boolean): Promise<void> {
  const { watch } = currentWords();
  const calls = await readLog(file || watch.pasted, text, nextTask);
  const opened = fresh();
  await opened.addAll(calls, nextTask);
  const isWanted = makesLab && opened.all.every((each) => each.calls.every(({ faults }) => faults.length === 0));
  if (isWanted && calls.length === 1) return makeLab(opened.all, true);
  replaceWith(opened, file || watch.pasted, watch.replaced);
  if (isWanted) await makeLab(opened.all);
  else prefer({ tab: "program" });
}

/** Lines of `messages`, while the user is asked whether their replies are right answers. */
export const offeredMessages = createStore<{ read: () => Promise<void>; expect: () => void } | null>(() => null);

/** False for a text that is no log. `asCases` takes it as cases instead. */
export async function takeLog(
  file: string,
  text: string,
  asCases: () => void,
  { areLines = /\.jsonl$/i.test(file), makesLab = false } = {},
): Promise<boolean> {
  const kind = kindOfLog(text, areLines);
  if (kind === "messages")
    offeredMessages.setState({ read: () => openLog(file, text, makesLab), expect: asCases }, true);
  else if (kind) await openLog(file, text, makesLab || kind === "request");
  return kind !== null;
}
