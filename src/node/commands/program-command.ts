// `bench --program`: the user's command, started once for each run, with a relay of its own to the engine.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { split } from "shlex";
import { jsonText, plain } from "../../core/base/json";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import { attempt, fail } from "../../core/base/problem";
import { timeLimit } from "../../core/base/time-limit";
import { crashed, type Program, type ProgramEnd } from "../../core/bench/program";
import { onlyFirstCall, type Case } from "../../core/cases/task";
import { authorization, type Connection } from "../../core/engines/connection";
import { modelName } from "../../core/engines/engine-info";
import { chooseModel } from "../../core/engines/model-choice";
import type { Host } from "../../core/job/host";
import type { Ending } from "../../core/run/events";
import { engineFailure, modelOf, readRelayed, replyOf, type Call, type RelayedCall } from "../../core/watch/call";
import { settingsOf } from "../../core/watch/setup";
import { IS_WINDOWS } from "../host/leftovers";
import { runProcess, type Ended } from "../host/run-process";
import { EXIT, ExitError } from "../host/terminal";
import { refuse, RELAY_PATH, relayCall, tokenIn, type Relay } from "../server/relay";
import { randomText } from "../server/token";
import { lastLines, withoutSecrets } from "./program-output";

/** Split as a shell would, though none runs it. On Windows a backslash is part of a path. */
function wordsOf(command: string): [string, ...string[]] {
  const [first, ...rest] = attempt(() => split(IS_WINDOWS ? command.replaceAll("\\", "\\\\") : command)).value ?? [];
  if (first === undefined) throw new ExitError(EXIT.usage, "--program needs a command, with each quote closed.");
  if (/^\w+=/.test(first) || rest.some((word) => /^(\|\|?|&&?|;|\d?[<>]+(&\d)?)$/.test(word)))
    throw new ExitError(
      EXIT.usage,
      "No shell runs --program, so it takes no pipe, redirection or NAME=VALUE in front. Put those in a script.",
    );
  return [first, ...rest];
}

/** Why we stopped it. A `silent` program was waiting for nothing, and a `silent-engine` kept it waiting, unless for an `endless-reply`. */
type Stop = "stopped" | "first-reply" | "silent" | "silent-engine" | "endless-reply" | "too-many-calls";

/** Follows the calls of one run, and says when it is to stop. */
function followCalls(each: Case, { address, key, timeoutSeconds }: Connection, stop: (why: Stop) => void) {
  const calls = new Map<RelayedCall, Call>();
  const isAsking = () => [...calls.keys()].some(({ ms }) => ms === undefined);
  // Its own output is no sign of life: a loop may print for ever.
  const silence = timeLimit(timeoutSeconds * 1000, () => stop(isAsking() ? "silent-engine" : "silent"));
  // Such a case stops after one reply, and runs no tool.
  const isLast = ({ sent }: Call) => onlyFirstCall(each) && sent.tools.length > 0;
  const relay: Relay = {
    address,
    key,
    onBegin(call) {
      silence.restart();
      calls.set(call, readRelayed(call));
      if (calls.size > LIMITS.programCalls) stop("too-many-calls");
      return isLast(calls.get(call)!) ? "hold" : undefined;
    },
    onText: silence.restart,
    onEnd(call) {
      silence.restart();
      const ended = readRelayed(call, calls.get(call));
      calls.set(call, ended);
      if (isLast(ended) && (replyOf(ended) || call.status === 200)) stop("first-reply");
    },
  };
  return { relay, end: (): Call[] => (silence.stop(), [...calls.values()]) };
}

/** A reply that is not streamed is silent until its end. With no limit on it, and an engine that still answers, the model ran on. */
async function wasEndless(calls: readonly Call[], connection: Connection): Promise<boolean> {
  const sent = calls.findLast((call) => !replyOf(call))?.sent;
  if (!sent || sent.body.stream === true || settingsOf(sent).maxTokens !== undefined) return false;
  const body = jsonText({ model: sent.body.model, messages: [{ role: "user", content: "Hi" }], max_tokens: 1 });
  const headers = { "content-type": "application/json", ...authorization(connection) };
  const signal = AbortSignal.timeout(Math.ceil(connection.timeoutSeconds * 1000));
  const asking = connection.fetch(`${connection.address.openai}/chat/completions`, {
    method: "POST",
    headers,
    body,
    signal,
  });
  return asking.then(async (response) => (await response.text(), response.ok)).catch(() => false);
}

