import type { Api } from "../../core/base/chat";
import { fail, toProblem } from "../../core/base/problem";
import type { Entrant } from "../../core/bench/cells";
import { onModel } from "../../core/bench/model-axis";
import { needsJudge } from "../../core/cases/task";
import { LOCAL_ENGINES, parseAddress } from "../../core/engines/address";
import type { Connection } from "../../core/engines/connection";
import { COMMON_API, DIALECTS } from "../../core/engines/dialects";
import type { Target } from "../../core/engines/engine";
import type { EngineInfo } from "../../core/engines/engine-info";
import { defaultModel, listedModel, targetOf } from "../../core/engines/model-choice";
import { probe, SLOW_MS } from "../../core/engines/probe";
import { withRetries } from "../../core/engines/retry";
import type { Lab } from "../../core/lab/check-lab";
import type { Variant } from "../../core/lab/variant";
import { checkReady } from "../../core/run/readiness";
import { JUDGE } from "../../core/score/judge";
import { english } from "./english";
import { explainFailure, httpFetch } from "./http-fetch";
import { warnOnce } from "./progress";
import { EXIT, ExitError, tell } from "./terminal";

export interface EngineFlags {
  engine: string[];
  api?: Api;
  model?: string;
  models?: string[];
  judgeModel?: string;
  judgeEngine?: string;
  timeout: number;
}

interface Connected {
  connection: Connection;
  info: EngineInfo;
}

/** On a default port, what stays silent this long is taken for some other program. */
const DISCOVERY_SECONDS = 15;
const NEVER = new AbortController().signal;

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
    refused: new Map(),
    explainFailure,
  };
}

function askAloud(connection: Connection, api: Api | null): Promise<EngineInfo> {
  const timer = setTimeout(tell, SLOW_MS, `${connection.address.root} is slow to answer. Waiting for it.`);
  return probe(connection, api).finally(() => clearTimeout(timer));
}

async function connect(connection: Connection, api: Api | null): Promise<Connected> {
  // An engine that is loading or overloaded gets its retries, but a closed port is known at once.
  const once = () =>
    askAloud(connection, api).catch((error: unknown) =>
      toProblem(error).code === "unreachable" ? fail(toProblem(error)) : Promise.reject(error),
    );
  try {
    return { connection, info: await withRetries(once, { signal: NEVER, onRetry: () => undefined }) };
  } catch (error) {
    throw new ExitError(EXIT.engine, english.problem(toProblem(error)));
  }
}

/** The engines on the default ports, the fittest first. */
async function discover(flags: EngineFlags): Promise<Connected[]> {
  const timeoutSeconds = Math.min(flags.timeout, DISCOVERY_SECONDS);
  const answers = await Promise.allSettled(
    LOCAL_ENGINES.map(async ({ address }) => {
      const connection = connectionTo(address, flags);
      return { connection, info: await askAloud({ ...connection, timeoutSeconds }, null) };
    }),
  );
  const fitness = ({ info }: Connected) =>
    Number(Boolean(flags.model ? listedModel(info, flags.model) : defaultModel(info)));
  const found = answers
    .flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []))
    .filter(({ info }) => !flags.api || flags.api === COMMON_API || info.api === flags.api)
    .toSorted((a, b) => fitness(b) - fitness(a));
  const { api } = flags;
  if (found.length > 0) return api ? Promise.all(found.map(({ connection }) => connect(connection, api))) : found;
  const problems = answers.flatMap((answer) => (answer.status === "rejected" ? [toProblem(answer.reason)] : []));
  const telling = problems.find(({ code }) => ["loading", "wrong-key", "timeout", "connection-broken"].includes(code));
  throw new ExitError(EXIT.engine, english.problem(telling ?? { code: "no-engine" }));
}

/** Each model runs on the variant's engine if that has it, else on the first other engine that does. */
function onEachModel(variant: Variant, models: readonly string[], engines: readonly Connected[]): Entrant[] {
  const taken = new Set<string>();
  return models.map((model) => {
    const { connection, info } =
      engines.find((each) => listedModel(each.info, model)) ??
      engines.find((each) => DIALECTS[each.info.api].servesUnlisted === "always") ??
      fail({
        code: "unknown-model",
        model,
        api: engines[0]!.info.api,
        known: [...new Set(engines.flatMap((each) => each.info.models.map(({ name }) => name)))],
      });
    const target = targetOf(connection, info, model);
    if (taken.has(target.model)) fail({ code: "model-named-twice", model: target.model });
    taken.add(target.model);
    return { variant: onModel(variant, model), target, axes: { variant: variant.name, model } };
  });
}

/**
 * Connects each variant to the engine that it names, or to the current one: the unnamed, else the first, else a local
 * one. Says what is already known to go wrong there.
 */
export async function connectVariants(variants: readonly Variant[], flags: EngineFlags): Promise<Entrant[]> {
  const connections = parseEngineFlags(flags);
  const current = connections.get("") ?? [...connections.values()][0];
  const wanted = variants.map(({ settings: { engine: name } }) =>
    name === null ? current : (connections.get(name) ?? fail({ code: "unknown-engine", name })),
  );
  const connected = new Map<Connection | undefined, Connected[]>();
  for (const connection of new Set([...wanted, ...(flags.models ? connections.values() : [])]))
    connected.set(connection, connection ? [await connect(connection, flags.api ?? null)] : await discover(flags));

  const entrants = variants.flatMap((variant, index) => {
    const own = connected.get(wanted[index])!;
    if (flags.models) return onEachModel(variant, flags.models, [...own, ...[...connected.values()].flat()]);
    const { connection, info } = own[0]!;
    // `--model` names a model of the current engine; another engine has it only by chance.
    const flagged = wanted[index] === current || listedModel(info, flags.model ?? "") ? flags.model : undefined;
    return { variant, target: targetOf(connection, info, variant.settings.model ?? flagged ?? null) };
  });
  for (const { variant, target } of entrants) (await checkReady(variant, target, NEVER)).forEach(warnOnce);
  return entrants;
}

/** Only if a case has a rubric. Among several models the first judges, so that all are held to one standard. */
export async function connectJudge({ cases, judge }: Lab, flags: EngineFlags): Promise<Target | undefined> {
  if (!cases.some(needsJudge)) return undefined;
  const engine = flags.judgeEngine ?? judge.engine;
  const model = flags.judgeModel ?? (flags.judgeEngine === undefined ? judge.model : null);
  const models = engine === null && flags.models ? [model ?? flags.models[0]!] : undefined;
  const variant = { ...JUDGE, settings: { ...JUDGE.settings, engine, model } };
  // To find a local engine that has the model.
  const [entrant] = await connectVariants([variant], { ...flags, models, model: model ?? flags.model });
  return entrant!.target;
}
