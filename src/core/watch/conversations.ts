// Joins a program's calls into conversations as they come, and finds the faults of the program and of the model.
import { toProblem, type Problem } from "../base/problem";
import { callSignature } from "../run/findings/calls";
import type { Finding } from "../run/findings/finding";
import { replyFindings } from "../run/findings/reply";
import type { Validator } from "../schema/validator";
import { asReply, replyOf, type Call } from "./call";
import { listFaults, longResult, MOST_STEPS, openingFaults, sequelFaults, unanswered, untextedResult } from "./faults";
import { mapPaced, type Pause } from "./paced";
import { forcesTool, systemOf, type Sent } from "./sent";
import { sequelOf, spokenIn, startsOf, type Sequel } from "./sequels";

export interface JoinedCall extends Call {
  /** How it goes on from the call before. */
  sequel?: Sequel;
  /** Counts the model's calls since the user's last message. */
  step: number;
  /** The program's. */
  faults: readonly Finding[];
  /** The model's, once its reply has been checked. */
  findings: readonly Finding[];
  /** Why it could not be, such as a tool's schema that is not valid. */
  unchecked?: Problem;
}

/** `calls` is another list after each change. */
export interface Conversation {
  readonly number: number;
  calls: readonly JoinedCall[];
}

/** A list that was altered says little of where it comes from, so it is compared only with the latest conversations. */
const RECENT = 64;

/** With `isOver`, no result will come for the calls of its last reply. Each fault is there once, where it first shows. */
export function faultsByCall(calls: readonly JoinedCall[], isOver: boolean): Finding[][] {
  const seen = new Set<Finding["code"]>();
  const isNew = ({ code }: Finding) => !seen.has(code) && seen.add(code);
  const last = calls.at(-1)!;
  // A program that stops at a cap of its own leaves a call unanswered, and rightly.
  const isLeft = isOver && !forcesTool(last.sent) && calls.filter((call) => replyOf(call)?.calls.length).length === 1;
  const atEnd = isLeft ? unanswered(replyOf(last)?.calls ?? []) : [];
  return [...calls.map(({ faults }) => faults), atEnd].map((faults) => faults.filter(isNew));
}

/** A message in the user's name is the loop's own if it answers a call, or says again what the last one did. */
function stepOf(sent: Sent, earlier?: JoinedCall, sequel?: Sequel): number {
  const spoken = spokenIn(sent);
  const asked = spoken.findLastIndex(({ role }) => role === "user");
  if (!earlier || !sequel) return 1 + spoken.slice(asked + 1).filter(({ role }) => role === "assistant").length;
  const isOwn =
    asked < sequel.kept ||
    Boolean(replyOf(earlier)?.calls.length) ||
    spoken[asked]!.content === earlier.sent.messages.findLast(({ role }) => role === "user")?.content;
  return isOwn ? earlier.step + Number(sequel.kind !== "again") : 1;
}

/** It is no request, and so says nothing of the tools that were offered. */
const isOnlyList = ({ sent, exchange }: Call): boolean =>
  !exchange && sent.tools.length === 0 && !("model" in sent.body);