interface Outcome extends Ended {
  why: Stop | undefined;
  relayed: readonly Call[];
  lines: string;
}

function endingOf(
  { why, relayed, lines, unstarted, hasFlooded, status }: Outcome,
  command: string,
  seconds: number,
): Ending {
  if (why === "stopped") return { reason: why };
  if (unstarted) return { reason: "error", problem: { code: "program-unstarted", command, detail: unstarted } };
  if (hasFlooded) return crashed({ code: "program-flooded", megabytes: inMegabytes(LIMITS.replyBytes), lines });
  if (why === "too-many-calls") return crashed({ code: "program-hung", calls: LIMITS.programCalls, lines });
  if (why === "endless-reply") return crashed({ code: "program-hung", seconds, isWaiting: true, lines });
  if (why === "silent") return crashed({ code: "program-hung", seconds, lines });
  const problem = why === "silent-engine" ? ({ code: "timeout", seconds } as const) : engineFailure(relayed);
  if (problem) return { reason: "error", problem };
  if (why === "first-reply") return { reason: why };
  return status === "0" ? { reason: "answered" } : crashed({ code: "program-crashed", status, lines });
}

/** Python would otherwise write a pipe in the system's old encoding, and keep its last lines back when it is killed. */
const FOR_PYTHON = { PYTHONIOENCODING: "utf-8", PYTHONUNBUFFERED: "1" };

export async function openCommand(name: string, command: string, host: Host): Promise<Program> {
  const words = wordsOf(command);
  const { current } = await host.engines([{}]);
  const engine = current.value ?? fail(current.problem);
  const [connection, info] = [engine.connection(), engine.info!];
  const model = chooseModel(info, engine.model);
  const relays = new Map<string, Relay>();
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const relay = request.url?.startsWith(RELAY_PATH) && relays.get(tokenIn(request));
    if (relay) relayCall(request, response, relay);
    else refuse(response, 403, "This address was for another run.");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const models = new Set<string>();

  function variablesFor(token: string): NodeJS.ProcessEnv {
    const root = `http://127.0.0.1:${(server.address() as AddressInfo).port}${RELAY_PATH}${token}`;
    const addresses = { OPENAI_BASE_URL: `${root}/v1`, ENGINE_URL: `${root}/v1`, OLLAMA_HOST: root };
    return { ...FOR_PYTHON, ...process.env, ...addresses, MODEL: info.singleModel ? model.name : model.id };
  }

  async function run(each: Case, signal: AbortSignal): Promise<ProgramEnd> {
    const [token, began, stopping] = [randomText(), performance.now(), new AbortController()];
    const { relay, end } = followCalls(each, connection, (why) => stopping.abort(why));
    relays.set(token, relay);
    const pairs = Object.entries(each.vars ?? {}).map(([variable, value]) => `${variable}=${plain(value)}`);
    const until = { env: variablesFor(token), mark: token, signal: AbortSignal.any([signal, stopping.signal]) };
    const ended = await runProcess([...words, each.input, ...pairs], until);
    relays.delete(token);
    const relayed = end();
    for (const call of relayed.filter(replyOf)) models.add(info.singleModel ? model.name : modelName(modelOf([call])));

    const stop: Stop | undefined = signal.aborted ? "stopped" : stopping.signal.reason;
    const why = stop === "silent-engine" && (await wasEndless(relayed, connection)) ? "endless-reply" : stop;
    const lines = lastLines(ended.stderr.trim() || ended.stdout, token);
    const ending = endingOf({ ...ended, why, relayed, lines }, words[0], connection.timeoutSeconds);
    const reply =
      ending.reason === "answered"
        ? withoutSecrets(ended.stdout.replace(/\r?\n$/, ""), token)
        : lastLines(ended.stdout, token);
    return { turns: [{ reply }], relayed, ending, ms: Math.round(performance.now() - began) };
  }

  return {
    name,
    kind: "command",
    contextSize: info.contextSize,
    run,
    answeredBy: () => (models.size > 0 ? { engine: info.label, model: [...models].join(", ") } : null),
    close: () => server.close().closeAllConnections(),
  };
}
