import build from "@jitl/quickjs-wasmfile-release-sync";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import {
  connectionTo,
  converse,
  never,
  problemOf,
  scriptedTarget,
  services,
  toReply,
  variant,
} from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { compatibleInfo } from "../engines/engine-info";
import { targetOf } from "../engines/model-choice";
import { probe } from "../engines/probe";
import { pendingCall } from "../mcp/pending-call";
import { chatRequest } from "../run/request";
import { runScript } from "../tools/quickjs";
import { timeLimit } from "./time-limit";
import { TIMED_OUT, timedWorker } from "./timed-worker";

const DAY_MS = 24 * 60 * 60_000;

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe("on a clock that the test moves", () => {
  let pausedMs;
  beforeEach(() => {
    pausedMs = 0;
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], now: 0 });
    vi.spyOn(performance, "now").mockImplementation(() => Date.now() + pausedMs);
  });

  /** As when a tab thaws: the clock has jumped, and the timer that was waiting fires before anything else. */
  async function freezeForADay() {
    await vi.advanceTimersByTimeAsync(0);
    pausedMs += DAY_MS;
    await vi.advanceTimersToNextTimerAsync();
  }

  test("a limit ends on time, counted from its last restart", () => {
    const onOver = vi.fn();
    const limit = timeLimit(1000, onOver);
    vi.advanceTimersByTime(950);
    limit.restart();
    vi.advanceTimersByTime(999);
    expect(onOver).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1);
    expect(onOver).toHaveBeenCalledOnce();
  });

  const silence = (signal) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const silent = connectionTo("engine.example", { timeoutSeconds: 60, fetch: (_, { signal }) => silence(signal) });
  const engine = () => targetOf(silent, compatibleInfo("engine.example", {}), "m").engine;
  const request = chatRequest(variant(), "m", [], "step");
  const startsThenHangs = ({ onMessage }) => (queueMicrotask(onMessage), { post() {}, terminate() {} });
  const TIMEOUT = { code: "timeout", seconds: 60 };

  test.each([
    ["a worker", () => timedWorker(startsThenHangs, 60_000)("job"), TIMED_OUT],
    ["a reply", () => problemOf(engine().chat(request, { signal: never, onExchange() {} })), TIMEOUT],
    ["a question to the engine", () => problemOf(engine().choices(request, never)), TIMEOUT],
    ["a probe", () => problemOf(probe(silent, null)), TIMEOUT],
    [
      "a server's call",
      () => silence(pendingCall({ signal: never }, 60_000).signal).catch(({ message }) => message),
      "Silence",
    ],
    [
      "a run",
      async () => {
        const target = scriptedTarget(null, { chat: (_, { signal }) => silence(signal) });
        return (await converse(variant(), null, { target, limitMinutes: 1 })).ending.problem.code;
      },
      "run-too-long",
    ],
  ])("%s keeps its time across a pause, and is still ended", async (_, begin, ending) => {
    const onEnd = vi.fn();
    void begin().then(onEnd);
    await freezeForADay();
    await vi.advanceTimersByTimeAsync(50_000);
    expect(onEnd).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(10_000);
    expect(onEnd).toHaveBeenCalledWith(ending);
  });

  test("a pause during one turn leaves the run its time for the next", async () => {
    async function chat(_, { signal }) {
      pausedMs += DAY_MS;
      await vi.advanceTimersByTimeAsync(10);
      signal.throwIfAborted();
      return toReply(says("Yes"));
    }
    const options = { target: scriptedTarget(null, { chat }), turns: [{ input: "Again" }] };
    expect((await converse(variant(), null, options)).ending.reason).toBe("answered");
  });
});

test("a script is not charged for a pause", async () => {
  let readings = 0;
  const clock = () => (readings++ < 5 ? 0 : DAY_MS);
  vi.spyOn(performance, "now").mockImplementation(clock);
  vi.spyOn(Date, "now").mockImplementation(clock);
  const source = "export default () => { let n = 0; while (n < 1e6) n++; return n }";
  const result = await runScript(build, { file: "t.js", source, args: {}, notes: {}, state: {} });
  expect(result).toMatchObject({ ok: true, text: "1000000" });
  expect(readings).toBeGreaterThan(5);
});

test("the command validates again when the first try never got the processor", async () => {
  let reads = 0;
  const value = {
    get code() {
      if (reads++ === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return "b";
    },
  };
  const errors = await services.validator.validate({ properties: { code: { pattern: "^a$" } } }, value);
  expect(errors).toMatchObject([{ keyword: "pattern" }]);
});
