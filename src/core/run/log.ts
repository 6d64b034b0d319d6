import type { ProblemCode } from "../base/problem";
import type { Fault } from "../engines/faults";
import { eventsOf, type Run } from "./events";
import { stepsOf, type ModelStep } from "./steps";

interface Common {
  /** ISO 8601. */
  time: string;
  run: string;
  variant: string;
}

export interface ModelLine extends Common {
  type: "model";
  /** The engine's own id where it gives one. */
  id: string;
  turn: number;
  engine: string;
  model: string;
  tokensIn: number | null;
  tokensOut: number | null;
  tokensCached: number | null;
  ms: number;
  attempts: number;
  waitsMs: number[];
  status: "ok" | "stopped" | ProblemCode;
  injected?: Fault;
}

export interface ToolLine extends Common {
  type: "tool";
  id: string;
  tool: string;
  arguments: string;
  by: "tool" | "program" | "user";
  ms: number;
  status: "ok" | "error";
}

/** Holds no header, address or prompt, so that it can be passed around. */
export type LogLine = ModelLine | ToolLine;

export type LogContext = Pick<ModelLine, "run" | "variant" | "engine" | "model">;

/** A line for each model call and each tool call that has ended. */
export function logLines({ events, exchanges }: Run, { engine, model, run, variant }: LogContext): LogLine[] {
  const [ended] = eventsOf(events, "ended");
  const common = (time: number): Common => ({ time: new Date(time).toISOString(), run, variant });
  const failure =
    ended?.reason === "error" ? ended.problem.code : ended?.reason === "context-overflow" ? ended.reason : "stopped";

  function modelLine({ asked, replied, retries, turn }: ModelStep): ModelLine {
    const attempts = exchanges.filter((exchange) => exchange.turn === turn);
    const injected = attempts.find((exchange) => exchange.injected)?.injected;
    const usage = replied?.reply.usage;
    return {
      type: "model",
      ...common(asked.time),
      id: replied?.reply.id ?? `${run.slice(-6)}-${turn + 1}`,
      turn,
      engine,
      model,
      tokensIn: usage?.prompt ?? null,
      tokensOut: usage?.completion ?? null,
      tokensCached: usage?.cached ?? null,
      ms: replied?.ms ?? (ended?.at ?? asked.at) - asked.at,
      attempts: Math.min(attempts.length, retries.length + 1),
      waitsMs: retries.map(({ waitMs }) => waitMs),
      status: replied ? "ok" : failure,
      ...(injected && { injected }),
    };
  }

  return stepsOf(events).flatMap((step): LogLine[] => {
    if (step.kind === "model" && step.replied?.reply.recorded?.sharedBy !== undefined) return [];
    if (step.kind === "model") return step.replied || ended ? [modelLine(step)] : [];
    if (step.kind !== "tool" || !step.returned) return [];
    const { call, result, by, time } = step.returned;
    const ms = step.returned.ms ?? 0;
    return [
      {
        type: "tool",
        ...common(time - ms),
        id: call.id,
        tool: call.name,
        arguments: call.arguments,
        by,
        ms,
        status: result.ok ? "ok" : "error",
      },
    ];
  });
}
