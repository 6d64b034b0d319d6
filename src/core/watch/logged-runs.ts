// A log's conversations as cases would have them, and the run that each case has there.
import type { Message } from "../base/chat";
import { canonical } from "../base/json";
import { groupsOf } from "../cases/copies";
import type { Task } from "../cases/task";
import { eventsOf, type Run } from "../run/events";
import type { Validator } from "../schema/validator";
import { replyOf } from "./call";
import { openConversations, type Conversation } from "./conversations";
import { joinedRuns, runsOf } from "./events";
import { readLog } from "./log";
import { mapPaced, type Pause } from "./paced";
import { keyOf } from "./sequels";

export interface Asked {
  conversation: Conversation;
  run: Run;
  prompt: string;
  /** Between the prompt and the input. */
  before: Message[];
  input: string | undefined;
  turns: string[];
}

export function askedIn(conversation: Conversation): Asked {
  const { messages } = conversation.calls[0]!.sent;
  const run = joinedRuns(runsOf(conversation.calls, true));
  const hasPrompt = messages[0]?.role === "system";
  const at = messages.findLastIndex(({ role }) => role === "user");
  return {
    conversation,
    run,
    prompt: hasPrompt ? messages[0]!.content : "",
    before: messages.slice(Number(hasPrompt), at === -1 ? undefined : at),
    input: messages[at]?.content,
    turns: eventsOf(run.events, "user-said").map(({ text }) => text),
  };
}

/** Gives the function that finds a case's run in a log. Of several, it is the latest. */
export async function loggedRuns(file: string, text: string, validator: Validator, pause?: Pause) {
  const conversations = openConversations(validator, () => null);
  await conversations.addAll(await readLog(file, text, pause), pause);
  const answered = await mapPaced(
    conversations.all.filter(({ calls }) => replyOf(calls.at(-1)!)),
    askedIn,
    pause,
  );
  const byInput = new Map(groupsOf(answered, ({ input = "" }) => input).map((same) => [same[0]!.input, same]));
  return ({ input, history, turns = [] }: Task): Run | undefined =>
    byInput.get(input)?.findLast(
      (each) =>
        canonical(each.turns) === canonical(turns.map((turn) => turn.input)) &&
        history.every((message, at) => {
          const logged = each.before[each.before.length - history.length + at];
          return logged !== undefined && keyOf(logged) === keyOf(message);
        }),
    )?.run;
}
