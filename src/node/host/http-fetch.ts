// Node's own `fetch` gives up after 300 s of silence whatever --timeout says, and costs more CPU than the rest of a bench.
import { request as plainRequest, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Problem } from "../../core/base/problem";
import type { Fetch, HttpRequest } from "../../core/engines/fetch";
import { systemCode } from "./folder";

// llama-server offers to keep the connection and then closes it after a stream, which would fail the next request.
const OWN_HEADERS = { connection: "close", "user-agent": "etabli" };
const REDIRECTS = [301, 302, 303, 307, 308];

async function send(url: string, given: HttpRequest): Promise<IncomingMessage> {
  const { method = "GET", headers, body, signal } = given;
  const open = url.startsWith("https:") ? (await import("node:https")).request : plainRequest;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = open(url, { method, headers: { ...OWN_HEADERS, ...headers } }, resolve);
    // Given the signal, Node may throw its error at a socket that it has just put back in the pool, and crash.
    const abort = () => request.destroy();
    signal.addEventListener("abort", abort);
    request.on("close", () => signal.removeEventListener("abort", abort));
    request.on("error", reject).end(body);
  });
}

export const httpFetch: Fetch = async (url, request) => {
  const response = await send(url, request);
  const status = response.statusCode ?? 0;
  if (REDIRECTS.includes(status)) {
    response.resume();
    // It knows when a key may follow a redirect.
    return fetch(url, request);
  }
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => response.headers[name]?.toString() ?? null },
    body: {
      getReader() {
        const parts: AsyncIterator<Uint8Array> = response[Symbol.asyncIterator]();
        return { read: () => parts.next() };
      },
    },
    text: () => text(response),
  };
};

const NOBODY_THERE = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "EADDRNOTAVAIL",
  "ETIMEDOUT",
];

export async function explainFailure(address: string, error: unknown): Promise<Problem> {
  const detail = systemCode(error instanceof Error && error.cause ? error.cause : error);
  return NOBODY_THERE.includes(detail)
    ? { code: "unreachable", address }
    : { code: "connection-broken", address, detail };
}
