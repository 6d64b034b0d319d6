// Passes a program's calls on to one engine, byte for byte, and tells what went by.
import { request as plainRequest, type ClientRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { request as secureRequest } from "node:https";
import type { Socket } from "node:net";
import { StringDecoder } from "node:string_decoder";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import type { Problem } from "../../core/base/problem";
import type { Address } from "../../core/engines/address";
import { withoutKey } from "../../core/engines/connection";
import type { RelayedCall } from "../../core/watch/call";
import { english } from "../host/english";
import { explainFailure } from "../host/http-fetch";
import { isOwnHost } from "./guard";

/** The token follows it, and then one of the engine's routes. */
export const RELAY_PATH = "/relay/";

export const tokenIn = ({ url = "" }: IncomingMessage): string => url.slice(RELAY_PATH.length).split("/", 1).join();

const CHAT_ROUTES = ["POST /v1/chat/completions", "POST /api/chat"];
/** These change nothing on the engine. An exported program asks the last four, to learn which kind it is. */
const OTHER_ROUTES = [
  "GET /v1/models",
  "POST /v1/embeddings",
  "POST /api/embed",
  "GET /api/tags",
  "GET /api/version",
  "POST /api/show",
  "GET /props",
];

/** These are about one connection, and not about the call. */
const HOP_HEADERS = ["host", "connection", "keep-alive", "transfer-encoding", "upgrade", "te", "expect"];

const passedOn = ({ headers }: IncomingMessage) =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !HOP_HEADERS.includes(name) && !name.startsWith("proxy-")),
  );

export interface Relay {
  address: Address;
  /** Sent in place of the program's own. */
  key?: string;
  /** Its request is whole. It is the same object at its end. With `"hold"`, the program is given no response. */
  onBegin(call: RelayedCall): "hold" | void;
  /** More of the response has come. */
  onText?(call: RelayedCall, text: string): void;
  onEnd(call: RelayedCall): void;
}

/** In the form that a client of either API shows to its user. */
export function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
}

const connections = new WeakMap<Socket, number>();
let [lastCall, lastConnection] = [0, 0];

function connectionOf({ socket }: IncomingMessage): number {
  if (!connections.has(socket)) connections.set(socket, ++lastConnection);
  return connections.get(socket)!;
}

/** Keeps one call as it goes by. Past the limit it is still relayed, and no longer kept. */
function keeper(request: IncomingMessage, url: string, relay: Relay) {
  const { authorization, "api-key": named, "x-api-key": other } = request.headers;
  const keys = [relay.key, authorization?.replace(/^\S+ +/, ""), named, other]
    .flat()
    .filter((key) => key !== undefined);
  const blotted = (text: string) => keys.reduce((rest, key) => withoutKey(rest, { key }), text);
  const [began, asked, answered] = [performance.now(), new StringDecoder(), new StringDecoder()];
  const about = { id: ++lastCall, connection: connectionOf(request), time: Date.now(), url, hasKey: keys.length > 0 };
  const call: RelayedCall = { ...about, request: "", status: null, response: "" };
  const kept = { call, hasBegun: false, isHeld: false, addText, end };
  function fits(text: string): boolean {
    if (text.length > LIMITS.fileBytes)
      call.problem = { code: "call-too-large", megabytes: inMegabytes(LIMITS.fileBytes) };
    return text.length <= LIMITS.fileBytes;
  }
  function begin(): void {
    if (kept.hasBegun) return;
    kept.hasBegun = true;
    kept.isHeld = relay.onBegin(call) === "hold";
  }
  function addText(chunk: Buffer): void {
    if (!fits(call.response)) return;
    const text = answered.write(chunk);
    call.response += text;
    // Only an error quotes the key that it refuses, and a short key may be a word of a reply.
    if (kept.hasBegun && call.status === 200) relay.onText?.(call, text);
  }
  function end(how: Pick<RelayedCall, "isAborted" | "problem">): void {
    if (call.ms !== undefined) return;
    if (call.status !== 200) call.response = blotted(call.response);
    begin();
    relay.onEnd(Object.assign(call, how, { ms: Math.round(performance.now() - began) }));
  }
  request.on("data", (chunk: Buffer) => {
    if (fits(call.request)) call.request += asked.write(chunk);
  });
  request.on("end", begin);
  return kept;
}

function forward(request: IncomingMessage, url: URL, { key }: Relay): ClientRequest {
  const isSecure = url.protocol === "https:";
  const headers = {
    ...passedOn(request),
    ...(key && { authorization: `Bearer ${key}` }),
    // The response is read on its way.
    "accept-encoding": "identity",
    // llama-server offers to keep the connection, and then closes it after a stream.
    ...(!isSecure && { connection: "close" }),
  };
  return request.pipe((isSecure ? secureRequest : plainRequest)(url, { method: request.method, headers }));
}

/** For a request whose token has been checked. */
export function relayCall(request: IncomingMessage, response: ServerResponse, relay: Relay): void {
  // A page of any site could otherwise use the engine, with a token that it read off a recording of the lesson.
  if (!isOwnHost(request) || request.headers.origin !== undefined)
    return refuse(
      response,
      403,
      "Établi's relay takes calls from programs on this computer, and none from a web page.",
    );
  const [, path = "", query = ""] = /^\/relay\/[^/]*([^?]*)(.*)$/s.exec(request.url ?? "") ?? [];
  const route = `${request.method} ${path}`;
  if (![...CHAT_ROUTES, ...OTHER_ROUTES].includes(route))
    return refuse(response, 404, `Établi does not relay ${route}. Use chat completions, or Ollama's /api/chat.`);
  const { root, openai } = relay.address;
  const url = path.startsWith("/v1/") ? openai + path.slice("/v1".length) : root + path;
  const upstream = forward(request, new URL(url + query), relay);
  const kept = CHAT_ROUTES.includes(route) ? keeper(request, url, relay) : undefined;

  function breakOff(problem: Problem): void {
    kept?.end({ problem });
    if (response.headersSent) response.destroy();
    else refuse(response, 502, english.problem(problem));
  }
  upstream.on("error", (error) => void explainFailure(root, error).then(breakOff));
  upstream.on("response", (answer) => {
    const status = answer.statusCode ?? 502;
    if (kept) kept.call.status = status;
    // An error is never held: the program may mend its request, and try again.
    if (!kept?.isHeld || status !== 200) {
      response.writeHead(status, passedOn(answer)).flushHeaders();
      answer.pipe(response);
    }
    if (kept) answer.on("data", kept.addText).on("end", () => kept.end({}));
    answer.on("error", () => breakOff({ code: "stream-cut" }));
  });
  response.on("close", () => {
    if (response.writableFinished) return;
    kept?.end({ isAborted: true });
    upstream.destroy();
  });
}
