import { describe, expect, test } from "vitest";
import { converse, never, script, services, tool, variant } from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { words } from "../../messages/english";
import { checkValue } from "../checks/expect";
import { scoreRun } from "./score";

const BOOK = { book: { type: "integer" } };
const LEND = tool(
  "checkout",
  BOOK,
  script('export default ({ book }) => { if (book === 2) throw "already lent"; return "lent"; }'),
);
const lend = (book, name = "checkout") => calls(name, { book });

async function scored(checks, replies, tools = [LEND], settings) {
  const { events } = await converse(variant({ tools, settings }), inTurn(...replies, says("Done.")));
  return scoreRun(events, { input: "Hello", history: [], expect: checks }, { ...services, signal: never, tools });
}
const outcome = async (...given) => (await scored(...given)).outcome;

describe("calls", () => {
  const [SUCCEEDS, FAILS] = [{ calls: [{ tool: "checkout" }] }, { calls: [{ tool: "checkout", fails: true }] }];

  test.each([
    ["succeeded", [lend(1)], "pass", "wrong"],
    ["failed", [lend(2)], "wrong", "pass"],
    ["was invalid", [lend("one")], "wrong", "pass"],
    ["failed, and then succeeded", [lend(2), lend(1)], "pass", "pass"],
    ["was not made", [], "wrong", "wrong"],
  ])("a call that %s", async (_, replies, ...outcomes) =>
    expect([await outcome(SUCCEEDS, replies), await outcome(FAILS, replies)]).toEqual(outcomes),
  );

  test("each call of one reply has its own result", async () => {
    const both = { calls: [...lend(2).calls, ...lend(1).calls] };
    const expecting = (book) => outcome({ calls: [{ tool: "checkout", args: { book } }] }, [both]);
    expect([await expecting(1), await expecting(2)]).toEqual(["pass", "wrong"]);
  });

  test("the mismatch says that the call failed, and why", async () => {
    const [{ actual, reason }] = (await scored(SUCCEEDS, [lend(2)])).checks;
    expect(checkValue("calls", actual, words.checks)).toBe('a failed call to checkout({"book":2})');
    expect(reason).toBe("checkout → error: already lent");
  });

  test("a valid call to a tool with no result is a success", async () =>
    expect(await outcome(SUCCEEDS, [lend(1)], [tool("checkout", BOOK, { kind: "manual" })])).toBe("pass"));

  test("a script sees each call's result", async () => {
    const source = "export default ({ calls }) => ({ pass: true, reason: JSON.stringify(calls) })";
    const { checks } = await scored({ script: { file: "check.js", source } }, [lend(2), lend(1)]);
    expect(JSON.parse(checks[0].reason)).toEqual([
      { tool: "checkout", args: { book: 2 }, ok: false, result: "error: already lent" },
      { tool: "checkout", args: { book: 1 }, ok: true, result: "lent" },
    ]);
  });
});

describe("a renamed tool", () => {
  const tools = [{ ...LEND, name: "lend_book", original: "checkout" }];
  const checks = { tool: "checkout", calls: [{ tool: "checkout" }], never: ["checkout"] };
  const passes = (score) => score.checks.map(({ pass }) => pass);

  test("keeps its earlier name in checks and results", async () => {
    const score = await scored(checks, [lend(1, "lend_book")], tools);
    expect(passes(score)).toEqual([true, true, false]);
    expect([score.checks[0].actual, score.calls[0].tool]).toEqual(["checkout", "checkout"]);
  });

  test("is only attempted by a call to its earlier name", async () => {
    expect(passes(await scored(checks, [lend(1)], tools))).toEqual([false, false, false]);
    expect(await outcome({ calls: [{ tool: "checkout", fails: true }] }, [lend(1)], tools)).toBe("wrong");
  });
});
