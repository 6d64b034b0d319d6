import type { Api } from "../../core/base/chat";
import { fail, toProblem } from "../../core/base/problem";
import { LOCAL_ENGINES, parseAddress } from "../../core/engines/address";
import type { Connection } from "../../core/engines/connection";
import { COMMON_API } from "../../core/engines/dialects";
import type { EngineInfo } from "../../core/engines/engine-info";
import { defaultModel, listedModel } from "../../core/engines/model-choice";
import { probe, SLOW_MS } from "../../core/engines/probe";
import { withRetries } from "../../core/engines/retry";
import type { Host } from "../../core/job/host";
import { wantedBy } from "../../core/job/targets";
import { english } from "./english";
import { explainFailure, httpFetch } from "./http-fetch";
import { EXIT, ExitError, tell } from "./terminal";

export interface EngineFlags {
  engine: string[];
  api?: Api;
  model?: string;
  timeout: number;
}

interface Connected {
  name: string;
  connection: Connection;
  info: EngineInfo;
}

/** On a default port, what stays silent this long is taken for some other program. */
const DISCOVERY_SECONDS = 15;
const NEVER = new AbortController().signal;

const keyVariable = (name: string): string => `ETABLI_API_KEY_${name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "_")}`;

/** The key of one of the engines that the user gave. The one with no name is "". */
export function keyFor(name: string, names: readonly string[]): string {
  const { ETABLI_API_KEY: plain, [keyVariable(name)]: own } = process.env;
  return (name !== "" && own?.trim()) || ((name === "" || names.length === 1) && plain?.trim()) || "";
}

/** `NAME=URL` or a bare URL, whose name is "". */
function parseEngineFlags(flags: EngineFlags): Map<string, Connection> {
  const given = flags.engine.map((flag) => {
    const [, name = "", address = flag] = /^([^=:/]+)=(.*)$/s.exec(flag) ?? [];
    return { name, address };
  });
  const names = given.map(({ name }) => name);
  // Two names with one variable would share a key.
  if (new Set(names.map(keyVariable)).size < names.length)
    throw new ExitError(EXIT.usage, "Give each --engine a name of its own, as NAME=URL; only one may have none.");
  return new Map(given.map(({ name, address }) => [name, connectionTo(address, keyFor(name, names), flags)]));
}

function connectionTo(address: string, key: string, { timeout }: EngineFlags): Connection {
  return {
    address: parseAddress(address),
    key,
    timeoutSeconds: timeout,
    fetch: httpFetch,
    refused: new Map(),
    explainFailure,
  };
}

function askAloud(connection: Connection, api: Api | null): Promise<EngineInfo> {
  const timer = setTimeout(tell, SLOW_MS, `${connection.address.root} is slow to answer. Waiting for it.`);
  return probe(connection, api).finally(() => clearTimeout(timer));
}

async function connect(name: string, connection: Connection, api: Api | null): Promise<Connected> {
  // An engine that is loading or overloaded gets its retries, but a closed port is known at once.
  const once = () =>
    askAloud(connection, api).catch((error: unknown) =>
      toProblem(error).code === "unreachable" ? fail(toProblem(error)) : Promise.reject(error),
    );
  try {
    return { name, connection, info: await withRetries(once, { signal: NEVER, onRetry: () => undefined }) };
  } catch (error) {
    throw new ExitError(EXIT.engine, english.problem(toProblem(error)));
  }
}

/** The engines on the default ports, the fittest first. Whatever listens there gets no key. */
async function discover(flags: EngineFlags): Promise<Connected[]> {
  const timeoutSeconds = Math.min(flags.timeout, DISCOVERY_SECONDS);
  const answers = await Promise.allSettled(
    LOCAL_ENGINES.map(async ({ name, address }) => {
      const connection = connectionTo(address, "", flags);
      return { name, connection, info: await askAloud({ ...connection, timeoutSeconds }, null) };
    }),
  );
  const fitness = ({ info }: Connected) =>
    Number(Boolean(flags.model ? listedModel(info, flags.model) : defaultModel(info)));
  const found = answers
    .flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []))
    .filter(({ info }) => !flags.api || flags.api === COMMON_API || info.api === flags.api)
    .toSorted((a, b) => fitness(b) - fitness(a));
  const { api } = flags;
  if (found.length > 0)
    return api ? Promise.all(found.map(({ name, connection }) => connect(name, connection, api))) : found;
  const problems = answers.flatMap((answer) => (answer.status === "rejected" ? [toProblem(answer.reason)] : []));
  const telling = problems.find(({ code }) => ["loading", "wrong-key", "timeout", "connection-broken"].includes(code));
  throw new ExitError(EXIT.engine, english.problem(telling ?? { code: "no-engine" }));
}

/** Gives the host's way to its engines. The current one is the unnamed, else the first, else a local one. */
export function engineAsker(flags: EngineFlags): Host["engines"] {
  const given = parseEngineFlags(flags);
  const currentName = given.has("") ? "" : [...given.keys()][0];
  const asked = new Map<string | undefined, Promise<Connected[]>>();
  function ask(name: string | undefined): Promise<Connected[]> {
    const connectAll = async () =>
      name === undefined ? discover(flags) : [await connect(name, given.get(name)!, flags.api ?? null)];
    return asked.get(name) ?? asked.set(name, connectAll()).get(name)!;
  }

  return async (wishes) => {
    const named = wishes.map((wish) => wantedBy(wish).engine ?? currentName);
    const known = [undefined, ...(given.size > 0 ? given.keys() : LOCAL_ENGINES.map(({ name }) => name))];
    for (const name of named) if (!known.includes(name)) fail({ code: "unknown-engine", name: name! });
    const isSearched = wishes.some(({ isCompared }) => isCompared);
    const names = given.size === 0 ? [undefined] : new Set([...named, ...(isSearched ? given.keys() : [])]);
    const found = (await Promise.all([...names].map(ask))).flat();
    const current = given.size === 0 ? found[0] : found.find(({ name }) => name === currentName);
    const all = found.map(({ name, connection, info }) => {
      // `--model` names a model of the current engine; another engine has it only by chance.
      const hasModel = name === current?.name || listedModel(info, flags.model ?? "");
      return { name, connection: () => connection, info, model: (hasModel && flags.model) || null };
    });
    const value = all.find(({ name }) => name === current?.name);
    return { all, current: value ? { value } : { problem: { code: "no-engine" } }, isFound: given.size === 0 };
  };
}
