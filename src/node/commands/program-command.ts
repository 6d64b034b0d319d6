// `bench --program`: the user's command, started once for each run, with a relay of its own to the engine.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { stripVTControlCharacters } from "node:util";
import { split } from "shlex";
import { plain } from "../../core/base/json";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import { attempt, fail } from "../../core/base/problem";
import { timeLimit } from "../../core/base/time-limit";
import { crashed, engineFailure, type Program, type ProgramEnd } from "../../core/bench/program";
import { onlyFirstCall, type Case } from "../../core/cases/task";
import { withoutKey } from "../../core/engines/connection";
import { modelName } from "../../core/engines/engine-info";
import { chooseModel } from "../../core/engines/model-choice";
import type { Host } from "../../core/job/host";
import type { Ending } from "../../core/run/events";
import { readRelayed, replyOf, type Call, type RelayedCall } from "../../core/watch/call";
import { modelOf } from "../../core/watch/events";
import { systemCode } from "../host/folder";
import { hold, IS_WINDOWS, kill } from "../host/leftovers";
import { EXIT, ExitError } from "../host/terminal";
import { refuse, RELAY_PATH, relayCall, tokenIn, type Relay } from "../server/relay";
import { randomText } from "../server/token";
import spawn from "cross-spawn";

/** For a helper that left the process group, and holds the pipes open. */
const GRACE_MS = 500;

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

/** Its traceback goes into a report, which others will read. */
function lastLines(text: string, secrets: readonly string[]): string {
  const safe = secrets.reduce((rest, key) => withoutKey(rest, { key }), text.slice(-20_000));
  // Python underlines a part of each line.
  const lines = stripVTControlCharacters(safe)
    .split(/[\r\n]+/)
    .filter((line) => /[^\s^~]/.test(line));
  return lines.slice(-6).join("\n").slice(-1000);
}

const secretsIn = (env: NodeJS.ProcessEnv): string[] =>
  Object.entries(env).flatMap(([name, value = ""]) => (/key|token|secret|passw/i.test(name) ? value : []));

/** Gathers what it writes, up to the limit. */
function outputOf(child: ChildProcess, onFlood: () => void) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      if (output[name].length > LIMITS.replyBytes) onFlood();
      else output[name] += text;
    });
  return output;
}

export async function openCommand(name: string, command: string, host: Host): Promise<Program> {
  const [program, ...args] = wordsOf(command);
  const { current } = await host.engines([{}]);
  const engine = current.value ?? fail(current.problem);
  const [{ address, key, timeoutSeconds: seconds }, info] = [engine.connection(), engine.info!];
  const model = chooseModel(info, engine.model);
  const relays = new Map<string, Relay>();
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const relay = request.url?.startsWith(RELAY_PATH) && relays.get(tokenIn(request));
    if (relay) relayCall(request, response, relay);
    else refuse(response, 403, "This address was for another run.");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const models = new Set<string>();

  async function run(each: Case, signal: AbortSignal): Promise<ProgramEnd> {
    const [token, began] = [randomText(), performance.now()];
    const root = `http://127.0.0.1:${(server.address() as AddressInfo).port}${RELAY_PATH}${token}`;
    const given = { OPENAI_BASE_URL: `${root}/v1`, ENGINE_URL: `${root}/v1`, OLLAMA_HOST: root };
    // Python would otherwise write a pipe in the system's old encoding, and keep its last lines back when it is killed.
    const ofPython = { PYTHONIOENCODING: "utf-8", PYTHONUNBUFFERED: "1" };
    const env = { ...ofPython, ...process.env, ...given, MODEL: info.singleModel ? model.name : model.id };
    const pairs = Object.entries(each.vars ?? {}).map(([variable, value]) => `${variable}=${plain(value)}`);
    const unstarted = (error: unknown): Ending => ({
      reason: "error",
      problem: { code: "program-unstarted", command: program, detail: systemCode(error) },
    });
    let child: ChildProcess;
    try {
      const stdio = ["ignore", "pipe", "pipe"] as const;
      child = spawn(program, [...args, each.input, ...pairs], {
        env,
        stdio: [...stdio],
        detached: !IS_WINDOWS,
        windowsHide: true,
      });
    } catch (error) {
      return { turns: [], ending: unstarted(error), ms: 0 };
    }
    const letGo = hold(child);
    const calls = new Map<RelayedCall, Call>();
    let ending: Ending | undefined;
    function stop(why: Ending): void {
      ending ??= why;
      kill(child, "SIGKILL");
    }
    const output = outputOf(child, () =>
      stop(crashed({ code: "program-flooded", megabytes: inMegabytes(LIMITS.replyBytes), lines: lines() })),
    );
    const secrets = [token, key, ...secretsIn(process.env)];
    const lines = () => lastLines(output.stderr.trim() || output.stdout, secrets);
    const isAsking = () => [...calls.keys()].some(({ ms }) => ms === undefined);
    // Its own output does not count as a sign of life: a loop may print for ever.
    const silence = timeLimit(seconds * 1000, () =>
      stop(
        isAsking()
          ? { reason: "error", problem: { code: "timeout", seconds } }
          : crashed({ code: "program-hung", seconds, lines: lines() }),
      ),
    );
    const isLast = ({ sent }: Call) => onlyFirstCall(each) && sent.tools.length > 0;
    relays.set(token, {
      address,
      key,
      onBegin(call) {
        silence.restart();
        calls.set(call, readRelayed(call));
        if (calls.size > LIMITS.programCalls)
          stop(crashed({ code: "program-hung", calls: LIMITS.programCalls, lines: lines() }));
        // Such a case stops after one reply, and runs no tool.
        return isLast(calls.get(call)!) ? "hold" : undefined;
      },
      onText: silence.restart,
      onEnd(call) {
        silence.restart();
        const ended = readRelayed(call, calls.get(call));
        calls.set(call, ended);
        if (isLast(ended) && (replyOf(ended) || call.status === 200)) stop({ reason: "first-reply" });
      },
    });
    const onAbort = () => stop({ reason: "stopped" });
    signal.addEventListener("abort", onAbort);
    child.on("error", (error) => (ending ??= unstarted(error)));
    child.on("exit", () => {
      kill(child, "SIGKILL");
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), GRACE_MS).unref();
    });
    const [code, cause] = await new Promise<[number | null, string | null]>((done) =>
      child.on("close", (...end) => done(end)),
    );
    letGo();
    silence.stop();
    signal.removeEventListener("abort", onAbort);
    relays.delete(token);

    const relayed = [...calls.values()];
    for (const call of relayed.filter(replyOf)) models.add(info.singleModel ? model.name : modelName(modelOf([call])));
    const problem = engineFailure(relayed);
    if (problem && (ending === undefined || ending.reason === "first-reply")) ending = { reason: "error", problem };
    ending ??=
      code === 0
        ? { reason: "answered" }
        : crashed({ code: "program-crashed", status: cause ?? String(code), lines: lines() });
    const reply =
      ending.reason === "answered" ? output.stdout.replace(/\r?\n$/, "") : lastLines(output.stdout, secrets);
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