export function openConversations(validator: Validator, contextSize: () => number | null) {
  const all: Conversation[] = [];
  /** By the list of their last call. */
  const byList = new Map<string | undefined, Conversation[]>();
  const recent = new Set<Conversation>();
  const listOf = ({ calls }: Conversation) => startsOf(calls.at(-1)!.sent).at(-1);
  let count = 0;

  function parentOf(call: Call): [Conversation?, Sequel?] {
    const near = startsOf(call.sent).flatMap((start) => byList.get(start) ?? []);
    let best: [Conversation?, Sequel?] = [];
    for (const conversation of new Set([...near, ...recent])) {
      const sequel = sequelOf(conversation.calls.at(-1)!, call);
      if (sequel && sequel.likelihood >= (best[1]?.likelihood ?? 0)) best = [conversation, sequel];
    }
    return best;
  }

  function joined(call: Call, earlier: JoinedCall | undefined, sequel: Sequel | undefined): JoinedCall {
    const { sent } = call;
    const step = stepOf(sent, earlier, sequel);
    const faults: Finding[] = [
      ...(earlier && sequel ? sequelFaults(earlier, sent, sequel) : openingFaults(all.at(-1)?.calls[0]?.sent, sent)),
      ...listFaults(sent.messages),
      ...untextedResult(sent),
      ...longResult(call, contextSize()),
      ...(step > MOST_STEPS ? [{ code: "endless-loop" as const, steps: MOST_STEPS }] : []),
    ];
    return { ...call, sequel, step, faults, findings: [] };
  }

  function append(call: Call, parent?: Conversation, sequel?: Sequel): Conversation {
    const added = joined(call, parent?.calls.at(-1), sequel);
    const conversation = parent ?? { number: ++count, calls: [] };
    if (parent) forgetList(parent);
    else all.push(conversation);
    conversation.calls = [...conversation.calls, added];
    byList.set(listOf(conversation), [...(byList.get(listOf(conversation)) ?? []).slice(-RECENT), conversation]);
    recent.delete(conversation);
    if (recent.add(conversation).size > RECENT) recent.delete(recent.values().next().value!);
    return conversation;
  }

  function forgetList(conversation: Conversation): void {
    const others = byList.get(listOf(conversation))?.filter((other) => other !== conversation) ?? [];
    if (others.length > 0) byList.set(listOf(conversation), others);
    else byList.delete(listOf(conversation));
  }

  function change(conversation: Conversation, index: number, part: Partial<JoinedCall>): void {
    conversation.calls = conversation.calls.with(index, { ...conversation.calls.at(index)!, ...part });
  }

  /** A list with no response holds the replies to the calls before it, from its input or its parent's list on. */
  function addUnanswered(call: Call): void {
    const { messages } = call.sent;
    let [conversation, sequel] = parentOf(call);
    const start = sequel
      ? messages.indexOf(spokenIn(call.sent)[sequel.kept]!)
      : messages.findLastIndex(({ role }) => role === "user");
    function add(part: Call): void {
      sequel = conversation && (sequelOf(conversation.calls.at(-1)!, part) ?? sequel);
      conversation = append(part, conversation, sequel);
    }
    for (const [at, message] of messages.entries()) {
      if (start === -1 || at < start || message.role !== "assistant") continue;
      const answer = { kind: "reply", reply: asReply(message) } as const;
      if (at > start) add({ ...call, sent: { ...call.sent, messages: messages.slice(0, at) }, answer });
      else if (!replyOf(conversation!.calls.at(-1)!)) change(conversation!, -1, { answer });
    }
    if (messages.at(-1)?.role !== "assistant" || !conversation) add(call);
  }

  async function check(conversation: Conversation, index: number): Promise<void> {
    const { calls } = conversation;
    const { sent, step } = calls[index]!;
    const reply = replyOf(calls[index]!);
    if (!reply) return;
    const earlier = calls.slice(Math.max(0, index - step + 1), index).flatMap((call) => replyOf(call)?.calls ?? []);
    const context = {
      tools: isOnlyList(calls[index]!)
        ? reply.calls.map(({ name }) => ({ name, description: "", parameters: {} }))
        : sent.tools,
      toolNames: [...new Set(calls.flatMap((call) => call.sent.tools.map(({ name }) => name)))],
      system: systemOf(sent),
      schema: sent.schema,
      earlierCalls: new Set(earlier.map(callSignature)),
      validator,
    };
    const part = await replyFindings(reply, context).then(
      (findings) => ({ findings }),
      (error: unknown) => ({ unchecked: toProblem(error) }),
    );
    change(conversation, index, part);
  }

  return {
    /** The oldest first. */
    all: all as readonly Conversation[],
    /** For a call that has just begun. `end` takes it again, and resolves once its reply is checked. */
    begin(call: Call) {
      const conversation = append(call, ...parentOf(call));
      const index = conversation.calls.length - 1;
      function end(ended: Call): Promise<void> {
        const { faults } = conversation.calls[index]!;
        change(conversation, index, { ...ended, faults: [...faults, ...longResult(ended, contextSize())] });
        return check(conversation, index);
      }
      return { conversation, end };
    },
    /** For calls that have all ended. */
    async addAll(calls: readonly Call[], pause?: Pause): Promise<void> {
      await mapPaced(
        calls,
        (call) => (call.answer.kind === "unknown" ? addUnanswered(call) : void append(call, ...parentOf(call))),
        pause,
      );
      await mapPaced(all, (each) => Promise.all(each.calls.map((_, index) => check(each, index))), pause);
    },
    /** Gives up the oldest. */
    dropFirst(): void {
      const first = all.shift();
      if (!first) return;
      forgetList(first);
      recent.delete(first);
    },
  };
}
