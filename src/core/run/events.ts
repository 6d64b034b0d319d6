import type { Message, ToolCall } from "../base/chat";
import type { JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import type { ToolResult } from "../base/tool-result";
import type { Seen } from "../checks/afterwards";
import type { ChatReply, Delta, Exchange, Retry } from "../engines/engine";
import type { Tool } from "../lab/tools-file";
import type { CallProgress, Frame } from "../mcp/platform";
import type { ServerCall } from "../mcp/world";
import type { Finding } from "./findings/finding";

/** Why the model is called. Only `step` counts towards the cap. */
export type Purpose = "step" | "constrain" | "repair";

export type Ending =
  | { reason: "answered" | "first-reply" | "stopped" }
  /** The reply had already failed by this `start` of it. */
  | { reason: "cut"; start: string }
  | { reason: "step-limit" | "context-overflow" | "crashed"; finding: Finding }
  /** Of another program's run: it ran no last call, it hung up during a reply, or a log lacks the last reply. */
  | { reason: "left" | "aborted" | "unanswered" }
  | { reason: "error"; problem: Problem };

export type Streamed = Record<Delta["part"], string>;
export const NOTHING_STREAMED: Streamed = { content: "", reasoning: "", call: "" };

/** A call that reached a server, by its id in the conversation. */
export type ServedCall = ServerCall & { id: string };

/** Plain data, in the order in which things happened. */
export type Happening =
  /** `states` has the scripts' state after each tool result among the messages, and `made` those that came from a server. `isAltered`: another program sends this list in place of the one that it had. */
  | { type: "started"; messages: Message[]; states?: JsonObject[]; made?: ServedCall[]; isAltered?: true }
  /** A fault of another program, in what it sends. It decides no score. */
  | { type: "noticed"; finding: Finding }
  /** A server has announced or withdrawn a tool. These are offered from now on. */
  | { type: "tools-changed"; tools: Tool[] }
  /** The calls of a turn's `afterwards`. They are also made before a run on the stage, or one whose changes last. */
  | { type: "looked"; when: "before" | "after"; seen: Seen[] }
  /** Estimated tokens: of each skill's body, and of the list and tool that stand in for them. */
  | { type: "skills-offered"; tool: string; bodies: [name: string, tokens: number][]; cost: number }
  | { type: "warned"; problem: Problem }
  | { type: "asked"; step: number; purpose: Purpose }
  | ({ type: "retrying" } & Retry)
  | { type: "replied"; step: number; reply: ChatReply; findings: Finding[]; setAside: boolean; ms: number }
  | { type: "tool-called"; call: ToolCall }
  | ({ type: "tool-progressed" } & CallProgress)
  /** What passed between us and the server during the call, however that ended. */
  | { type: "tool-frames"; frames: Frame[] }
  /** Another program's tool is not timed. */
  | { type: "tool-returned"; call: ToolCall; result: ToolResult; by: "tool" | "program" | "user"; ms: number | null }
  | { type: "sent-back"; text: string }
  /** A later turn of the case. Steps count from 1 again. */
  | { type: "user-said"; text: string }
  /** `unfinished` is what had come of a reply that never ended. */
  | ({ type: "ended"; unfinished?: Streamed } & Ending);

export type Replied = Extract<Happening, { type: "replied" }>;

/** `at` is in milliseconds since the run began, without its pauses; `time` is by the clock. */
export type RunEvent = Happening & { at: number; time: number };
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** `turn` counts the run's model calls from 0. */
export type TurnExchange = Exchange & { turn: number };

export interface Run {
  events: RunEvent[];
  exchanges: TurnExchange[];
  /** It was made beside other runs, which can change a reply. */
  isConcurrent?: true;
  /** Of another program's run, which no variant made: its reply was checked against a schema. */
  hasSchema?: boolean;
  /** Nothing tells which tools that program called, or only what state they left. */
  unseen?: "calls" | "state";
}

export interface RunWatcher {
  onEvent?: (event: RunEvent) => void;
  /** Transient: the `replied` event has the whole. */
  onStream?: (soFar: Readonly<Streamed>) => void;
  onExchange?: (exchange: TurnExchange) => void;
}

export const eventsOf = <Type extends RunEvent["type"]>(events: readonly RunEvent[], type: Type): EventOf<Type>[] =>
  events.filter((event): event is EventOf<Type> => event.type === type);

/** The events that answer each message of the user. */
export function byTurn(events: readonly RunEvent[]): RunEvent[][] {
  const turns: RunEvent[][] = [[]];
  for (const event of events) {
    if (event.type === "user-said") turns.push([]);
    turns.at(-1)!.push(event);
  }
  return turns;
}
