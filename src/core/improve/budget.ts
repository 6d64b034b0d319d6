// Holds a search to its budget. A run is begun only if the calls that it could make at worst are still there.
import type { BenchEvent } from "../bench/bench";
import type { Cell } from "../bench/cells";
import { onlyFirstCall, turnsOf } from "../cases/task";
import { eventsOf } from "../run/events";

function mostCalls({ variant: { tools, settings }, case: each }: Cell): number {
  if (onlyFirstCall(each)) return 1;
  // After its tools, a constrained variant is asked once more.
  const perTurn = (tools.length > 0 ? settings.maxSteps + 1 : 1) + settings.repairs;
  return turnsOf(each).reduce((sum, { expect }) => sum + perTurn + Number(expect.rubric !== undefined), 0);
}

export function openBudget(budget: number) {
  let [spent, promised, hasRefused] = [0, 0, false];
  return {
    spent: () => spent,
    /** The last run that it was asked for. */
    hasRefused: () => hasRefused,
    /** For a bench's `spares`. It leaves `reserve` calls untouched. */
    leaving: (reserve: number) => () => (cell: Cell) => {
      hasRefused = spent + promised + mostCalls(cell) > budget - reserve;
      if (!hasRefused) promised += mostCalls(cell);
      return hasRefused;
    },
    onEvent(event: BenchEvent): void {
      if (event.type === "finished") promised -= mostCalls(event.cell);
      if ("cell" in event && !event.isReused) spent += eventsOf(event.run.events, "asked").length;
    },
  };
}
