import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { etabli, scratchFolder, watch } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { deadAddress, says } from "../../../tests/support/mock-engine.js";
import { until } from "../../../tests/support/wait.js";

const BODY = '{ "model":"scripted",\n"messages":[{"role":"user","content":"é \\u00e9"}], "seed": 12345678901234567890';
const post = (url, more = "", init = {}) => fetch(url, { method: "POST", body: `${BODY}${more}}`, ...init });

async function watching(options, url) {
  const [engine, folder] = [await engineForTest(options), scratchFolder()];
  const log = join(folder.path, "log.jsonl");
  const served = await watch("--engine", url ?? engine.url, "--log", log);
  onTestFinished(() => served.close().then(folder.remove));
  const lines = (count) =>
    until(() => {
      // A call is written after it is answered, so only lines that have ended count.
      const all = readFileSync(log, "utf8").split("\n").slice(0, -1);
      expect(all).toHaveLength(count);
      return all;
    });
  return { ...served, engine, lines, relay: served.base.replace(/\/v1$/, "") };
}

test.each([
  ["/v1/chat/completions", ""],
  ["/v1/chat/completions", ',"stream":true'],
  ["/api/chat", ',"stream":false'],
  ["/api/chat", ""],
])("%s%s passes byte for byte, and is logged", async (path, more) => {
  const { engine, relay, lines } = await watching({ api: "ollama", reply: () => says("Voilà, a long enough reply ☀") });
  const [direct, relayed] = [await post(engine.url + path, more), await post(relay + path, more)];
  expect(relayed.headers.get("content-type")).toBe(direct.headers.get("content-type"));
  expect(await relayed.text()).toBe(await direct.text());
  expect(engine.requests.map(({ text }) => text)).toEqual(Array(2).fill(`${BODY}${more}}`));
  const [line] = await lines(1);
  expect(line).toMatch(
    /^\{"request":\{"model".*"seed":12345678901234567890.*"response":.*Voilà, a long enough reply ☀/,
  );
});

test("a stream comes as it is made, and hanging up stops the engine", async () => {
  const { engine, base, lines } = await watching({ reply: () => says("Slowly", { until: new Promise(() => {}) }) });
  const hangUp = new AbortController();
  const response = await post(`${base}/chat/completions`, ',"stream":true', { signal: hangUp.signal });
  expect(new TextDecoder().decode((await response.body.getReader().read()).value)).toContain("Slowly");
  hangUp.abort();
  await until(() => expect(engine.aborted).toBe(1));
  expect(JSON.parse((await lines(1))[0])).toMatchObject({ response: null, aborted: true });
});

test("a key passes through and is kept nowhere, even if the engine quotes it", async () => {
  const body = '{"error":{"message":"sk-very-secret is over its quota"}}';
  const reply = () => ({ status: 429, headers: { "retry-after": "7" }, body });
  const { engine, base, lines, root, proof } = await watching({ key: "sk-very-secret", reply });
  const response = await post(`${base}/chat/completions`, "", { headers: { authorization: "Bearer sk-very-secret" } });
  expect([response.status, response.headers.get("retry-after"), await response.text()]).toEqual([429, "7", body]);
  expect(engine.requests[0].headers.authorization).toBe("Bearer sk-very-secret");
  const socket = new WebSocket(`${root.replace("http", "ws")}api/bridge`, await proof());
  const events = [];
  socket.on("message", (data) => events.push(new TextDecoder().decode(data)));
  await once(socket, "open");
  socket.send('{"watch":true}');
  await until(() => expect(events).toHaveLength(2));
  socket.close();
  for (const kept of [events.join(), ...(await lines(1))]) {
    expect(kept).toContain("is over its quota");
    expect(kept).not.toContain("sk-very-secret");
  }
});

test("an engine that is away, or breaks off, fails the call and not the relay", async () => {
  const away = await watching({}, await deadAddress());
  const response = await post(`${away.base}/chat/completions`);
  expect([response.status, (await response.json()).error.message]).toEqual([
    502,
    expect.stringContaining("Nothing is running at"),
  ]);

  const { engine, base } = await watching({ reply: () => says("Slowly", { until: new Promise(() => {}) }) });
  const streamed = await post(`${base}/chat/completions`, ',"stream":true');
  await engine.close();
  await expect(streamed.text()).rejects.toThrow("terminated");
  expect((await fetch(`${base}/models`)).status).toBe(502);
});

test("its token opens the relay alone, to a few routes, and not to a web page", async () => {
  const { engine, base, relay, root, token } = await watching({ api: "ollama" });
  const own = relay.split("/").at(-1);
  const statusOf = async (url, init) => (await fetch(url, init)).status;
  expect(await (await fetch(`${base}/models`)).json()).toMatchObject({ data: [{ id: "scripted" }] });
  expect(await statusOf(`${root}api/served`, { headers: { "x-etabli-proof": own } })).toBe(403);
  expect(await statusOf(`${root}relay/${token}/v1/models`)).toBe(403);
  expect(await statusOf(`${base}/models`, { headers: { origin: "https://example.com" } })).toBe(403);
  const seen = [];
  engine.before = ({ url }) => void seen.push(url);
  for (const path of ["/api/pull", "/api/delete", "/v1/../api/pull", "//example.com/v1/chat/completions"]) {
    const { port, pathname } = new URL(relay);
    const [response] = await once(
      request({ host: "127.0.0.1", port, method: "POST", path: pathname + path }).end(),
      "response",
    );
    expect(response.resume().statusCode).toBe(404);
  }
  expect(seen).toEqual([]);
  expect((await (await post(`${root}v1/chat/completions`)).json()).error.message).toContain(
    "the one that `etabli watch` printed",
  );
});

test("watch needs an engine, and a log that can be written", async () => {
  expect(await etabli(["watch"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--engine") });
  const refused = await etabli([
    "watch",
    "--engine",
    await deadAddress(),
    "--port",
    "0",
    "--no-open",
    "--log",
    "package.json/log",
  ]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be written") });
});
