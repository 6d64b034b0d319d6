// The worlds of the runs on the stage. A conversation keeps its servers for as long as it is there.
import type { Look, Seen } from "../../../core/checks/afterwards";
import { callableTools, type Variant } from "../../../core/lab/variant";
import { World } from "../../../core/mcp/world";
import { messagesOf } from "../../../core/run/conversation";
import { madeFor, statesFor } from "../../../core/run/fork";
import { look, lookAfresh } from "../../../core/run/looking";
import type { Services } from "../../../core/run/loop";
import { dispatcher } from "../../../core/tools/dispatch";
import type { StageRun } from "./stage-run";

export function openStageWorlds(services: Services, stageRuns: () => readonly StageRun[]) {
  /** By the run that last used each. One that is in use is not here. */
  const kept = new Map<string, World>();

  function endUnwanted(): void {
    for (const [id, world] of kept) if (!stageRuns().some((run) => run.id === id) && kept.delete(id)) void world.end();
  }

  /** The world that the run with this id left, or a fresh one. */
  function take(variant: Variant, from: string | null): World {
    const world = kept.get(from ?? "");
    kept.delete(from ?? "");
    return world ?? new World(services.servers, callableTools(variant));
  }

  function keep({ id }: StageRun, world: World): void {
    void kept.get(id)?.end();
    kept.set(id, world);
    endUnwanted();
  }

  return {
    take,
    keep,
    endUnwanted,
    /** What a call gives now that the run has ended, and what it gave before, where a fresh copy can tell. */
    look: async (run: StageRun, call: Look, signal: AbortSignal): Promise<{ before?: Seen; after: Seen }> => {
      const { variant, events } = run;
      const messages = events.flatMap(messagesOf);
      const world = take(variant, run.id);
      const dispatch = dispatcher(variant.notes, services.sandbox, world, statesFor(events, messages).at(-1));
      const [after] = await world
        .enter(madeFor(events, messages), signal)
        .then(() => look(variant, [call], dispatch, signal))
        .finally(() => (world.leave(), keep(run, world)));
      const [before] = world.isLasting ? [] : await lookAfresh(variant, [call], services, signal);
      return { before, after: after! };
    },
  };
}
