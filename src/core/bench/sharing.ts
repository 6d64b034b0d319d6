// Variants that send the same request share its reply, as one with repairs does with one that has none.
import { plainTask } from "../cases/task";
import type { ChatRequest, Target } from "../engines/engine";
import { isRecording, neutralRequest } from "../recordings/recording";
import { messagesOf, openingMessages } from "../run/conversation";
import type { Run } from "../run/events";
import { chatRequest } from "../run/request";
import { stepsOf } from "../run/steps";
import { seriesOf, variantForCell, type Cell } from "./cells";

const requestKey = (request: ChatRequest): string =>
  JSON.stringify(neutralRequest(request, { engine: null, model: null }));

function openingOf({ variant, target }: Cell): string {
  const request = chatRequest(variant, target.model, openingMessages(variant, plainTask("")), "step");
  const { engine, model, setup, file } = target;
  return JSON.stringify([engine.label, model, setup, file, variant.message, neutralRequest(request, variant.settings)]);
}

/**
 * For each cell that has any, all those that open with the same request, itself included. They are of one case and one
 * repeat.
 */
export function kinOf(cells: readonly Cell[]): Map<Cell, Cell[]> {
  const openings = new Map(
    [...new Map(cells.map((cell) => [cell.variant, cell]))].map(([variant, cell]) => [variant, openingOf(cell)]),
  );
  const all = [...openings.values()];
  const kinds = new Map([...openings].map(([variant, opening]) => [variant, all.indexOf(opening)]));
  const common = new Set(all.flatMap((opening, at) => (all.indexOf(opening) < at ? all.indexOf(opening) : [])));
  const families = new Map<string, Cell[]>();
  for (const cell of cells.filter(({ variant }) => common.has(kinds.get(variant)!))) {
    const family = kinds.get(cell.variant) + cell.key.slice(seriesOf(cell.key).length);
    families.set(family, [...(families.get(family) ?? []), cell]);
  }
  return new Map([...families.values()].flatMap((family) => family.map((cell) => [cell, family] as const)));
}

/** The target, except that what `lender` asked in this run is not asked again. */
export function borrowing(target: Target, lender: Cell, { events, exchanges }: Run): Target {
  // A recording costs nothing, and may hold another reply for each variant.
  if (isRecording(target.engine.label)) return target;
  const variant = variantForCell(lender);
  const conversation = events.flatMap(messagesOf);
  const answered = stepsOf(events).flatMap((step) => {
    if (step.kind !== "model" || !step.replied) return [];
    const request = chatRequest(variant, target.model, conversation.slice(0, step.message), step.asked.purpose);
    return { key: requestKey(request), turn: step.turn, ...step.replied };
  });
  const chat: Target["engine"]["chat"] = async (request, watcher) => {
    const wanted = requestKey(request);
    const found = answered.find(({ key }) => key === wanted);
    if (!found) return target.engine.chat(request, watcher);
    for (const exchange of exchanges) if (exchange.turn === found.turn) watcher.onExchange(exchange);
    return { ...found.reply, recorded: { ms: found.ms, sharedBy: variant.name, ...found.reply.recorded } };
  };
  return { ...target, engine: { ...target.engine, chat } };
}
