import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { never } from "../../../tests/support/core.js";
import { httpFetch } from "./http-fetch";

async function serve(answer) {
  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const post = (url, headers = {}) => httpFetch(url, { method: "POST", headers, body: "été", signal: never });

test("a body goes with its length in bytes, which some gateways require", async () => {
  const url = await serve(async (request, response) =>
    response.writeHead(429, { "Retry-After": "3" }).end(`${request.headers["content-length"]} ${await text(request)}`),
  );
  const response = await post(url);
  expect([response.ok, response.status, response.headers.get("retry-after")]).toEqual([false, 429, "3"]);
  expect(await response.text()).toBe("5 été");
});

test("a redirect is followed with the body, and without the key if it leads to another origin", async () => {
  const there = await serve(async (request, response) =>
    response.end(`${request.headers.authorization} ${await text(request)}`),
  );
  const here = await serve((_, response) => response.writeHead(308, { location: there }).end());
  expect(await (await post(here, { authorization: "Bearer secret" })).text()).toBe("undefined été");
});

test("a server that drops a connection which it offered to keep fails no request", async () => {
  const used = new Set();
  const url = await serve((request, response) =>
    used.has(request.socket) ? request.socket.destroy() : response.end(String(used.add(request.socket).size)),
  );
  expect(await (await post(url)).text()).toBe("1");
  await new Promise(setImmediate);
  expect(await (await post(url)).text()).toBe("2");
});

test("giving up closes a reply that is under way, and is harmless on one that has all arrived", async () => {
  let closed = Promise.resolve();
  const url = await serve((request, response) => {
    closed = once(response, "close");
    response.write("first");
    if (request.url === "/whole") response.end();
  });
  for (const path of ["/whole", "/endless"]) {
    const controller = new AbortController();
    const body = (await httpFetch(url + path, { headers: {}, signal: controller.signal })).body.getReader();
    expect(String((await body.read()).value)).toBe("first");
    controller.abort();
    await closed;
    if (path === "/endless") await expect(body.read()).rejects.toThrow("aborted");
  }
});
