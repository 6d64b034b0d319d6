import type { Tool } from "../lab/tools-file";
import { messagesOf } from "./conversation";
import type { EventOf, RunEvent } from "./events";
import type { Finding } from "./findings/finding";

export interface ModelStep {
  kind: "model";
  turn: number;
  /** The messages before this place were sent. */
  message: number;
  asked: EventOf<"asked">;
  retries: EventOf<"retrying">[];
  replied?: EventOf<"replied">;
  /** Those that were offered, where a server had changed the variant's. */
  tools?: Tool[];
}

export interface ToolStep {
  kind: "tool";
  called: EventOf<"tool-called">;
  /** From 1, where its reply made several calls. */
  nth?: number;
  progress?: EventOf<"tool-progressed">;
  frames?: EventOf<"tool-frames">["frames"];
  returned?: EventOf<"tool-returned">;
}

/** `message` is the place in the conversation of the message that the step adds. */
export type Step = (
  | ModelStep
  | ToolStep
  | { kind: "sent-back" | "user-said"; text: string }
  | { kind: "noticed"; finding: Finding }
) & { message: number };

/** Pairs each event that starts something with the one that ends it. */
export function stepsOf(events: readonly RunEvent[]): Step[] {
  const steps: Step[] = [];
  let message = 0;
  let turn = 0;
  let changed: Pick<ModelStep, "tools"> = {};
  for (const event of events) {
    const last = steps.at(-1);
    if (event.type === "tools-changed") changed = { tools: event.tools };
    if (event.type === "asked")
      steps.push({ kind: "model", turn: turn++, asked: event, retries: [], message, ...changed });
    if (event.type === "tool-called") {
      const calls = steps.findLast((step) => step.kind === "model")?.replied?.reply.calls ?? [];
      const nth = calls.length > 1 ? calls.findIndex(({ id }) => id === event.call.id) + 1 : undefined;
      steps.push({ kind: "tool", called: event, message, nth });
    }
    if (event.type === "sent-back" || event.type === "user-said")
      steps.push({ kind: event.type, text: event.text, message });
    if (event.type === "noticed") steps.push({ kind: event.type, finding: event.finding, message });
    if (event.type === "retrying" && last?.kind === "model") last.retries.push(event);
    if (event.type === "replied" && last?.kind === "model") last.replied = event;
    if (event.type === "tool-returned" && last?.kind === "tool") last.returned = event;
    if (event.type === "tool-progressed" && last?.kind === "tool") last.progress = event;
    if (event.type === "tool-frames" && last?.kind === "tool") last.frames = event.frames;
    message += messagesOf(event).length;
  }
  return steps;
}
