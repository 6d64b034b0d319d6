import type { Entrant } from "../core/bench/bench";
import { LOCAL_ADDRESSES, parseAddress } from "../core/engines/address";
import type { Connection } from "../core/engines/connection";
import type { Api } from "../core/engines/engine";
import { targetOf } from "../core/engines/http-engine";
import { probe, type EngineInfo } from "../core/engines/probe";
import { withRetries } from "../core/engines/retry";
import type { Variant } from "../core/lab/variant";
import { fail, toProblem } from "../core/problem";
import { english } from "./english";
import { httpFetch } from "./http-fetch";
import { EXIT, ExitError } from "./terminal";

export interface EngineFlags {
  engine: string[];
  api?: Api;
  model?: string;
  timeout: number;
}

interface Connected {
  connection: Connection;
  info: EngineInfo;
}

/** `NAME=URL` or a bare URL, whose name is "". */
function parseEngineFlags(flags: EngineFlags): Map<string, Connection> {
  const connections = new Map<string, Connection>();
  for (const flag of flags.engine) {
    const [, name = "", address = flag] = /^([^=:/]+)=(.*)$/s.exec(flag) ?? [];
    if (connections.has(name))
      throw new ExitError(EXIT.usage, "Give each --engine a name of its own, as NAME=URL; only one may have none.");
    connections.set(name, connectionTo(address, flags));
  }
  return connections;
}

function connectionTo(address: string, { timeout }: EngineFlags): Connection {
  return {
    address: parseAddress(address),
    key: process.env.ETABLI_API_KEY?.trim() ?? "",
    timeoutSeconds: timeout,
    fetch: httpFetch,
  };
}

const engineFailure = (error: unknown): ExitError => new ExitError(EXIT.engine, english.problem(toProblem(error)));

async function connect(connection: Connection, api: Api | null): Promise<Connected> {
  const patient = { signal: new AbortController().signal, onRetry: () => undefined };
  // A command can wait for a busy server longer than a status light can.
  const patienceMs = Math.min(connection.timeoutSeconds, 15) * 1000;
  try {
    return { connection, info: await withRetries(() => probe(connection, api, patienceMs), patient) };
  } catch (error) {
    throw engineFailure(error);
  }
}

async function discover(flags: EngineFlags): Promise<Connected> {
  const local = LOCAL_ADDRESSES.map((address) => connectionTo(address, flags));
  const answers = await Promise.allSettled(
    local.map(async (connection) => ({ connection, info: await probe(connection, null) })),
  );
  const found = answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
  const fitting = found.filter(({ info }) => !flags.api || flags.api === "openai" || info.api === flags.api);
  const chosen =
    fitting.find(({ info }) => info.models.some((model) => [flags.model, `${flags.model}:latest`].includes(model))) ??
    fitting[0];
  if (chosen) return flags.api ? connect(chosen.connection, flags.api) : chosen;
  const problems = answers.flatMap((answer) => (answer.status === "rejected" ? [toProblem(answer.reason)] : []));
  const telling = problems.find(({ code }) => code === "loading" || code === "wrong-key");
  throw new ExitError(EXIT.engine, english.problem(telling ?? { code: "no-engine" }));
}

/** Connects each variant to the engine that it names, or to the current one: the unnamed, else the first, else a local one. */
export async function connectVariants(variants: readonly Variant[], flags: EngineFlags): Promise<Entrant[]> {
  const connections = parseEngineFlags(flags);
  const current = connections.get("") ?? [...connections.values()][0];
  const wanted = variants.map(({ settings: { engine: name } }) =>
    name === null ? current : (connections.get(name) ?? fail({ code: "unknown-engine", name })),
  );
  const connected = new Map<Connection | undefined, Connected>();
  for (const connection of new Set(wanted)) {
    connected.set(connection, await (connection ? connect(connection, flags.api ?? null) : discover(flags)));
  }
  return variants.map((variant, index) => {
    const { connection, info } = connected.get(wanted[index])!;
    // `--model` names a model of the current engine; another engine has it only by chance.
    const flagged = wanted[index] === current || info.models.includes(flags.model ?? "") ? flags.model : undefined;
    return { variant, target: targetOf(connection, info, variant.settings.model ?? flagged ?? null) };
  });
}
