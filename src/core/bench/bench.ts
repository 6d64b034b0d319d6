import type { Target } from "../engines/engine";
import type { Case } from "../lab/cases";
import { onlyFirstCall } from "../lab/expect";
import { variantHash, type Variant } from "../lab/variant";
import { openingMessages } from "../loop/conversation";
import { eventsOf, type Run, type RunEvent } from "../loop/events";
import { runLoop, type Hooks, type Services } from "../loop/loop";
import { memo } from "../memo";
import { TOOL_TEXT } from "../model-text";
import type { Problem } from "../problem";
import { hash } from "../text";
import { failed } from "../tools/dispatch";
import type { Axes } from "./model-axis";
import { scoreRun, type Score } from "./score";

/** A variant and where it runs. */
export interface Entrant {
  variant: Variant;
  target: Target;
  /** In a bench of several models. */
  axes?: Axes;
}

/** Whether the tools marked `confirm` may run, or the names of those that may. */
export type Approval = boolean | readonly string[];

const allows = (approved: Approval, name: string): boolean =>
  typeof approved === "boolean" ? approved : approved.includes(name);

/** One run of one case by one variant. Cells with the same key send the same requests. */
export interface Cell extends Entrant {
  case: Case;
  repeat: number;
  approved: Approval;
  key: string;
}

export interface Result extends Score {
  case: string;
  caseHash: string;
  repeat: number;
  input: string;
}

export interface BenchOptions extends Services {
  concurrency: number;
  signal: AbortSignal;
  /** A run kept from before, to be scored in place of a new one. */
  storedRun?: (cell: Cell) => Promise<Run | undefined>;
  /** Heard as soon as it is known, which is before the call for what the server says of itself. */
  onWarning?: (warning: Problem) => void;
  onResult: (cell: Cell, result: Result, run: Run) => void | Promise<void>;
}

/** Runs in a row that got no answer, after which the rest would only fail slowly. */
const MOST_UNANSWERED = 3;

const isUnanswered = (problem: Problem): boolean =>
  ["unreachable", "connection-broken", "origin-refused", "permission-denied", "timeout", "loading"].includes(
    problem.code,
  ) ||
  (problem.code === "http-error" && problem.status >= 502);

const entrantHash = ({ variant, target }: Entrant): string =>
  hash(`${variantHash(variant)} ${target.engine.label} ${target.model} ${target.setup}`);

const requestHash = memo(({ input, history, expect }: Case): string =>
  hash(JSON.stringify([input, history, onlyFirstCall(expect)])),
);

/** Whether a run with this key is enough to score the case, whatever its expectations are now. */
export const isRunOf = (key: string, each: Case): boolean => key.split("-")[1] === requestHash(each);

/** Loading a model takes long, so variants that share one go together. Ollama also reloads for another context size. */
export function byModel(entrants: readonly Entrant[]): Entrant[] {
  const grouped = (all: readonly Entrant[], keyOf: (entrant: Entrant) => unknown) =>
    [...new Set(all.map(keyOf))].map((key) => all.filter((entrant) => keyOf(entrant) === key));
  return grouped(entrants, ({ target }) => `${target.engine.label} ${target.model}`).flatMap((group) =>
    grouped(group, ({ variant }) => variant.settings.contextSize).flat(),
  );
}

/** Variant by variant, so that the engine's prompt cache is reused. */
export function planCells(
  entrants: readonly Entrant[],
  cases: readonly Case[],
  repeats: number,
  approved: Approval,
): Cell[] {
  const requests = cases.map((each) => requestHash(each));
  return byModel(entrants).flatMap((entrant) => {
    const marks = entrant.variant.tools.flatMap(({ confirm, name }) =>
      confirm ? [allows(approved, name) ? "+" : "_"] : [],
    );
    const prefix = entrantHash(entrant) + (!marks.includes("+") ? "" : marks.includes("_") ? marks.join("") : "+");
    return cases.flatMap((each, index) =>
      Array.from({ length: repeats }, (_, r) => ({
        variant: entrant.variant,
        target: entrant.target,
        approved,
        case: each,
        repeat: r + 1,
        key: `${prefix}-${requests[index]}-${r + 1}-${each.id}`,
      })),
    );
  });
}

export const benchWarnings = (variants: readonly Variant[], repeats: number): Problem[] =>
  variants
    .filter(({ settings }) => repeats > 1 && settings.temperature === 0)
    .map(({ name }) => ({ code: "repeats-at-zero", variant: name }));

/** The variant as one cell runs it: with the repeat's seed, and with no schema for a first-call case. */
export function variantForCell({
  variant,
  case: { expect },
  repeat,
}: Pick<Cell, "variant" | "case" | "repeat">): Variant {
  const settings = { ...variant.settings, seed: (variant.settings.seed ?? 0) + repeat - 1 };
  return { ...variant, settings, schema: onlyFirstCall(expect) ? null : variant.schema };
}

function runCell(cell: Cell, { validator, sandbox, servers, signal, onWarning }: BenchOptions): Promise<Run> {
  const { target, approved } = cell;
  const { input, history, expect } = cell.case;
  const firstReplyOnly = onlyFirstCall(expect);
  const variant = variantForCell(cell);
  const messages = openingMessages(variant, input, history);
  const beforeTool: Hooks["beforeTool"] = async ({ name, confirm }) =>
    !confirm || allows(approved, name) ? "run" : failed(TOOL_TEXT.unapproved);
  const consent = approved === false ? {} : { beforeTool };
  const onEvent = (event: RunEvent) => event.type === "warned" && onWarning?.(event.problem);
  return runLoop({
    variant,
    target,
    messages,
    firstReplyOnly,
    validator,
    sandbox,
    servers,
    signal,
    onEvent,
    ...consent,
  });
}

/** Resolves with a problem if the engine went away and the bench stopped early. */
export async function runBench(cells: readonly Cell[], options: BenchOptions): Promise<Problem | null> {
  let next = 0;
  let unanswered = 0;

  async function work(): Promise<void> {
    while (next < cells.length && !options.signal.aborted && unanswered < MOST_UNANSWERED) {
      const cell = cells[next++]!;
      const run = (await options.storedRun?.(cell)) ?? (await runCell(cell, options));
      if (eventsOf(run.events, "ended")[0]?.reason === "stopped") return;
      const score = await scoreRun(run.events, cell.case.expect, options.validator);
      unanswered = score.error && isUnanswered(score.error) ? unanswered + 1 : 0;
      const { id, hash: caseHash, input } = cell.case;
      await options.onResult(cell, { case: id, caseHash, repeat: cell.repeat, input, ...score }, run);
    }
  }

  await Promise.all(Array.from({ length: Math.min(options.concurrency, cells.length) }, work));
  return next < cells.length && !options.signal.aborted ? { code: "engine-gone", left: cells.length - next } : null;
}
