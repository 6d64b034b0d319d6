import type { Api } from "../base/chat";
import { asObject, isObject, own, parseJson, type Json } from "../base/json";
import { fail } from "../base/problem";
import { timeLimit } from "../base/time-limit";
import { authorization, withoutKey, type Connection } from "./connection";
import { compatibleInfo, llamaInfo, ollamaInfo, ownerOf, type EngineInfo } from "./engine-info";
import { Refusal } from "./retry";
import { statusProblem } from "./server-error";

/** Past this, a server is called slow, and is still waited for. Windows takes 2 s just to refuse a closed port. */
export const SLOW_MS = 2500;
/** How long the other routes get once the model list has come. A gateway may never answer those it does not know. */
const GRACE_MS = 10_000;

type Route = "props" | "version" | "tags" | "list";
const ROUTES_OF: Record<Api, Route[]> = { llama: ["props", "list"], ollama: ["version", "tags"], openai: ["list"] };

interface Answer {
  status: number;
  text: string;
  body: Json | undefined;
}

/** A route that gave no answer is missing. */
type Answers = Partial<Record<Route, Answer>>;

async function askRoutes(connection: Connection, routes: readonly Route[], stop: AbortSignal): Promise<Answers> {
  const { fetch, address, timeoutSeconds } = connection;
  const { root, openai } = address;
  const urls = {
    props: `${root}/props`,
    version: `${root}/api/version`,
    tags: `${root}/api/tags`,
    list: `${openai}/models`,
  };
  const headers = authorization(connection);
  const patience = new AbortController();
  const signal = AbortSignal.any([stop, patience.signal]);
  const limits = [timeLimit(timeoutSeconds * 1000, () => patience.abort())];
  const answers: Answers = {};
  async function ask(route: Route): Promise<void> {
    const response = await fetch(urls[route], { headers, signal });
    const text = withoutKey(await response.text(), connection);
    answers[route] = { status: response.status, text, body: response.ok ? parseJson(text) : undefined };
    if (route === "list") limits.push(timeLimit(GRACE_MS, () => patience.abort()));
  }
  const [first] = await Promise.allSettled(routes.map(ask));
  for (const limit of limits) limit.stop();
  stop.throwIfAborted();
  if (first?.status !== "rejected" || Object.keys(answers).length > 0) return answers;
  if (patience.signal.aborted) fail({ code: "timeout", seconds: timeoutSeconds });
  throw new Refusal(await connection.explainFailure(root, first.reason), null);
}

function apiOf({ props, version, tags, list }: Answers): Api | null {
  const { default_generation_settings: defaults, role } = asObject(props?.body);
  if (isObject(defaults) || role === "router") return "llama";
  if (own(version?.body, "version") !== undefined && Array.isArray(own(tags?.body, "models"))) return "ollama";
  if (!Array.isArray(own(list?.body, "data"))) return null;
  // Only an answer rules an engine out. Silence must not change what it is sent.
  const owner = ownerOf(list?.body);
  return (owner === "llama" && !props) || (owner === "ollama" && !(version && tags)) ? owner : "openai";
}

function checkAccess(connection: Connection, answers: readonly (Answer | undefined)[]): void {
  for (const { status, text } of answers.filter((answer) => answer !== undefined)) {
    const problem = statusProblem(status, text, { model: "", api: "openai", sentKey: connection.key !== "" });
    const lacksRoute = problem.code !== "wrong-key" && [400, 404, 405, 501].includes(status);
    if (status >= 400 && !lacksRoute) throw new Refusal(problem, status);
  }
}

/** Finds out what answers at an address, or throws why nothing usable does. `given` skips the guess. */
export async function probe(
  connection: Connection,
  given: Api | null,
  stop = new AbortController().signal,
): Promise<EngineInfo> {
  const { root, isEndpoint } = connection.address;
  const answers = await askRoutes(connection, given ? ROUTES_OF[given] : ["list", "props", "version", "tags"], stop);
  const { props, version, tags, list } = answers;
  const api = given ?? apiOf(answers);
  // llama-server lists its models to anyone, so only `/props` shows a wrong key. A gateway's other routes show nothing.
  if (given || !api) checkAccess(connection, [props, list, tags]);
  else if (ownerOf(list?.body) === "llama") checkAccess(connection, [props]);
  if (api === "llama") return llamaInfo(props?.body, list?.body);
  if (api === "ollama") return ollamaInfo(version?.body, tags?.body, list?.body);
  return api || isEndpoint
    ? compatibleInfo(new URL(root).host, list?.body)
    : fail({ code: "not-an-engine", address: root });
}
