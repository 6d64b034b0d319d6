import { useState } from "react";

/**
 * What a form shows of a stored value. It may hold more than is stored, such as a check that is not filled in yet, so
 * it is replaced only by a change from elsewhere. `write` stores it, and gives what the store has then. A
 * `notice` says what the change removed.
 */
export function useDraft<Value>(
  stored: Value,
  write: (value: Value, notice?: string) => Value,
): [Value, (value: Value, notice?: string) => void] {
  const [held, hold] = useState({ draft: stored, stored });
  const isCurrent = JSON.stringify(held.stored) === JSON.stringify(stored);
  return [isCurrent ? held.draft : stored, (draft, notice) => hold({ draft, stored: write(draft, notice) })];
}
