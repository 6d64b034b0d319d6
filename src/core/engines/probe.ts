import { APIS, type Api } from "../base/chat";
import { own, parseJson, type Json } from "../base/json";
import { fail } from "../base/problem";
import { timeLimit } from "../base/time-limit";
import { authorization, withoutKey, type Connection } from "./connection";
import { COMMON_API, DIALECTS, ROUTES, type Route, type RouteBodies } from "./dialects";
import { ownerOf, type EngineInfo } from "./engine-info";
import { RequestFailure } from "./retry";
import { statusProblem } from "./server-error";

/** Past this, a server is called slow, and is still waited for. Windows takes 2 s just to refuse a closed port. */
export const SLOW_MS = 2500;
/** How long the other routes get once the model list has come. A gateway may never answer those it does not know. */
const GRACE_MS = 10_000;
const EVERY_ROUTE = Object.keys(ROUTES) as Route[];

interface Answer {
  status: number;
  text: string;
  body: Json | undefined;
}

/** A route that gave no answer is missing. */
type Answers = Partial<Record<Route, Answer>>;

async function askRoutes(connection: Connection, routes: readonly Route[], stop: AbortSignal): Promise<Answers> {
  const { fetch, address, timeoutSeconds } = connection;
  const headers = authorization(connection);
  const patience = new AbortController();
  const signal = AbortSignal.any([stop, patience.signal]);
  const limits = [timeLimit(timeoutSeconds * 1000, () => patience.abort())];
  const answers: Answers = {};
  async function ask(route: Route): Promise<void> {
    const response = await fetch(ROUTES[route](address), { headers, signal });
    const text = withoutKey(await response.text(), connection);
    answers[route] = { status: response.status, text, body: response.ok ? parseJson(text) : undefined };
    if (route === "list") limits.push(timeLimit(GRACE_MS, () => patience.abort()));
  }
  const [first] = await Promise.allSettled(routes.map(ask));
  for (const limit of limits) limit.stop();
  stop.throwIfAborted();
  if (first?.status !== "rejected" || Object.keys(answers).length > 0) return answers;
  if (patience.signal.aborted) fail({ code: "timeout", seconds: timeoutSeconds });
  throw new RequestFailure(await connection.explainFailure(address.root, first.reason), null);
}

function apiOf(answers: Answers, bodies: RouteBodies): Api | null {
  const recognised = APIS.find((api) => DIALECTS[api].recognises?.(bodies));
  if (recognised) return recognised;
  if (!Array.isArray(own(bodies.list, "data"))) return null;
  // Only an answer rules an engine out. Silence must not change what it is sent.
  const owner = ownerOf(bodies.list);
  return DIALECTS[owner].routes.every((route) => answers[route]) ? COMMON_API : owner;
}

function checkAccess(connection: Connection, answers: readonly (Answer | undefined)[]): void {
  for (const { status, text } of answers.filter((answer) => answer !== undefined)) {
    const problem = statusProblem(status, text, { model: "", api: COMMON_API, sentKey: connection.key !== "" });
    const lacksRoute = problem.code !== "wrong-key" && [400, 404, 405, 501].includes(status);
    if (status >= 400 && !lacksRoute) throw new RequestFailure(problem, status);
  }
}

/** Finds out what answers at an address, or throws why nothing usable does. `given` skips the guess. */
export async function probe(
  connection: Connection,
  given: Api | null,
  stop = new AbortController().signal,
): Promise<EngineInfo> {
  const { root, isEndpoint } = connection.address;
  const answers = await askRoutes(connection, given ? DIALECTS[given].routes : EVERY_ROUTE, stop);
  const bodies: RouteBodies = Object.fromEntries(Object.entries(answers).map(([route, { body }]) => [route, body]));
  const api = given ?? apiOf(answers, bodies);
  // A gateway's refusal of a route that is not its own says nothing of the key.
  const { guardedRoute } = DIALECTS[ownerOf(bodies.list)];
  if (given || !api) checkAccess(connection, [answers.props, answers.list, answers.tags]);
  else if (guardedRoute) checkAccess(connection, [answers[guardedRoute]]);
  if (!api && !isEndpoint) fail({ code: "not-an-engine", address: root });
  return DIALECTS[api ?? COMMON_API].info(bodies, new URL(root).host);
}
