// Node's own `fetch` gives up after 300 s of silence whatever --timeout says, and costs more CPU than the rest of a bench.
import { request as plainRequest, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Fetch, HttpRequest } from "../core/engines/fetch";

const REDIRECTS = [301, 302, 303, 307, 308];

async function send(url: string, given: HttpRequest): Promise<IncomingMessage> {
  const { method = "GET", headers, body, signal } = given;
  const open = url.startsWith("https:") ? (await import("node:https")).request : plainRequest;
  return new Promise((resolve, reject) => {
    let isAnswered = false;
    const request = open(url, { method, headers: { "user-agent": "etabli", ...headers }, signal }, (response) => {
      isAnswered = true;
      resolve(response);
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      // The server may close a kept connection just as it is used again, which is no failure of the engine.
      const wasStale = !isAnswered && request.reusedSocket && error.code === "ECONNRESET";
      return wasStale ? resolve(send(url, given)) : reject(error);
    });
    request.end(body);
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
