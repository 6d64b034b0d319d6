import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { parseAddress } from "../../src/core/engines/address";
import { emptyReply } from "../../src/core/engines/engine";
import { NO_INTROSPECTION } from "../../src/core/engines/introspection";
import { targetOf } from "../../src/core/engines/model-choice";
import { probe } from "../../src/core/engines/probe";
import { sourceOf } from "../../src/core/files/files";
import { checkLab } from "../../src/core/lab/check-lab";
import { DEFAULT_SETTINGS } from "../../src/core/lab/manifest";
import { readLab } from "../../src/core/lab/read-lab";
import { openingMessages } from "../../src/core/run/conversation";
import { runLoop } from "../../src/core/run/loop";
import { explainFailure, httpFetch } from "../../src/node/host/http-fetch";
import { nodeSandbox, validator } from "../../src/node/host/services";
import { startEngine } from "./mock-engine.js";

export const services = {
  validator,
  sandbox: nodeSandbox(new URL("../../dist/node/sandbox-worker.js", import.meta.url)),
};
export const never = new AbortController().signal;
/** Property tests are the same on every run. */
export const SEEDED = { seed: 20_261_225, numRuns: 200 };

export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

export const TRIAGE = {
  type: "object",
  properties: { category: { enum: ["outage", "access"] }, count: { type: "integer" }, code: { type: "string" } },
  required: ["category"],
};

export const tool = (name, properties, runner, more) => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: "object", properties, required: Object.keys(properties) },
  runner,
  confirm: false,
  ...more,
});
export const script = (source) => ({ kind: "script", file: "tool.js", source });
export const ADD = tool(
  "add",
  { a: { type: "number" }, b: { type: "number" } },
  script("export default ({ a, b }) => a + b"),
);

export function variant({ settings, ...more } = {}) {
  const blank = {
    name: "v",
    prompt: "",
    instructions: "",
    examples: [],
    schema: null,
    schemaText: "",
    grammar: null,
    tools: [],
    notes: {},
  };
  return { ...blank, ...more, settings: { ...DEFAULT_SETTINGS, ...settings } };
}

export const toReply = ({ content = "", reasoning = "", calls = [], finish, lost }) => ({
  ...emptyReply(),
  content,
  reasoning,
  lost,
  truncated: finish === "length",
  calls: calls.map(([name, args]) => ({
    id: "",
    name,
    arguments: typeof args === "string" ? args : JSON.stringify(args),
  })),
  usage: { prompt: 10, completion: 5, cached: null },
});

/** An engine in memory. `reply(request)` gives what `says` and `calls` make, or throws. */
export function scriptedTarget(reply, more) {
  const requests = [];
  const chat = async (request) => {
    requests.push(request);
    return toReply(await reply(request));
  };
  return {
    model: "scripted",
    requests,
    engine: { ...NO_INTROSPECTION, label: "scripted", warnings: () => [], chat, ...more },
  };
}

/** What answers at a test server, as the page and the command would find it. */
export async function targetAt(url, { model = null, api = null, ...more } = {}) {
  const connection = connectionTo(url, more);
  return targetOf(connection, await probe(connection, api), model);
}

export async function converse(subject, reply, options) {
  const target = scriptedTarget(reply);
  const { events } = await runLoop({
    ...services,
    variant: subject,
    target,
    signal: never,
    messages: openingMessages(subject, { input: "Hello", history: [] }),
    ...options,
  });
  const results = events.filter(({ type }) => type === "tool-returned").map(({ result }) => result.text);
  return { events, requests: target.requests, results, ending: events.at(-1) };
}

export const filesOf = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [
      path,
      typeof text === "string" ? text : JSON.stringify(text, null, 2),
    ]),
  );
export const load = (files) => checkLab(readLab(sourceOf(filesOf(files)), "x.lab.yaml"), validator);
export const problemOf = (promise) =>
  promise.then(
    () => null,
    (error) => error.problem ?? Promise.reject(error),
  );

export async function engineForTest(options) {
  const engine = await startEngine(options);
  onTestFinished(engine.close);
  return engine;
}

export const connectionTo = (url, more) => ({
  address: parseAddress(url),
  key: "",
  timeoutSeconds: 20,
  fetch: httpFetch,
  refused: new Map(),
  explainFailure,
  ...more,
});
