// Which request the Context panel is about.
import { create } from "zustand";
import type { Message } from "../../core/chat";
import type { Target, Usage } from "../../core/engines/engine";
import { openingMessages, messagesOf } from "../../core/loop/conversation";
import type { Purpose } from "../../core/loop/events";
import { stepsOf } from "../../core/loop/steps";
import { useLabView, type VariantView } from "../lab/view";
import { inputOf, subjectOf } from "../run/input";
import { useRuns } from "../run/store";

export interface Turn {
  step: number;
  purpose: Purpose;
  messages: Message[];
  /** Missing for a request that has not been answered. */
  usage?: Usage;
}

export const useChosenTurn = create<number>(() => 0);

/** The model calls of the variant's last run if nothing has changed since, and otherwise the call that Run would start with. */
export function useTurns(view: VariantView | undefined, target: Target | undefined): Turn[] {
  const lab = useLabView();
  const input = inputOf(
    useRuns((state) => state.input),
    lab,
  );
  const trial = useRuns(({ trials }) =>
    trials.find(({ variant, parent }) => variant.name === view?.spec.name && parent === null),
  );
  const picked = useRuns((state) => state.picked);
  const history = useRuns((state) => state.history);
  if (!view?.read) return [];
  const opening = openingMessages(view.read.variant, input, subjectOf(input, lab, { picked, history }).history);
  const conversation = trial?.events.flatMap(messagesOf) ?? [];
  const isCurrent =
    trial?.variantHash === view.read.hash &&
    conversation[opening.length - 1]?.content === input &&
    (!target || trial.model === target.model);
  const turns = (isCurrent ? stepsOf(trial.events) : []).flatMap((step): Turn[] =>
    step.kind === "model"
      ? [{ ...step.asked, messages: conversation.slice(0, step.message), usage: step.replied?.reply.usage }]
      : [],
  );
  return turns.length > 0 ? turns : [{ step: 1, purpose: "step", messages: opening }];
}
