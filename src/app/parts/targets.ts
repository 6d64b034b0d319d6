// What the engines say, and so where a variant would run, for components.
import { useQueries } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { Attempt } from "../../core/base/problem";
import { targetOrigin, type Origin } from "../../core/bench/results";
import type { Target } from "../../core/engines/engine";
import type { Wanted } from "../../core/lab/manifest";
import type { VariantView } from "../../core/lab/read-lab";
import { isRecording } from "../../core/recordings/recording";
import {
  CURRENT,
  currentOf,
  embeddedStatus,
  isNeeded,
  replaying,
  statusQuery,
  type EngineStatus,
} from "../state/engines";
import { shippedRecording } from "../state/session/targets";
import { useConnections, useEmbedded, useRecording } from "../ui/page-hooks";
import { useLab, useSession } from "./session";

/** Only the connections that are in use are asked, unless `"all"` are. */
export function useEngineStatuses(wanted: readonly Wanted[] | "all"): EngineStatus[] {
  const { connections, chosen } = useConnections();
  // Whoever asks for statuses goes on to find a target, which a recording changes.
  useRecording();
  useStore(useSession().targets);
  useEmbedded(({ runtime, starting }) => runtime ?? starting !== null);
  const answers = useQueries({
    queries: connections.map((saved) => ({ ...statusQuery(saved), enabled: isNeeded(saved, chosen, wanted) })),
  });
  return [...connections.map((saved, index) => ({ saved, ...answers[index]?.data })), ...embeddedStatus()];
}

export const useTarget = (wanted: Wanted = CURRENT, variant?: string): Attempt<Target> =>
  useSession().targets.among(useEngineStatuses([wanted]), wanted, variant);

/** What a run of this variant would be made by. With no engine to ask, a result is taken for the current model's. */
export function useOrigin(view: VariantView | undefined): Partial<Origin> {
  const target = useTarget(view?.spec.settings, view?.spec.name).value;
  return { ...(target && targetOrigin(target)), variantHash: view?.read?.hash };
}

/** The model whose recording answers for the open lab, because no engine does. */
export function useStandIn(): string | undefined {
  const statuses = useEngineStatuses([]);
  const { targets } = useSession();
  const model = useLab(({ view }) => shippedRecording(view)?.model);
  const { value: target } = targets.among(statuses, CURRENT);
  const current = currentOf(statuses);
  const hasAnswers = (current ? [current] : statuses).every(({ info, problem }) => info ?? problem);
  if (!hasAnswers || replaying.getState()) return undefined;
  if (target && isRecording(target.engine.label)) return target.model;
  return current ? undefined : model;
}
