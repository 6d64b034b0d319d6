// What the engines say, and so where a variant would run, for components.
import { useQueries } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { Attempt } from "../../core/base/problem";
import { identityOf, type Origin } from "../../core/bench/identity";
import type { Target } from "../../core/engines/engine";
import { chooseTarget, labChoices, refusalOf, wishOf, type Wish } from "../../core/job/targets";
import type { VariantView } from "../../core/lab/read-lab";
import { isRecording } from "../../core/recordings/recording";
import { enginesOf, isNeeded, statusQuery, type PageEngines } from "../state/engines";
import { modelApprovals, unapproved } from "../state/model-approvals";
import { shippedRecording, standInOf } from "../state/session/stand-in";
import { useConnections, useEmbedded, useRecording } from "../ui/page-hooks";
import { useLab, useSession } from "./session";

/** Only the connections that these wishes may go to are asked, unless `"all"` are. */
export function useEngines(wishes: readonly Wish[] | "all" = []): PageEngines {
  const setup = {
    ...useConnections(),
    runtime: useEmbedded(({ runtime }) => runtime),
    isStarting: useEmbedded(({ starting }) => starting !== null),
    replay: useRecording(),
  };
  const { connections } = setup;
  const answers = useQueries({
    queries: connections.map((saved) => ({ ...statusQuery(saved), enabled: isNeeded(saved, setup, wishes) })),
  });
  const example = useLab(({ view }) => view.manifest?.example);
  const standIn = standInOf(useStore(useSession().standIn), example);
  return { ...enginesOf(setup, (saved) => answers[connections.indexOf(saved)]?.data), standIn };
}

/** To ask it about a variant. A model that the lab chose is asked nothing until the user has allowed it. */
export function useTarget(view: Pick<VariantView, "spec"> | undefined): Attempt<Target> {
  const wish = view ? wishOf(view) : {};
  const engines = useEngines([wish]);
  const { id } = useSession();
  const approved = useStore(modelApprovals, (all) => all[id]);
  const [refused] = unapproved(labChoices(engines, [wish]), engines, approved);
  return refused ? { problem: refusalOf(refused) } : chooseTarget(engines, wish);
}

/** What a run of this variant would be made by. With no engine to ask, a result is taken for the current model's. */
export function useOrigin(view: VariantView | undefined): Partial<Origin> {
  const wish = view ? wishOf(view) : {};
  const target = chooseTarget(useEngines([wish]), wish).value;
  return { ...(target && identityOf(target)), variantHash: view?.read?.hash };
}

/** The model whose recording answers for the open lab, because no engine does. */
export function useStandIn(): string | undefined {
  const engines = useEngines();
  const model = useLab(({ view }) => shippedRecording(view)?.model);
  const { value: target } = chooseTarget(engines);
  const { value: current } = engines.current;
  const hasAnswers = (current ? [current] : engines.all).every(({ info, problem }) => info ?? problem);
  if (!hasAnswers || engines.replay) return undefined;
  if (target && isRecording(target.engine.label)) return target.model;
  return current ? undefined : model;
}
