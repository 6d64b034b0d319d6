// Which request the Context panel is about.
import type { Message } from "../../../core/base/chat";
import type { Target, Usage } from "../../../core/engines/engine";
import type { VariantView } from "../../../core/lab/read-lab";
import { messagesOf, openingMessages } from "../../../core/run/conversation";
import type { Purpose } from "../../../core/run/events";
import { stepsOf, type ModelStep } from "../../../core/run/steps";
import { useRuns, useRunSubject } from "../../parts/session";
import { isMain } from "../../state/stage/stage-run";

export interface ModelCall {
  step: number;
  purpose: Purpose;
  messages: Message[];
  tools?: ModelStep["tools"];
  /** Missing for a request that has not been answered. */
  usage?: Usage;
}

/** The model calls of the variant's last run if nothing has changed since, and otherwise the call that Run would start with. */
export function useTurns(view: VariantView | undefined, target: Target | undefined): ModelCall[] {
  const task = useRunSubject();
  const run = useRuns(({ stageRuns }) =>
    stageRuns.find((each) => each.variant.name === view?.spec.name && isMain(each)),
  );
  if (!view?.read) return [];
  const opening = openingMessages(view.read.variant, task);
  const conversation = run?.events.flatMap(messagesOf) ?? [];
  const isCurrent =
    run?.variantHash === view.read.hash &&
    opening.every(({ content }, index) => conversation[index]?.content === content) &&
    (!target || run.model === target.model);
  const turns = (isCurrent ? stepsOf(run.events) : []).flatMap((step): ModelCall[] =>
    step.kind === "model"
      ? [
          {
            ...step.asked,
            messages: conversation.slice(0, step.message),
            tools: step.tools,
            usage: step.replied?.reply.usage,
          },
        ]
      : [],
  );
  return turns.length > 0 ? turns : [{ step: 1, purpose: "step", messages: opening }];
}
