import type { Message } from "../../core/chat";
import { targetFor } from "../lab/entrants";
import { notify } from "../ui/notices";
import { currentWords } from "../words";
import { runTrial } from "./running";
import type { Trial } from "./store";

/** Runs other messages through the variant as it was in `from`, so that they are the only thing that changed. */
export async function runFrom(from: Trial, messages: Message[], continues: boolean): Promise<void> {
  const { value: target, problem } = await targetFor(from.variant);
  if (problem) return notify({ text: currentWords().problem(problem) });
  // The case's checks are about the case's input, not about an edited conversation.
  await runTrial({
    variant: from.variant,
    target,
    messages,
    expect: {},
    parent: from.id,
    continues,
    given: Math.min(from.given, messages.length),
  });
}
